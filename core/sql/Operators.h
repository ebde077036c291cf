#pragma once

#include <array>
#include <string_view>

namespace bucketscope::sql {

/// How tightly operators bind in Hive, loosest first.
enum class Precedence {
    Or,
    And,
    Not,
    Comparison,
    NullTest,
    BitOr,
    BitAnd,
    Concat,
    Sum,
    Product,
    BitXor,
    Sign,
    Operand,
};

constexpr Precedence tighter(Precedence precedence)
{
    return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

struct InfixOperator {
    std::string_view spelling;
    std::string_view call; ///< Its name in the tree.
    Precedence precedence;
    bool gathers = false; ///< A run of it makes one call.
};

/// Where two share a call, the first is the one that is printed.
constexpr auto infixOperators = std::to_array<InfixOperator>({
    {"OR", "or", Precedence::Or, true},
    {"AND", "and", Precedence::And, true},
    {"=", "=", Precedence::Comparison},
    {"==", "=", Precedence::Comparison},
    {"<>", "<>", Precedence::Comparison},
    {"!=", "<>", Precedence::Comparison},
    {"<", "<", Precedence::Comparison},
    {"<=", "<=", Precedence::Comparison},
    {">", ">", Precedence::Comparison},
    {">=", ">=", Precedence::Comparison},
    {"<=>", "<=>", Precedence::Comparison},
    {"LIKE", "like", Precedence::Comparison},
    {"RLIKE", "rlike", Precedence::Comparison},
    {"REGEXP", "rlike", Precedence::Comparison},
    {"|", "|", Precedence::BitOr},
    {"&", "&", Precedence::BitAnd},
    {"||", "concat", Precedence::Concat, true},
    {"+", "+", Precedence::Sum},
    {"-", "-", Precedence::Sum},
    {"*", "*", Precedence::Product},
    {"/", "/", Precedence::Product},
    {"%", "%", Precedence::Product},
    {"DIV", "div", Precedence::Product},
    {"^", "^", Precedence::BitXor},
});

} // namespace bucketscope::sql

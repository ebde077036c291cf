#include "core/sql/Keywords.h"
#include "core/sql/Operators.h"
#include "core/sql/Parser.h"
#include "core/sql/Printing.h"

#include <algorithm>

namespace bucketscope::sql {
namespace {

using namespace printing;

/// Text, and how tightly its outermost operator binds.
struct Printed {
    std::string text;
    Precedence precedence = Precedence::Operand;
};

Printed printed(const Expr& expr);

/// In parentheses if it binds more loosely than `needed`.
std::string bound(const Expr& expr, Precedence needed)
{
    const Printed inner = printed(expr);
    return inner.precedence < needed ? "(" + inner.text + ")" : inner.text;
}

/// Hive's releases rank comparisons and IS NULL differently among themselves, so they never mix
/// without parentheses.
std::string compared(const Expr& expr)
{
    return bound(expr, Precedence::BitOr);
}

std::string numberSuffix(const Expr& literal)
{
    const bool hasPoint = literal.text.find('.') != std::string::npos;
    switch (literal.type.kind) {
    case TypeKind::TinyInt:
        return "Y";
    case TypeKind::SmallInt:
        return "S";
    case TypeKind::BigInt:
        return toNumber<int32_t>(literal.text) ? "L" : "";
    case TypeKind::Decimal:
        return hasPoint ? "" : "BD";
    case TypeKind::Double:
        return literal.text.find('E') == std::string::npos ? "D" : "";
    default:
        return "";
    }
}

/// A form may put any text in a literal. It is printed bare only if that reads back as a literal
/// of its kind.
Printed printLiteral(const Expr& literal)
{
    const Type& type = literal.type;
    if (type.is(TypeKind::Void))
        return {"NULL"};
    if (type.is(TypeKind::String))
        return {printString(literal.text)};
    if (type.isTemporal())
        return {printType(type) + " " + printString(literal.text)};
    if (type.is(TypeKind::Boolean) && isAmong(upperCase(literal.text), "TRUE FALSE"))
        return {upperCase(literal.text)};
    if (type.isNumber() && literal.text.find_first_not_of("0123456789.eE+-") == std::string::npos) {
        const std::string text = literal.text + numberSuffix(literal);
        const bool negative = text.starts_with('-');
        const auto back = parseExpression(std::string_view(text).substr(negative ? 1 : 0));
        if (back.ok() && back->kind == Expr::Kind::Literal && back->type.kind == type.kind &&
            text.find("--") == std::string::npos)
            return {text, negative ? Precedence::Sign : Precedence::Operand};
    }
    return {fmt::format("CAST({} AS {})", printString(literal.text), printType(type))};
}

std::optional<Printed> printInfix(const Expr& call, std::string_view negation = "")
{
    const auto* found = std::ranges::find(infixOperators, call.text, &InfixOperator::call);
    const auto& arguments = call.arguments;
    if (found == infixOperators.end() || call.text == "concat" || arguments.size() < 2 ||
        (arguments.size() > 2 && !found->gathers))
        return std::nullopt;
    const bool isComparison = found->precedence == Precedence::Comparison;
    const Precedence right = isComparison ? Precedence::BitOr : tighter(found->precedence);
    std::string text =
        bound(arguments[0], isComparison || found->gathers ? right : found->precedence);
    for (size_t i = 1; i < arguments.size(); ++i)
        text += fmt::format(" {}{} {}", negation, found->spelling, bound(arguments[i], right));
    return Printed{text, found->precedence};
}

/// IN, BETWEEN, LIKE and RLIKE, which take their NOT in the middle.
std::optional<Printed> printMembership(const Expr& call, std::string_view negation)
{
    const auto& arguments = call.arguments;
    if (call.kind != Expr::Kind::Call)
        return std::nullopt;
    if (call.text == "in" && arguments.size() >= 2) {
        return Printed{fmt::format("{} {}IN ({})", compared(arguments[0]), negation,
                                   expressions({arguments.begin() + 1, arguments.end()})),
                       Precedence::Comparison};
    }
    if (call.text == "between" && arguments.size() == 3) {
        return Printed{fmt::format("{} {}BETWEEN {} AND {}", compared(arguments[0]), negation,
                                   compared(arguments[1]), compared(arguments[2])),
                       Precedence::Comparison};
    }
    return isAmong(call.text, "like rlike") ? printInfix(call, negation) : std::nullopt;
}

std::optional<Printed> printUnary(const std::string& name, const Expr& argument)
{
    if (name == "not") {
        if (auto text = printMembership(argument, "NOT "))
            return text;
        return Printed{"NOT " + bound(argument, Precedence::Operand), Precedence::Not};
    }
    const auto operand = [&] { return bound(argument, Precedence::Operand); };
    if (name == "negative" || name == "~")
        return Printed{(name == "~" ? "~" : "-") + operand(), Precedence::Sign};
    if (name == "isnull" || name == "isnotnull") {
        return Printed{operand() + (name == "isnull" ? " IS NULL" : " IS NOT NULL"),
                       Precedence::NullTest};
    }
    constexpr std::string_view interval = "interval_";
    const std::string unit = name.starts_with(interval) ? name.substr(interval.size()) : "";
    if (!isAmong(unit, "year month day hour minute second"))
        return std::nullopt;
    const bool quoted = argument.kind == Expr::Kind::Literal &&
                        (argument.type.is(TypeKind::Int) || argument.type.is(TypeKind::String));
    return Printed{fmt::format("INTERVAL {} {}",
                               quoted ? printString(argument.text) : "(" + print(argument) + ")",
                               upperCase(unit))};
}

std::string printCase(const Expr& call)
{
    const auto& arguments = call.arguments;
    size_t next = call.text == "case" ? 1 : 0;
    std::string text = next == 1 ? "CASE " + print(arguments[0]) : "CASE";
    for (; next + 1 < arguments.size(); next += 2)
        text += fmt::format(" WHEN {} THEN {}", print(arguments[next]), print(arguments[next + 1]));
    if (next < arguments.size())
        text += " ELSE " + print(arguments[next]);
    return text + " END";
}

std::string printFunction(const Expr& call)
{
    // Hive reserves these words, yet knows them as functions.
    const bool bare = isAmong(call.text, "if array map floor dayofweek binary date timestamp "
                                         "current_date current_timestamp");
    const bool countsRows = call.text == "count" && call.arguments.empty();
    std::string text = fmt::format("{}({}{})", bare ? call.text : printName(call.text),
                                   call.distinct ? "DISTINCT " : "",
                                   countsRows ? "*" : expressions(call.arguments));
    if (call.over) {
        const std::string window = clause("PARTITION BY ", expressions(call.partitionBy)) +
                                   clause(" ORDER BY ", orderItems(call.orderBy));
        text += fmt::format(" OVER ({})", trimmed(window));
    }
    return text;
}

Printed printCall(const Expr& call)
{
    const auto& arguments = call.arguments;
    if (call.distinct || call.over)
        return {printFunction(call)};
    if (auto text = printInfix(call))
        return *text;
    if (auto text = printMembership(call, ""))
        return *text;
    if (auto text = arguments.size() == 1 ? printUnary(call.text, arguments[0]) : std::nullopt)
        return *text;
    if (call.text == "[]" && arguments.size() == 2)
        return {bound(arguments[0], Precedence::Operand) + "[" + print(arguments[1]) + "]"};
    if ((call.text == "when" && arguments.size() >= 2) ||
        (call.text == "case" && arguments.size() >= 3))
        return {printCase(call)};
    return {printFunction(call)};
}

Printed printed(const Expr& expr)
{
    switch (expr.kind) {
    case Expr::Kind::Literal:
        return printLiteral(expr);
    case Expr::Kind::Name:
        return {printName(expr.text)};
    case Expr::Kind::Field: {
        const bool isLiteral = expr.arguments[0].kind == Expr::Kind::Literal;
        const std::string owner = bound(expr.arguments[0], Precedence::Operand);
        return {(isLiteral ? "(" + owner + ")" : owner) + "." + printName(expr.text)};
    }
    case Expr::Kind::Star:
        return {expr.text.empty() ? "*" : printName(expr.text) + ".*"};
    case Expr::Kind::Cast:
        return {fmt::format("CAST({} AS {})", print(expr.arguments[0]), printType(expr.type))};
    case Expr::Kind::Call:
        break;
    }
    return printCall(expr);
}

} // namespace

std::string printing::expressions(const std::vector<Expr>& items)
{
    return list(items, [](const Expr& item) { return print(item); });
}

std::string printing::orderItems(const std::vector<OrderItem>& items)
{
    return list(items, [](const OrderItem& item) {
        const char* nulls = !item.nullsFirst   ? ""
                            : *item.nullsFirst ? " NULLS FIRST"
                                               : " NULLS LAST";
        return print(item.expr) + (item.descending ? " DESC" : "") + nulls;
    });
}

std::string print(const Expr& expr)
{
    return printed(expr).text;
}

std::string printType(const Type& type)
{
    if (!type.isNested())
        return upperCase(type.name());
    std::vector<std::string> parts;
    parts.reserve(type.children.size());
    for (size_t i = 0; i < type.children.size(); ++i) {
        const std::string field = type.is(TypeKind::Struct) ? printName(type.fieldNames[i]) : "";
        parts.push_back((field.empty() ? "" : field + ":") + printType(type.children[i]));
    }
    return fmt::format("{}<{}>", upperCase(kindName(type.kind)), joined(parts, ","));
}

} // namespace bucketscope::sql

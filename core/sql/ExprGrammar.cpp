#include "core/sql/Grammar.h"
#include "core/sql/Keywords.h"
#include "core/sql/Operators.h"

#include <algorithm>

namespace bucketscope::sql::grammar {
namespace {

Expr binding(Cursor& in, Precedence loosest);

/// Makes `expr` the first argument of a new call, in its place.
void wrap(Expr& expr, std::string_view name)
{
    Expr call = Expr::call(std::string(name), {});
    call.arguments.push_back(std::move(expr));
    expr = std::move(call);
}

void negate(Cursor& in, Expr& expr, Span start)
{
    expr.span = in.since(start);
    wrap(expr, "not");
}

Expr prefixed(Cursor& in)
{
    const Span start = in.here();
    const std::string_view sign = in.word();
    const bool isNot = sign == "NOT" || sign == "!";
    if (!isNot && sign != "-" && sign != "+" && sign != "~")
        return operand(in);
    in.take();
    Expr result = binding(in, isNot ? Precedence::Not : Precedence::Sign);
    if (sign != "+")
        wrap(result, isNot ? "not" : sign == "-" ? "negative" : "~");
    result.span = in.since(start);
    return result;
}

// Each of the next four extends `left` by what follows it, or returns false.

bool access(Cursor& in, Expr& left)
{
    if (in.accept("[")) {
        wrap(left, "[]");
        left.arguments.push_back(expression(in));
        in.expect("]");
    } else if (in.accept(".")) {
        wrap(left, in.anyName("a column or field name"));
        left.kind = Expr::Kind::Field;
    } else {
        return false;
    }
    return true;
}

bool isTest(Cursor& in, Expr& left, Span start)
{
    if (!in.accept("IS"))
        return false;
    bool negated = in.accept("NOT");
    if (in.accept("NULL")) {
        wrap(left, negated ? "isnotnull" : "isnull");
        return true;
    }
    wrap(left, "<=>");
    if (in.accept("DISTINCT FROM")) {
        negated = !negated;
        left.arguments.push_back(binding(in, Precedence::BitOr));
    } else if (in.sees("TRUE") || in.sees("FALSE")) {
        left.arguments.push_back(*literal(in));
    } else {
        in.expected("NULL");
    }
    if (negated)
        negate(in, left, start);
    return true;
}

bool infix(Cursor& in, Expr& left, Precedence loosest)
{
    const auto* found = std::ranges::find(infixOperators, in.word(), &InfixOperator::spelling);
    if (found == infixOperators.end() || found->precedence < loosest)
        return false;
    wrap(left, found->call);
    in.take();
    do {
        // INTERVAL may be left out in `d + 3 DAYS`.
        const bool isInterval = found->precedence == Precedence::Sum &&
                                (in.sees(Token::Kind::Number) || in.sees(Token::Kind::String)) &&
                                isIntervalUnit(in.word(1));
        left.arguments.push_back(isInterval ? interval(in)
                                            : binding(in, tighter(found->precedence)));
    } while (found->gathers && in.accept(found->spelling));
    if (found->call == "like")
        in.refuseAny({"ESCAPE"}, "A backslash escapes % and _ in a LIKE pattern.");
    return true;
}

bool membership(Cursor& in, Expr& left, Span start)
{
    const bool negated = in.sees("NOT") && isAmong(in.word(1), "IN BETWEEN LIKE RLIKE REGEXP");
    if (negated)
        in.take();
    if (in.accept("IN")) {
        refuseSubquery(in);
        std::vector<Expr> candidates = in.listInParentheses(expression);
        wrap(left, "in");
        std::ranges::move(candidates, std::back_inserter(left.arguments));
    } else if (in.accept("BETWEEN")) {
        wrap(left, "between");
        left.arguments.push_back(binding(in, Precedence::BitOr));
        in.expect("AND");
        left.arguments.push_back(binding(in, Precedence::BitOr));
    } else if (!negated || !infix(in, left, Precedence::Comparison)) {
        return false;
    }
    if (negated)
        negate(in, left, start);
    return true;
}

/// An expression whose operators bind at least as tightly as `loosest`.
Expr binding(Cursor& in, Precedence loosest)
{
    const Cursor::Level level(in);
    const Span start = in.here();
    Expr left = prefixed(in);
    while (access(in, left) || infix(in, left, loosest) ||
           (loosest <= Precedence::NullTest && isTest(in, left, start)) ||
           (loosest <= Precedence::Comparison && membership(in, left, start))) {
        left.span = in.since(start);
        level.wrap();
    }
    return left;
}

} // namespace

Expr expression(Cursor& in)
{
    return binding(in, Precedence::Or);
}

OrderItem orderItem(Cursor& in)
{
    OrderItem item{expression(in)};
    item.descending = !in.accept("ASC") && in.accept("DESC");
    if (in.accept("NULLS FIRST"))
        item.nullsFirst = true;
    else if (in.accept("NULLS LAST"))
        item.nullsFirst = false;
    return item;
}

void clusterBy(Cursor& in, std::vector<Expr>& distribute, std::vector<OrderItem>& sort)
{
    distribute = in.list(expression);
    for (const Expr& key : distribute)
        sort.push_back({key});
}

void refuseSubquery(const Cursor& in)
{
    if (in.sees("( SELECT") || in.sees("( WITH")) {
        Cursor::refuse(in.here(), "A subquery outside FROM",
                       "Join to it instead: LEFT SEMI JOIN does the work of IN.");
    }
}

} // namespace bucketscope::sql::grammar

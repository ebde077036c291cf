#include "core/base/Text.h"
#include "core/sql/Grammar.h"
#include "core/sql/Keywords.h"

namespace bucketscope::sql::grammar {
namespace {

Expr caseExpression(Cursor& in)
{
    Expr result = Expr::call(in.sees("WHEN") ? "when" : "case", {});
    if (!in.sees("WHEN"))
        result.arguments.push_back(expression(in));
    in.expect("WHEN");
    do {
        result.arguments.push_back(expression(in));
        in.expect("THEN");
        result.arguments.push_back(expression(in));
    } while (in.accept("WHEN"));
    if (in.accept("ELSE"))
        result.arguments.push_back(expression(in));
    in.expect("END");
    return result;
}

Expr cast(Cursor& in)
{
    in.expect("(");
    Expr value = expression(in);
    in.expect("AS");
    Type target = type(in);
    in.expect(")");
    return Expr::cast(std::move(value), std::move(target));
}

Expr extract(Cursor& in)
{
    if (!isAmong(in.word(), "YEAR QUARTER MONTH WEEK DAY DAYOFWEEK HOUR MINUTE SECOND"))
        in.expected("YEAR, QUARTER, MONTH, WEEK, DAY, DAYOFWEEK, HOUR, MINUTE or SECOND");
    const std::string part = lowerCase(in.take());
    Expr call = Expr::call(part == "week" ? "weekofyear" : part, {});
    in.expect("FROM");
    call.arguments.push_back(expression(in));
    in.expect(")");
    return call;
}

void window(Cursor& in, Expr& call)
{
    call.over = true;
    if (in.seesName())
        Cursor::refuse(in.here(), "A named WINDOW", "Write it out after OVER, in parentheses.");
    in.expect("(");
    if (in.accept("CLUSTER BY")) {
        clusterBy(in, call.partitionBy, call.orderBy);
    } else {
        if (in.accept("PARTITION BY") || in.accept("DISTRIBUTE BY"))
            call.partitionBy = in.list(expression);
        if (in.accept("ORDER BY") || in.accept("SORT BY"))
            call.orderBy = in.list(orderItem);
    }
    if (in.sees("ROWS") || in.sees("RANGE"))
        Cursor::refuse(in.here(), fmt::format("A window frame ({} BETWEEN ...)", in.word()));
    in.expect(")");
}

Expr functionCall(Cursor& in)
{
    Expr call = Expr::call(in.anyName("a function"), {});
    in.expect("(");
    call.distinct = in.accept("DISTINCT");
    if (in.sees("ALL"))
        in.take();
    const bool countsRows = call.text == "count" && !call.distinct && in.accept("*");
    if (!countsRows && !call.distinct && in.accept("*"))
        call.arguments = {Expr::star()};
    else if (!countsRows && (call.distinct || call.text == "count" || !in.sees(")")))
        call.arguments = in.list(expression);
    if (call.text == "floor" && in.sees("TO"))
        Cursor::refuse(in.here(), "FLOOR(... TO unit)", "Use trunc() or date_format().");
    if (!in.accept(")"))
        in.expected("',' or ')'");
    in.refuseAny({"WITHIN GROUP", "IGNORE NULLS"});
    if (in.accept("OVER"))
        window(in, call);
    return call;
}

Expr parenthesized(Cursor& in)
{
    refuseSubquery(in);
    in.expect("(");
    Expr inner = expression(in);
    if (in.sees(",")) {
        Cursor::refuse(in.here(), "A list of values in parentheses, as in (a, b) IN (...),",
                       "Name the values one by one.");
    }
    in.expect(")");
    return inner;
}

bool seesInterval(const Cursor& in)
{
    const bool negative = in.word(1) == "-" && isIntervalUnit(in.word(3));
    return in.sees("INTERVAL") && (in.sees(Token::Kind::String, 1) || negative ||
                                   in.sees(Token::Kind::Number, 1) || in.word(1) == "(");
}

Expr unplacedOperand(Cursor& in)
{
    if (auto value = literal(in))
        return std::move(*value);
    if (in.sees("("))
        return parenthesized(in);
    if (in.sees("EXISTS ("))
        Cursor::refuse(in.here(), "EXISTS with a subquery", "Use LEFT SEMI JOIN.");
    if (in.accept("CASE"))
        return caseExpression(in);
    if (in.accept("CAST"))
        return cast(in);
    if (in.accept("EXTRACT ("))
        return extract(in);
    if (seesInterval(in)) {
        in.take();
        return interval(in);
    }
    if (in.word(1) == "(" && (in.seesName() || in.sees("LEFT") || in.sees("RIGHT")))
        return functionCall(in);
    if (in.sees("CURRENT_DATE") || in.sees("CURRENT_TIMESTAMP"))
        return Expr::call(lowerCase(in.take()), {});
    return Expr::name(in.name("an expression"));
}

} // namespace

Expr operand(Cursor& in)
{
    const Span start = in.here();
    Expr result = unplacedOperand(in);
    result.span = in.since(start);
    return result;
}

} // namespace bucketscope::sql::grammar

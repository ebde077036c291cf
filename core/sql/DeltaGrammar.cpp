#include "core/base/Text.h"
#include "core/sql/Grammar.h"

namespace bucketscope::sql::grammar {

std::optional<AsOf> optionalAsOf(Cursor& in)
{
    if (in.accept("VERSION AS OF") || in.accept("FOR VERSION AS OF"))
        return in.integer("a version's number");
    if (in.accept("TIMESTAMP AS OF") || in.accept("FOR TIMESTAMP AS OF"))
        return in.string("a time such as '2025-01-31 10:00:00'");
    return std::nullopt;
}

Optimize optimize(Cursor& in)
{
    Optimize result{tableRef(in)};
    in.refuseAny({"FULL"}, "It is for liquid clustering. Use ZORDER BY.");
    if (in.accept("WHERE"))
        result.where = expression(in);
    if (in.accept("ZORDER BY"))
        result.zOrderBy = in.sees("(") ? in.listInParentheses(columnName) : in.list(columnName);
    return result;
}

Vacuum vacuum(Cursor& in)
{
    Vacuum result{tableRef(in)};
    in.refuseAny({"LITE", "USING INVENTORY"}, "Use plain VACUUM.");
    if (in.accept("RETAIN")) {
        if (in.sees(Token::Kind::Number)) {
            const Span number = in.here();
            result.retainHours = toNumber<double>(in.take());
            if (!result.retainHours)
                Cursor::reject(number, "Expected a number of hours");
        } else {
            in.expected("a number of hours");
        }
        in.expect("HOURS");
    }
    result.dryRun = in.accept("DRY RUN");
    return result;
}

Restore restore(Cursor& in)
{
    in.accept("TABLE");
    TableRef table = tableRef(in);
    in.accept("TO");
    std::optional<AsOf> to = optionalAsOf(in);
    if (!to)
        in.expected("VERSION AS OF or TIMESTAMP AS OF");
    return {std::move(table), std::move(*to)};
}

DescribeHistory describeHistory(Cursor& in)
{
    DescribeHistory result{tableRef(in)};
    if (in.accept("LIMIT"))
        result.limit = in.integer("a number of versions");
    return result;
}

} // namespace bucketscope::sql::grammar

#include "core/base/Text.h"
#include "core/sql/Grammar.h"

namespace bucketscope::sql::grammar {
namespace {

constexpr std::string_view sampleForms = "BUCKET x OUT OF y, n PERCENT, n ROWS or a size like 100M";

int64_t byteLength(Cursor& in)
{
    const std::string_view word = in.word();
    const size_t unit = std::string_view("BKMG").find(word.empty() ? ' ' : word.back());
    const auto count = toNumber<int64_t>(word.substr(0, word.size() - 1));
    if (unit == std::string_view::npos || !count)
        in.expected(sampleForms);
    if (*count > INT64_MAX >> (10 * unit))
        Cursor::reject(in.here(), fmt::format("{} is too large for a sample", word));
    in.take();
    return *count << (10 * unit);
}

Sample sample(Cursor& in, Span start)
{
    Sample result;
    in.expect("(");
    if (in.accept("BUCKET")) {
        result.bucket = in.integer("the bucket's number");
        in.expect("OUT OF");
        result.outOf = in.integer("the number of buckets");
        if (in.accept("ON"))
            result.on = in.list(expression);
    } else if (!in.sees(Token::Kind::Number)) {
        result = {.kind = Sample::Kind::Bytes, .amount = byteLength(in)};
    } else if (in.word(1) == "ROWS") {
        result = {.kind = Sample::Kind::Rows, .amount = in.integer("a whole number of rows")};
        in.take();
    } else {
        const Span number = in.here();
        const auto percent = toNumber<double>(in.take());
        if (!percent)
            Cursor::reject(number, fmt::format("Expected {}", sampleForms));
        if (!in.accept("PERCENT"))
            in.expected("PERCENT or ROWS");
        result = {.kind = Sample::Kind::Percent, .percent = *percent};
    }
    in.expect(")");
    in.refuseAny({"REPEATABLE"}, "For a repeatable random sample, use rand(seed).");
    result.span = in.since(start);
    return result;
}

Source subquerySource(Cursor& in)
{
    Source result;
    if (in.seesName())
        Cursor::refuse(in.here(), "A table or join in parentheses", "Leave them out.");
    result.subquery = std::make_shared<Query>(query(in));
    in.expect(")");
    result.alias = in.alias();
    if (in.sees("TABLESAMPLE")) {
        Cursor::reject(in.here(), "TABLESAMPLE cannot follow a subquery. Put it inside, after the "
                                  "table's name.");
    }
    if (result.alias.empty())
        in.expected("a name for the subquery, as in (SELECT ...) s");
    return result;
}

Source tableSource(Cursor& in)
{
    Source result{.table = tableRef(in).name, .asOf = optionalAsOf(in)};
    if (const Span start = in.here(); in.accept("TABLESAMPLE"))
        result.sample = sample(in, start);
    result.alias = in.alias();
    if (in.sees("TABLESAMPLE")) {
        Cursor::reject(in.here(), "TABLESAMPLE comes once, right after the table's name and before "
                                  "its alias: FROM t TABLESAMPLE(...) a");
    }
    return result;
}

Source source(Cursor& in)
{
    const Span start = in.here();
    Source result = in.accept("(") ? subquerySource(in) : tableSource(in);
    result.span = in.since(start);
    return result;
}

std::optional<JoinKind> joinKind(Cursor& in)
{
    in.refuseAny({"NATURAL JOIN", "UNIQUEJOIN"}, "Use JOIN ... ON.");
    in.refuseAny({"LEFT ANTI JOIN", "ANTI JOIN"}, "Use LEFT JOIN, and test for NULL in WHERE.");
    if (in.accept(","))
        return JoinKind::Cross;
    if (in.accept("JOIN"))
        return JoinKind::Inner;
    for (const auto& [phrase, kind] : {std::pair{"INNER", JoinKind::Inner},
                                       {"CROSS", JoinKind::Cross},
                                       {"LEFT SEMI", JoinKind::Semi},
                                       {"LEFT", JoinKind::Left},
                                       {"RIGHT", JoinKind::Right},
                                       {"FULL", JoinKind::Full}}) {
        if (!in.accept(phrase))
            continue;
        if (kind == JoinKind::Left || kind == JoinKind::Right || kind == JoinKind::Full)
            in.accept("OUTER");
        in.expect("JOIN");
        return kind;
    }
    return std::nullopt;
}

Join join(Cursor& in, JoinKind kind)
{
    Join result{.kind = kind, .source = source(in)};
    if (in.accept("ON"))
        result.on = expression(in);
    else if (in.accept("USING"))
        result.usingColumns = in.listInParentheses(columnName);
    if (kind == JoinKind::Cross && (result.on || !result.usingColumns.empty()))
        result.kind = JoinKind::Inner;
    return result;
}

LateralView lateralView(Cursor& in)
{
    LateralView view{.outer = in.accept("OUTER")};
    if (in.word(1) != "(")
        in.expected("a function such as explode(...)");
    view.call = operand(in);
    view.alias = in.name("a name for the view, as in explode(tags) t AS tag");
    if (in.accept("AS"))
        view.columns = in.list(columnName);
    return view;
}

} // namespace

TableRef tableRef(Cursor& in)
{
    const Span start = in.here();
    // Spark's DDL starts names with its catalog.
    if ((in.sees("SPARK_CATALOG .") || in.sees("HIVE_METASTORE .")) && in.word(3) == ".") {
        in.take();
        in.take();
    }
    TableName name{.table = in.name("a table name")};
    if (in.accept("."))
        name = {name.table, in.anyName("a table name")};
    else if (const size_t dot = name.table.find('.'); dot != std::string::npos)
        name = {name.table.substr(0, dot), name.table.substr(dot + 1)}; // Hive 2 prints `db.table`.
    return {name, in.since(start)};
}

std::string columnName(Cursor& in)
{
    return in.anyName("a column name");
}

Select sources(Cursor& in)
{
    const Cursor::Level level(in);
    Select select{.from = source(in)};
    for (;; level.wrap()) {
        if (in.accept("LATERAL VIEW"))
            select.steps.emplace_back(lateralView(in));
        else if (const auto kind = joinKind(in))
            select.steps.emplace_back(join(in, *kind));
        else
            return select;
    }
}

} // namespace bucketscope::sql::grammar

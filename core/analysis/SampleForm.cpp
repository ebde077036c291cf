#include "core/analysis/SampleForm.h"

#include "core/base/Text.h"
#include "core/formats/ValueText.h"
#include "core/query/Settings.h"
#include "core/sql/Parser.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace bucketscope {

using sql::Expr;
using Method = SampleForm::Method;
using Test = SampleForm::Condition::Test;

namespace {

bool isValueOf(const Type& type, const std::string& text)
{
    if (type.isNumber())
        return std::isfinite(toNumber<double>(text).value_or(NAN));
    Tally tally;
    const auto texts = arrow::MakeArrayFromScalar(arrow::StringScalar(text), 1);
    const auto values = texts.ok() ? parseValues(*texts, type, tally) : texts;
    return values.ok() && (*values)->IsValid(0);
}

std::string_view exampleOf(const Type& type)
{
    if (type.isNumber())
        return "a number, such as 1250.5";
    if (type.is(TypeKind::Boolean))
        return "true or false";
    return type.is(TypeKind::Date) ? "a date, such as 2025-01-31"
                                   : "a time, such as 2025-01-31 18:30:00";
}

/// HiveQL would turn a mistyped value into NULL and quietly match nothing, so it is refused here.
Result<Expr> valueFor(const Column& column, const std::string& typed)
{
    const Type& type = column.type;
    if (type.isText() || type.is(TypeKind::Binary))
        return Expr::string(typed);
    if (type.isNested())
        return fail("{} is {}, which can only be tested for NULL.", column.name, type.name());
    std::string text = lowerCase(trimmed(typed));
    if (type.is(TypeKind::Timestamp) && text.find(' ') == std::string::npos)
        text += " 00:00:00";
    if (!isValueOf(type, text))
        return fail("The condition on {} needs {}.", column.name, exampleOf(type));
    if (type.isTemporal())
        return Expr::literal(type, text);
    ARROW_ASSIGN_OR_RAISE(Expr value, sql::parseExpression(text));
    // The float nearest to 1.1 is not equal to the double nearest to it.
    return type.is(TypeKind::Float) ? Expr::cast(std::move(value), type) : value;
}

Result<Expr> testOf(const SampleForm::Condition& condition, const Schema& columns)
{
    const auto index = findColumn(columns, condition.column);
    if (!index)
        return fail("The table has no column {}.", condition.column);
    Expr column = Expr::name(condition.column);
    if (!condition.takesValue())
        return Expr::call(condition.test == Test::IsNull ? "isnull" : "isnotnull", {column});
    if (condition.test == Test::Contains) {
        if (!columns[*index].type.isText())
            column = Expr::cast(column, {TypeKind::String});
        // Not LIKE, in which % and _ would be wildcards.
        return Expr::call(
            ">", {Expr::call("instr", {column, Expr::string(condition.value)}), Expr::integer(0)});
    }
    static constexpr std::array comparisons = {"=", "<>", "<", "<=", ">", ">="};
    ARROW_ASSIGN_OR_RAISE(Expr value, valueFor(columns[*index], condition.value));
    return Expr::call(comparisons[static_cast<int>(condition.test)], {column, value});
}

Result<std::optional<Expr>> whereOf(const SampleForm& form, const Schema& columns)
{
    std::vector<Expr> tests;
    for (const auto& condition : form.conditions) {
        ARROW_ASSIGN_OR_RAISE(Expr test, testOf(condition, columns));
        tests.push_back(std::move(test));
    }
    if (tests.empty())
        return std::optional<Expr>();
    return std::optional(tests.size() == 1 ? tests.front() : Expr::call("and", tests));
}

std::optional<sql::Sample> clauseOf(const SampleForm& form)
{
    using Kind = sql::Sample::Kind;
    switch (form.method) {
    case Method::Bucket: {
        std::vector<Expr> key(form.key.size());
        std::ranges::transform(form.key, key.begin(), Expr::name);
        return sql::Sample{.bucket = form.bucket, .outOf = form.outOf, .on = std::move(key)};
    }
    case Method::Percent:
        return sql::Sample{.kind = Kind::Percent, .percent = form.percent};
    case Method::Bytes:
        return sql::Sample{.kind = Kind::Bytes, .amount = form.amount};
    case Method::FirstRows:
        return sql::Sample{.kind = Kind::Rows, .amount = form.amount};
    case Method::RandomShare:
        return sql::Sample{.bucket = 1, .outOf = form.outOf, .on = {Expr::call("rand", {})}};
    case Method::RandomRows:
        break;
    }
    return std::nullopt;
}

sql::Query drawAtRandom(sql::Select select, int64_t rows)
{
    return {.body = std::move(select),
            .distributeBy = {Expr::call("rand", {})},
            .sortBy = {{Expr::call("rand", {})}},
            .limit = rows};
}

sql::Query queryOf(const SampleForm& form, sql::Select select)
{
    if (form.method == Method::RandomRows) {
        if (!form.order && !form.limit)
            return drawAtRandom(std::move(select), form.amount);
        // Drawn first and sorted after, or the sample would be the table's top rows.
        sql::Select outer{.items = std::exchange(select.items, {{Expr::star()}})};
        auto drawn = std::make_shared<sql::Query>(drawAtRandom(std::move(select), form.amount));
        outer.from = sql::Source{.subquery = std::move(drawn), .alias = "drawn"};
        select = std::move(outer);
    }
    sql::Query query{.body = std::move(select), .limit = form.limit};
    if (form.order)
        query.orderBy = {{Expr::name(form.order->name), form.order->descending}};
    return query;
}

std::string explainBlockSample(const SampleForm& form, const TableDefinition& table)
{
    const bool byPartition =
        !table.partitionColumns.empty() && !form.wholeBlocks && form.method != Method::FirstRows;
    std::string text = fmt::format("The start of {}: quick, but not random.",
                                   byPartition ? "each partition" : "the table");
    if (form.wholeBlocks) {
        text += form.method == Method::FirstRows ? " That many rows come from each split."
                                                 : " It runs to the end of a block or file.";
    }
    if (!form.conditions.empty()) {
        text += table.partitionColumns.empty()
                    ? " Conditions filter the sample."
                    : " Conditions on partition columns apply first; others filter the sample.";
    }
    return text;
}

} // namespace

Result<std::vector<sql::Statement>> sampleStatements(const SampleForm& form, const TableName& name,
                                                     const TableDefinition& table)
{
    if (form.method == Method::Bucket && form.key.empty())
        return fail("Choose the column to sample on.");
    sql::Select select;
    for (const std::string& column : form.columns)
        select.items.push_back({Expr::name(column)});
    if (select.items.empty())
        select.items.push_back({Expr::star()});
    select.from = sql::Source{.table = name, .sample = clauseOf(form)};
    ARROW_ASSIGN_OR_RAISE(select.where, whereOf(form, table.allColumns()));

    std::vector<sql::Statement> statements;
    // Left unset, the unit would follow the query's shape, and ORDER BY would change the rows.
    if (form.isBlockSample()) {
        statements.emplace_back(
            sql::Set{std::string(Settings::sampleUnitKey), form.wholeBlocks ? "block" : "row"});
    }
    statements.emplace_back(queryOf(form, std::move(select)));
    return statements;
}

std::string explainSample(const SampleForm& form, const TableDefinition& table)
{
    if (form.isBlockSample())
        return explainBlockSample(form, table);
    if (form.method == Method::Bucket) {
        return fmt::format("About 1 in {} values of {}, each with all its rows. The same each run.",
                           formatCount(form.outOf), joined(form.key, ", "));
    }
    if (form.method == Method::RandomShare) {
        return fmt::format("Each row has a 1 in {} chance. Each run draws anew.",
                           formatCount(form.outOf));
    }
    return fmt::format("{} drawn from {}, or all if there are fewer. Each run draws anew.",
                       counted(form.amount, "row"),
                       form.conditions.empty() ? "the whole table" : "those that match");
}

} // namespace bucketscope

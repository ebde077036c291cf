#include "core/analysis/sample/SampleQueries.h"

#include "core/analysis/sample/Conditions.h"
#include "core/base/Text.h"
#include "core/query/Settings.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"

#include <algorithm>
#include <array>

namespace bucketscope {

using sql::Expr;
using Method = SampleForm::Method;
using Function = SampleForm::Summary::Function;

namespace {

constexpr auto ownAlias = "a";
constexpr auto joinedAlias = "b";

Expr field(const std::string& table, std::string name)
{
    return {.kind = Expr::Kind::Field, .text = std::move(name), .arguments = {Expr::name(table)}};
}

Expr countOfRows()
{
    return Expr::call("count", {});
}

std::vector<Expr> namesOf(const std::vector<std::string>& columns)
{
    std::vector<Expr> names(columns.size());
    std::ranges::transform(columns, names.begin(), Expr::name);
    return names;
}

/// As a decimal, since 7% of 100 rows is a hair over 7 in binary.
Expr shareOf(double percent)
{
    std::string text = fmt::format("{:.8f}", percent / 100);
    text.erase(std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
    return sql::parseExpression(text).ValueOr(Expr::integer(0));
}

Expr randomNumber(int64_t seed)
{
    return Expr::call("rand", {Expr::integer(seed)});
}

sql::Sample clauseOf(const SampleForm& form, const std::vector<std::string>& key)
{
    using Kind = sql::Sample::Kind;
    if (form.method == Method::Bucket)
        return {.bucket = form.bucket, .outOf = form.outOf, .on = namesOf(key)};
    if (form.method == Method::Percent)
        return {.kind = Kind::Percent, .percent = form.percent};
    return {.kind = form.method == Method::Bytes ? Kind::Bytes : Kind::Rows, .amount = form.amount};
}

void groupBy(sql::Select& select, sql::SelectItem item)
{
    if (std::ranges::count(select.groupBy, item.expr) == 0)
        select.groupBy.push_back(item.expr);
    select.items.push_back(std::move(item));
}

} // namespace

sql::Select selectFrom(sql::Query query, std::string alias)
{
    return {.from = sql::Source{.subquery = std::make_shared<sql::Query>(std::move(query)),
                                .alias = std::move(alias)}};
}

void narrow(sql::Select& select, Expr test)
{
    if (select.where && select.where->kind == Expr::Kind::Call && select.where->text == "and")
        select.where->arguments.push_back(std::move(test));
    else
        select.where = select.where ? Expr::call("and", {*select.where, test}) : test;
}

SampleQueries::SampleQueries(SampleRequest request)
    : m_request(std::move(request)), m_columns(m_request.columns()),
      m_ownColumns(m_request.table->definition->allColumns().size())
{
}

Result<SampleQueries> SampleQueries::of(SampleRequest request)
{
    SampleQueries queries(std::move(request));
    ARROW_RETURN_NOT_OK(queries.check());
    ARROW_ASSIGN_OR_RAISE(queries.m_test,
                          queries.testOfAll(queries.m_request.form.conditions, true));
    ARROW_ASSIGN_OR_RAISE(queries.m_partitionTest,
                          queries.testOfAll(queries.m_request.partitionConditions(), false));
    return queries;
}

Status SampleQueries::check() const
{
    const SampleForm& form = m_request.form;
    if (form.method == Method::Bucket && form.key.empty())
        return fail("Choose the column to sample on.");
    if (form.isStratified() && form.key.empty())
        return fail("Choose the column whose values make the groups.");
    if (form.join && !m_request.joined)
        return fail("Table {} cannot be read, so it cannot be joined.", form.join->table.text());
    if (form.join && (form.method != Method::Bucket || form.key.size() != 1))
        return fail("A join needs a bucket sample on one column.");
    std::vector<std::string> used = form.columns;
    used.insert(used.end(), form.key.begin(), form.key.end());
    for (const SampleForm::Condition& condition : form.conditions)
        used.push_back(condition.column);
    if (form.summary) {
        used.insert(used.end(), form.summary->groups.begin(), form.summary->groups.end());
        if (form.summary->function != Function::Count && form.summary->column.empty())
            return fail("No column suits this summary. Choose another, such as count.");
        if (form.summary->function != Function::Count)
            used.push_back(form.summary->column);
    }
    for (const std::string& name : used) {
        if (!findColumn(m_columns, name))
            return fail("The table has no column {}.", name);
    }
    return Status::OK();
}

Result<std::optional<Expr>>
SampleQueries::testOfAll(const std::vector<SampleForm::Condition>& conditions, bool qualified) const
{
    std::vector<Expr> alternatives;
    std::vector<Expr> run;
    for (size_t i = 0; i < conditions.size(); ++i) {
        const std::string& name = conditions[i].column;
        ARROW_ASSIGN_OR_RAISE(run.emplace_back(),
                              testOf(conditions[i], m_columns[*findColumn(m_columns, name)],
                                     qualified ? column(name) : Expr::name(name)));
        if (i + 1 == conditions.size() || conditions[i + 1].alternative)
            alternatives.push_back(*connected("and", std::exchange(run, {})));
    }
    return connected("or", std::move(alternatives));
}

std::string SampleQueries::freeName(std::string wanted) const
{
    while (findColumn(m_columns, wanted))
        wanted += '_';
    return wanted;
}

Expr SampleQueries::column(const std::string& name) const
{
    if (!m_request.joined)
        return Expr::name(name);
    if (std::cmp_less(findColumn(m_columns, name).value_or(0), m_ownColumns))
        return field(ownAlias, name);
    return field(joinedAlias, name.substr(m_request.joined->name.table.size() + 1));
}

sql::SelectItem SampleQueries::item(const std::string& name) const
{
    const Expr value = column(name);
    if (value.text == name || !findColumn(m_columns, value.text))
        return {value};
    return {value, {freeName(m_request.joined->name.table + "_" + value.text)}};
}

sql::SelectItem SampleQueries::measure() const
{
    const SampleForm::Summary& summary = *m_request.form.summary;
    if (summary.function == Function::Count)
        return {countOfRows(), {freeName("row_count")}};
    static constexpr std::array names = {"count", "sum", "avg", "min", "max", "count"};
    const Expr value = column(summary.column);
    Expr call = Expr::call(names[static_cast<int>(summary.function)], {value});
    call.distinct = summary.function == Function::DistinctCount;
    return {call, {freeName((call.distinct ? "distinct" : call.text) + "_" + value.text)}};
}

std::vector<sql::Statement> SampleQueries::settings() const
{
    const SampleForm& form = m_request.form;
    if (!form.isBlockSample())
        return {};
    // Left unset, the unit would follow the query's shape, and ORDER BY would change the rows.
    return {sql::Set{std::string(Settings::sampleUnitKey), form.wholeBlocks ? "block" : "row"}};
}

sql::Select SampleQueries::matching() const
{
    const SampleForm& form = m_request.form;
    sql::Select select{.from = sql::Source{.table = m_request.table->name}, .where = m_test};
    if (m_request.joined) {
        select.from->alias = ownAlias;
        select.steps.emplace_back(sql::Join{
            .source = {.table = m_request.joined->name, .alias = joinedAlias},
            .on = Expr::call("=", {column(form.key[0]), field(joinedAlias, form.join->column)})});
    }
    return select;
}

sql::Select SampleQueries::drawn() const
{
    const SampleForm& form = m_request.form;
    if (form.isStratified())
        return drawnByStratum();
    sql::Select select = matching();
    if (form.method == Method::RandomRows) {
        select.items = {{Expr::star()}};
        // With one seed for both, Hive would sort each reducer's rows by what sent them there.
        return selectFrom({.body = std::move(select),
                           .distributeBy = {randomNumber(form.seed + 1)},
                           .sortBy = {{randomNumber(form.seed)}},
                           .limit = form.amount},
                          "drawn");
    }
    if (form.method == Method::RandomPercent)
        narrow(select, Expr::call("<", {randomNumber(form.seed), shareOf(form.percent)}));
    else
        select.from->sample = clauseOf(form, form.key);
    if (m_request.hashesAlike())
        std::get<sql::Join>(select.steps[0]).source.sample = clauseOf(form, {form.join->column});
    return select;
}

sql::Select SampleQueries::drawnByStratum() const
{
    const SampleForm& form = m_request.form;
    sql::Select ranked = matching();
    ranked.items = {{Expr::star()}};
    const auto addWindow = [&](const char* function, const char* name,
                               std::vector<sql::OrderItem> order) {
        Expr call = Expr::call(function, {});
        call.over = true;
        call.partitionBy = namesOf(form.key);
        call.orderBy = std::move(order);
        ranked.items.push_back({call, {freeName(name)}});
        return Expr::name(freeName(name));
    };
    const Expr place = addWindow("row_number", "place", {{randomNumber(form.seed)}});
    Expr test = Expr::call("<=", {place, Expr::integer(form.amount)});
    if (form.method == Method::StratifiedPercent) {
        const Expr wanted =
            Expr::call("*", {addWindow("count", "group_rows", {}), shareOf(form.percent)});
        test.arguments[1] = Expr::call("ceil", {wanted});
    }
    sql::Select select = selectFrom({.body = std::move(ranked)}, "ranked");
    select.where = std::move(test);
    return select;
}

sql::Select SampleQueries::summarized(sql::Select rows) const
{
    for (const std::string& name : m_request.form.summary->groups)
        groupBy(rows, item(name));
    rows.items.push_back(measure());
    return rows;
}

sql::Query SampleQueries::shaped(sql::Select rows) const
{
    const SampleForm& form = m_request.form;
    sql::Query query{.limit = form.limit};
    if (form.summary) {
        rows = summarized(std::move(rows));
    } else {
        // A star would bring along the ranks, or two columns of one name.
        const bool spelledOut = form.columns.empty() && (form.isStratified() || form.join);
        for (const std::string& name : spelledOut ? columnNames(m_columns) : form.columns)
            rows.items.push_back(item(name));
        if (rows.items.empty())
            rows.items.push_back({Expr::star()});
    }
    const auto orderBy = [&](const std::string& name, bool descending) {
        const bool isMeasure = form.summary && name == form.summary->caption();
        const sql::SelectItem sorted = isMeasure ? measure() : item(name);
        const bool isShown =
            std::ranges::count(rows.items, sorted.expr, &sql::SelectItem::expr) > 0;
        const std::string& shown = sorted.aliases.empty() ? sorted.expr.text : sorted.aliases[0];
        query.orderBy.push_back({isShown ? Expr::name(shown) : sorted.expr, descending});
    };
    if (form.order)
        orderBy(form.order->name, form.order->descending);
    for (const std::string& name :
         form.summary ? form.summary->groups : std::vector<std::string>()) {
        if (!form.order || form.order->name != name)
            orderBy(name, false);
    }
    query.body = std::move(rows);
    return query;
}

sql::Query SampleQueries::wholeTable() const
{
    return {.body = summarized(matching())};
}

sql::Query SampleQueries::sampleSize() const
{
    sql::Select select = drawn();
    select.items = {{countOfRows()}};
    return {.body = std::move(select)};
}

sql::Query SampleQueries::units() const
{
    const SampleForm& form = m_request.form;
    if (form.method == Method::Bucket)
        return keyUnits();
    sql::Select select = drawn();
    for (const std::string& name : form.summary->groups)
        select.items.push_back({column(name)});
    for (size_t i = 0; form.isStratified() && i < form.key.size(); ++i)
        select.items.push_back({column(form.key[i]), {fmt::format("stratum_{}", i + 1)}});
    const Expr one = Expr::integer(1);
    const bool counts = form.summary->function == Function::Count;
    select.items.push_back({one, {"unit_rows"}});
    select.items.push_back({one, {"unit_values"}});
    select.items.push_back({counts ? one : column(form.summary->column), {"unit_sum"}});
    return {.body = std::move(select)};
}

sql::Query SampleQueries::keyUnits() const
{
    const SampleForm& form = m_request.form;
    sql::Select totals = drawn();
    std::vector<sql::SelectItem> shown;
    for (const std::string& name : form.summary->groups) {
        const std::string alias = fmt::format("group_{}", shown.size() + 1);
        groupBy(totals, {column(name), {alias}});
        shown.push_back({field("totals", alias)});
    }
    std::vector<Expr> sameKey;
    for (const std::string& name : form.key) {
        const std::string alias = fmt::format("key_{}", sameKey.size() + 1);
        groupBy(totals, {column(name), {alias}});
        sameKey.push_back(Expr::call("<=>", {field("totals", alias), field("sizes", alias)}));
    }
    Expr count = countOfRows();
    Expr sum = count;
    if (form.summary->function != Function::Count) {
        count.arguments = {column(form.summary->column)};
        sum = Expr::call("sum", {Expr::cast(count.arguments[0], {TypeKind::Double})});
    }
    totals.items.push_back({count, {"unit_values"}});
    totals.items.push_back({sum, {"unit_sum"}});

    sql::Select select = selectFrom({.body = std::move(totals)}, "totals");
    select.steps.emplace_back(sql::Join{.source = *selectFrom(keySizes(), "sizes").from,
                                        .on = connected("and", std::move(sameKey))});
    select.items = std::move(shown);
    for (const char* name : {"unit_rows", "unit_values", "unit_sum"})
        select.items.push_back({Expr::name(name)});
    return {.body = std::move(select)};
}

sql::Query SampleQueries::strata() const
{
    const SampleForm& form = m_request.form;
    sql::Select select = matching();
    for (size_t i = 0; form.isStratified() && i < form.key.size(); ++i)
        groupBy(select, {column(form.key[i])});
    select.items.push_back({countOfRows()});
    return {.body = std::move(select)};
}

sql::Query SampleQueries::keySizes(bool ofJoined) const
{
    const SampleForm& form = m_request.form;
    const std::vector<std::string> key = ofJoined ? std::vector{form.join->column} : form.key;
    sql::Select select{
        .from = sql::Source{.table = (ofJoined ? m_request.joined : m_request.table)->name,
                            .sample = clauseOf(form, key)},
        .where = ofJoined ? std::nullopt : m_partitionTest};
    for (const std::string& name : key)
        groupBy(select, {Expr::name(name), {fmt::format("key_{}", select.items.size() + 1)}});
    select.items.push_back({countOfRows(), {"unit_rows"}});
    return {.body = std::move(select)};
}

sql::Query SampleQueries::nullKeys() const
{
    sql::Select select{.items = {{countOfRows()}},
                       .from = sql::Source{.table = m_request.table->name},
                       .where = m_partitionTest};
    for (const std::string& name : m_request.form.key)
        narrow(select, Expr::call("isnull", {Expr::name(name)}));
    return {.body = std::move(select)};
}

std::string SampleQueries::script(bool withSupport) const
{
    const SampleForm& form = m_request.form;
    std::vector<std::string> parts;
    for (const sql::Statement& setting : settings())
        parts.push_back(sql::print(setting) + ";");
    parts.push_back(sql::print(sample()) + ";");
    const auto support = [&](bool isRun, std::string_view purpose, const auto& query) {
        if (withSupport && isRun)
            parts.push_back(fmt::format("\n-- {}\n{};", purpose, sql::print(query())));
    };
    const bool byKey = form.isEstimable() && form.method == Method::Bucket;
    support(form.summary || form.limit, "Rows in the sample", [&] { return sampleSize(); });
    support(form.isEstimable(), "What each unit adds to each group", [&] { return units(); });
    support(form.isEstimable() && !byKey, "Rows to draw from", [&] { return strata(); });
    support(byKey, "Rows of each sampled key", [&] { return keySizes(); });
    support(byKey && form.join, "The same, in the joined table", [&] { return keySizes(true); });
    support(byKey, "Rows with a NULL key", [&] { return nullKeys(); });
    support(form.summary.has_value(), "Compare with whole table", [&] { return wholeTable(); });
    return joined(parts, "\n");
}

} // namespace bucketscope

#include "core/base/Text.h"
#include "core/query/bind/Binder.h"
#include "core/query/bind/ExpressionBinder.h"
#include "core/query/functions/FunctionTable.h"
#include "core/query/plan/Rewriting.h"
#include "core/warehouse/delta/DeltaTable.h"

#include <algorithm>

namespace bucketscope {
namespace {

Status bindBucketSample(ScanStep& scan, const ExpressionBinder& binder)
{
    const sql::Sample& sample = *scan.sample;
    const TableSnapshot& table = *scan.table.snapshot;
    const TableDefinition& definition = *table.definition;
    if (sample.outOf < 1 || sample.outOf > INT32_MAX)
        return fail("In BUCKET x OUT OF y, y must be from 1 to {}", formatCount(INT32_MAX));
    if (sample.bucket < 1 || sample.bucket > sample.outOf) {
        return fail("There is no BUCKET {} OUT OF {}: buckets count from 1 to {}", sample.bucket,
                    sample.outOf, sample.outOf);
    }
    if (sample.on.empty() && !definition.isBucketed()) {
        if (table.origin == TableSnapshot::Origin::Files && !table.delta)
            return fail("No buckets are declared for {}. Give its DDL (--ddl, or Paste DDL or Use "
                        "this layout in the window), or say what to sample ON.",
                        table.name.text());
        return fail("Table {} has no buckets, so say what to sample on: ON a column, or ON rand()",
                    table.name.text());
    }
    Expressions tableKey;
    for (const int index : definition.bucketIndices())
        tableKey.push_back(scan.tableColumns[index]);
    ARROW_ASSIGN_OR_RAISE(Expressions key, binder.bindAll(sample.on));
    // Hive hashes the bucket columns in the table's order when ON has just their bare names.
    const bool areBareNames = std::ranges::all_of(
        sample.on, [](const sql::Expr& on) { return on.kind == sql::Expr::Kind::Name; });
    if (key.empty() || (areBareNames && std::ranges::is_permutation(key, tableKey)))
        key = tableKey;
    scan.samplesBucketKey = key == tableKey;

    const Type integer{TypeKind::Int};
    ARROW_ASSIGN_OR_RAISE(const auto scheme,
                          makeLiteral({TypeKind::String}, schemeName(definition.hash)));
    ARROW_ASSIGN_OR_RAISE(const auto count, makeLiteral(integer, std::to_string(sample.outOf)));
    ARROW_ASSIGN_OR_RAISE(const auto wanted,
                          makeLiteral(integer, std::to_string(sample.bucket - 1)));
    key.insert(key.begin(), {scheme, count});
    ARROW_ASSIGN_OR_RAISE(const auto bucket, makeCall("bucket_id", std::move(key)));
    return makeCall("=", {bucket, wanted}).Value(&scan.inSample);
}

Status bindSample(ScanStep& scan, const ExpressionBinder& binder)
{
    const sql::Sample& sample = *scan.sample;
    if (sample.kind == sql::Sample::Kind::Bucket)
        return bindBucketSample(scan, binder);
    if (!(sample.percent >= 0 && sample.percent <= 100))
        return fail("A sample takes from 0 to 100 PERCENT, not {}", sample.percent);
    return sample.amount < 0 ? fail("A sample's size cannot be negative") : Status::OK();
}

/// Makes one column of each pair that USING names, and returns the conditions that it stands for.
Result<Expressions> bindUsing(const sql::Join& join, Scope& left, Scope& right)
{
    Expressions conditions;
    std::vector<Scope::Entry> shared;
    for (const std::string& name : join.usingColumns) {
        Expressions pair;
        for (Scope* side : {&left, &right}) {
            ARROW_ASSIGN_OR_RAISE(pair.emplace_back(), side->find("", name));
            for (Scope::Entry& entry : side->entries)
                entry.needsTable = entry.needsTable || entry.name == name;
        }
        ARROW_ASSIGN_OR_RAISE(conditions.emplace_back(), makeCall("=", pair));
        ExpressionPtr value = pair[join.kind == sql::JoinKind::Right ? 1 : 0];
        if (join.kind == sql::JoinKind::Full) {
            ARROW_ASSIGN_OR_RAISE(value, makeCall("coalesce", pair));
        }
        shared.push_back({"", name, value});
    }
    left.entries.insert(left.entries.begin(), shared.begin(), shared.end());
    return conditions;
}

} // namespace

Result<Binder::Relation> Binder::bindFrom(const sql::Select& select)
{
    if (!select.from)
        return Relation{{ValuesStep{{Expressions()}}}};
    ARROW_ASSIGN_OR_RAISE(Relation relation, bindSource(*select.from));
    for (const auto& step : select.steps) {
        if (const auto* join = std::get_if<sql::Join>(&step))
            ARROW_RETURN_NOT_OK(sql::at(join->source.span, addJoin(relation, *join)));
        else
            ARROW_RETURN_NOT_OK(addLateralView(relation, std::get<sql::LateralView>(step)));
    }
    return relation;
}

Result<Binder::Relation> Binder::bindSource(const sql::Source& source)
{
    // WITH queries that each use the one before twice would otherwise double at every line.
    constexpr int mostSources = 1000;
    if (++m_sources > mostSources)
        return sql::failAt(source.span, "A query may read at most {} tables and subqueries",
                           formatCount(mostSources));
    const std::string alias = source.alias.empty() ? source.table.table : source.alias;
    auto named = source.subquery || !source.table.database.empty() ? nullptr : m_named;
    while (named && named->definition.name != source.table.table)
        named = named->earlier;
    if (!source.subquery && !named)
        return sql::at(source.span, bindTable(source, alias));
    if (source.asOf)
        return sql::failAt(source.span, "AS OF works on Delta tables, not on subqueries");
    if (source.sample)
        return sql::failAt(source.sample->span, "TABLESAMPLE works on tables, not on subqueries");

    const auto outer = m_named;
    if (named)
        m_named = named->earlier;
    Result<Node> node = bindQuery(named ? *named->definition.query : *source.subquery);
    m_named = outer;
    ARROW_RETURN_NOT_OK(node);
    return relationOf(std::move(*node), alias);
}

Result<Binder::Relation> Binder::bindTable(const sql::Source& source, const std::string& alias)
{
    ScanStep scan{.sample = source.sample};
    ARROW_ASSIGN_OR_RAISE(scan.table, m_context.openTable(source.table));
    if (source.asOf) {
        ARROW_ASSIGN_OR_RAISE(scan.table.snapshot,
                              readDeltaTableAsOf(m_context.storage, *scan.table.snapshot,
                                                 *source.asOf, m_context.job));
    }
    const TableDefinition& table = *scan.table.snapshot->definition;
    Schema columns = table.allColumns();
    columns.push_back({"input__file__name", {TypeKind::String}});
    Scope scope;
    for (const Column& column : columns) {
        scan.tableColumns.push_back(m_columns.make(column.name, column.type));
        scope.entries.push_back({alias, column.name, scan.tableColumns.back()});
    }
    scope.entries.back().inStar = false;
    std::ranges::stable_sort(scope.entries, {}, [&](const auto& entry) {
        return std::ranges::find(table.columnOrder, entry.name);
    });
    if (source.sample) {
        ARROW_RETURN_NOT_OK(sql::at(source.sample->span,
                                    bindSample(scan, {scope, m_circumstances, "TABLESAMPLE"})));
    }
    Expressions outputs = scan.tableColumns;
    return Relation{{std::move(scan), std::move(outputs)}, std::move(scope)};
}

Status Binder::addJoin(Relation& left, const sql::Join& join)
{
    ARROW_ASSIGN_OR_RAISE(Relation right, bindSource(join.source));
    const std::string& alias = right.scope.entries.front().table;
    if (!alias.empty() && left.scope.hasTable(alias))
        return fail("{} is in FROM twice. Give one of them an alias.", alias);

    JoinStep step{join.kind == sql::JoinKind::Cross ? sql::JoinKind::Inner : join.kind};
    ARROW_ASSIGN_OR_RAISE(step.conditions, bindUsing(join, left.scope, right.scope));
    Scope both = left.scope;
    both.entries.insert(both.entries.end(), right.scope.entries.begin(), right.scope.entries.end());
    if (join.on) {
        const ExpressionBinder binder{both, m_circumstances, "ON"};
        ARROW_ASSIGN_OR_RAISE(step.conditions, binder.bindCondition(*join.on));
    }
    Expressions columns = left.node.columns;
    if (join.kind != sql::JoinKind::Semi) {
        columns.insert(columns.end(), right.node.columns.begin(), right.node.columns.end());
        left.scope = std::move(both);
    }
    left.node.add(std::move(step), std::move(columns));
    left.node.inputs.push_back(std::move(right.node));
    return Status::OK();
}

Status Binder::addLateralView(Relation& input, const sql::LateralView& view)
{
    const sql::Expr& call = view.call;
    if (call.text != "explode" && call.text != "posexplode") {
        return sql::failAt(
            call.span, "LATERAL VIEW {} is not supported. Use explode or posexplode.", call.text);
    }
    const ExpressionBinder binder{input.scope, m_circumstances, call.text};
    ARROW_ASSIGN_OR_RAISE(const Expressions arguments, binder.bindAll(call.arguments));
    const bool isMap = arguments.size() == 1 && arguments[0]->type.is(TypeKind::Map);
    if (!isMap && (arguments.size() != 1 || !arguments[0]->type.is(TypeKind::Array)))
        return sql::failAt(call.span, "{} takes one array or map", call.text);

    ExplodeStep step{arguments[0], view.outer, call.text == "posexplode"};
    const std::vector<Type>& parts = step.collection->type.children;
    Schema made = {{step.numbered ? "val" : "col", parts[0]}};
    if (isMap)
        made = {{"key", parts[0]}, {"value", parts[1]}};
    if (step.numbered)
        made.insert(made.begin(), {"pos", {TypeKind::Int}});
    if (!view.columns.empty() && view.columns.size() != made.size()) {
        return sql::failAt(call.span, "{} makes {} here, and AS names {}", call.text,
                           counted(std::ssize(made), "column"), view.columns.size());
    }
    Expressions columns = input.node.columns;
    for (size_t i = 0; i < made.size(); ++i) {
        const std::string& name = view.columns.empty() ? made[i].name : view.columns[i];
        step.made.push_back(m_columns.make(name, made[i].type));
        columns.push_back(step.made.back());
        input.scope.entries.push_back({view.alias, name, step.made.back()});
    }
    input.node.add(std::move(step), std::move(columns));
    return Status::OK();
}

} // namespace bucketscope

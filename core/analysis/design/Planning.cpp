#include "core/analysis/design/Planning.h"

#include "core/analysis/design/Design.h"
#include "core/query/bind/Binder.h"
#include "core/query/plan/Planner.h"
#include "core/query/plan/Rewriting.h"

#include <algorithm>

namespace bucketscope {
namespace {

void addColumns(std::vector<std::string>& names, const ScanStep& scan, const ColumnIds& ids)
{
    for (size_t i = 0; i + 1 < scan.tableColumns.size(); ++i) {
        if (ids.contains(scan.tableColumns[i]->column))
            addNames(names, {scan.tableColumns[i]->name});
    }
}

bool collectUse(const Node& node, const SnapshotPtr& table, ColumnIds joinKeys,
                TrialPlanner::Use& use)
{
    if (const auto* scan = node.as<ScanStep>(); scan && scan->table.snapshot == table) {
        addColumns(use.filtered, *scan, columnsOf(scan->conditions));
        addColumns(use.joined, *scan, joinKeys);
        return true;
    }
    if (const auto* join = node.as<JoinStep>()) {
        for (const JoinStep::Key& key : join->keys)
            joinKeys.merge(columnsOf({key.left, key.right}));
    }
    if (const auto* project = node.as<ProjectStep>()) {
        for (size_t i = 0; i < project->values.size(); ++i) {
            if (joinKeys.contains(node.columns[i]->column))
                addColumnsOf(project->values[i], joinKeys);
        }
    }
    bool reads = false;
    for (const Node& input : node.inputs)
        reads = collectUse(input, table, joinKeys, use) || reads;
    return reads;
}

} // namespace

QueryContext TrialPlanner::contextWith(const std::vector<SnapshotPtr>& replacements)
{
    const auto open = [this, replacements](TableName name) -> Result<OpenTable> {
        if (name.database.empty())
            name.database = m_database;
        const auto replaced = std::ranges::find(replacements, name, &TableSnapshot::name);
        if (replaced != replacements.end())
            return OpenTable{*replaced};
        if (!m_opened.contains(name)) {
            ARROW_ASSIGN_OR_RAISE(OpenTable table, m_warehouse.openTable(name, m_job));
            m_opened.emplace(name, std::move(table));
        }
        return m_opened.at(name);
    };
    return {open, m_database, {}, m_warehouse.storage(), m_job};
}

Result<QueryPlan> TrialPlanner::plan(const sql::Query& query,
                                     const std::vector<SnapshotPtr>& replacements)
{
    const QueryContext context = contextWith(replacements);
    ARROW_ASSIGN_OR_RAISE(Node root, Binder(context).bind(query));
    return planQuery(root, context, false);
}

Result<bool> TrialPlanner::addUse(const sql::Query& query, const SnapshotPtr& table, Use& use)
{
    const QueryContext context = contextWith({table});
    ARROW_ASSIGN_OR_RAISE(Node root, Binder(context).bind(query));
    pushConditionsDown(root);
    return collectUse(root, table, {}, use);
}

bool goesByBucket(const JoinPlan& join)
{
    return join.method == JoinPlan::Method::BucketHash ||
           join.method == JoinPlan::Method::BucketMerge;
}

} // namespace bucketscope

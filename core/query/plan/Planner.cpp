#include "core/query/plan/Planner.h"

#include "core/base/Text.h"
#include "core/query/plan/Rewriting.h"
#include "core/query/plan/StepValues.h"

#include <algorithm>

namespace bucketscope {
namespace {

/// Hive runs such a query with no job, which changes where a block sample ends.
bool isBareSelect(const Node& node)
{
    if (node.as<ScanStep>())
        return true;
    const bool isRowWise = node.as<ProjectStep>() || node.as<FilterStep>() ||
                           node.as<LimitStep>() || node.as<ExplodeStep>();
    return isRowWise && isBareSelect(node.inputs[0]);
}

Status planScans(Node& node, const QueryContext& context, bool isBare, bool feedsSeededRand)
{
    feedsSeededRand = feedsSeededRand || drawsSeededRand(node);
    if (node.as<ScanStep>())
        return planScan(node, context, isBare, feedsSeededRand);
    for (Node& input : node.inputs)
        ARROW_RETURN_NOT_OK(planScans(input, context, isBare, feedsSeededRand));
    return Status::OK();
}

/// A scan that needs no column from the files needs only their row counts.
void useKnownCounts(Node& node)
{
    if (drawsSeededRand(node))
        return;
    std::ranges::for_each(node.inputs, useKnownCounts);
    auto* scan = node.as<ScanStep>();
    if (!scan)
        return;
    const TableSnapshot& table = *scan->plan.table;
    const auto isInFiles = [&](const ExpressionPtr& column) {
        return *positionOf(column, scan->tableColumns) < table.definition->columns.size();
    };
    if (std::ranges::any_of(node.columns, isInFiles))
        return;
    int64_t count = 0;
    for (size_t i = 0; i < table.files.size(); ++i) {
        PlannedFile& file = scan->plan.files[i];
        if (file.verdict == Verdict::Read && file.blocks.empty() && table.files[i].rows) {
            file.verdict = Verdict::Counted;
            ++count;
        }
    }
    if (count > 0) {
        scan->plan.reasons.push_back(fmt::format(
            "Only row counts are needed, and they are on record for {}.", counted(count, "file")));
    }
}

} // namespace

Result<QueryPlan> planQuery(Node& root, const QueryContext& context, bool feedsWrite)
{
    pushConditionsDown(root);
    ARROW_RETURN_NOT_OK(planScans(root, context, !feedsWrite && isBareSelect(root), false));
    dropUnusedColumns(root);
    if (context.settings.shortcuts)
        useKnownCounts(root);
    useBuckets(root, context.settings.shortcuts);
    return explain(root);
}

} // namespace bucketscope

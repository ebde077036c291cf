#include "core/query/plan/Planner.h"
#include "core/query/plan/Rewriting.h"
#include "core/query/plan/StepValues.h"

namespace bucketscope {
namespace {

/// Of `values`, which run parallel to `columns`, those whose column is needed.
Expressions kept(const Expressions& values, const Expressions& columns, const ColumnIds& needed)
{
    Expressions result;
    for (size_t i = 0; i < columns.size(); ++i) {
        if (needed.contains(columns[i]->column))
            result.push_back(values[i]);
    }
    return result;
}

void keepOnly(Node& node, const ColumnIds& needed)
{
    const Expressions all = node.columns;
    if (!node.as<AggregateStep>() && !node.as<ValuesStep>())
        node.columns = kept(all, all, needed);
    if (auto* project = node.as<ProjectStep>())
        project->values = kept(project->values, all, needed);

    ColumnIds below = columnsOf(valuesRead(node));
    below.merge(columnsOf(node.columns));
    for (Node& input : node.inputs)
        keepOnly(input, node.as<UnionStep>() ? columnsOf(kept(input.columns, all, needed)) : below);
}

} // namespace

void dropUnusedColumns(Node& root)
{
    keepOnly(root, columnsOf(root.columns));
}

} // namespace bucketscope

#include "core/query/plan/Planner.h"
#include "core/query/plan/Rewriting.h"

namespace bucketscope {
namespace {

/// What a step reads of its inputs, besides the columns that it passes on.
struct ValuesRead {
    Expressions operator()(const FilterStep& step) const { return step.conditions; }
    Expressions operator()(const ProjectStep& step) const { return step.values; }
    Expressions operator()(const ExplodeStep& step) const { return {step.collection}; }
    Expressions operator()(const SortStep& step) const { return with({}, step.keys); }

    Expressions operator()(const AggregateStep& step) const
    {
        Expressions values = step.keys;
        for (const AggregateCall& call : step.calls)
            values.insert(values.end(), call.arguments.begin(), call.arguments.end());
        return values;
    }

    Expressions operator()(const JoinStep& step) const
    {
        Expressions values = step.conditions;
        for (const JoinStep::Key& key : step.keys)
            values.insert(values.end(), {key.left, key.right});
        return values;
    }

    Expressions operator()(const WindowStep& step) const
    {
        Expressions values = with(step.partitionBy, step.orderBy);
        values.insert(values.end(), step.arguments.begin(), step.arguments.end());
        return values;
    }

    Expressions operator()(const auto&) const { return {}; }

    static Expressions with(Expressions values, const std::vector<Ordering>& keys)
    {
        for (const Ordering& key : keys)
            values.push_back(key.value);
        return values;
    }
};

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

    ColumnIds below = columnsOf(std::visit(ValuesRead(), node.step));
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

#include "core/query/plan/StepValues.h"

#include <algorithm>

namespace bucketscope {
namespace {

struct ValuesRead {
    Expressions operator()(const FilterStep& step) const { return step.conditions; }
    Expressions operator()(const ProjectStep& step) const { return step.values; }
    Expressions operator()(const ExplodeStep& step) const { return {step.collection}; }
    Expressions operator()(const SortStep& step) const { return with({}, step.keys); }

    Expressions operator()(const ScanStep& step) const
    {
        Expressions values = step.conditions;
        if (step.inSample)
            values.push_back(step.inSample);
        return values;
    }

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

} // namespace

Expressions valuesRead(const Node& node)
{
    return std::visit(ValuesRead(), node.step);
}

bool drawsSeededRand(const Node& node)
{
    return hasSeededRand(valuesRead(node));
}

bool hasSeededRand(const Expressions& values)
{
    return std::ranges::any_of(values, [](const ExpressionPtr& value) {
        return value->isCall("rand") ? !value->arguments.empty() : hasSeededRand(value->arguments);
    });
}

} // namespace bucketscope

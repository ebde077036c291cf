#include "core/query/plan/Planner.h"
#include "core/query/plan/Rewriting.h"
#include "core/query/plan/StepValues.h"

#include <arrow/scalar.h>

#include <algorithm>

namespace bucketscope {
namespace {

void push(Node& node, Expressions conditions);

/// Takes the conditions that `wanted` picks out of the list.
Expressions extract(Expressions& conditions,
                    const std::function<bool(const ExpressionPtr&)>& wanted)
{
    const auto picked = std::ranges::stable_partition(conditions, std::not_fn(wanted));
    Expressions result(picked.begin(), picked.end());
    conditions.erase(picked.begin(), picked.end());
    return result;
}

Expressions extractAbout(Expressions& conditions, const Expressions& columns)
{
    return extract(conditions, [ids = columnsOf(columns)](const ExpressionPtr& condition) {
        return condition->deterministic && usesOnly(condition, ids);
    });
}

void append(Expressions& to, const Expressions& more)
{
    to.insert(to.end(), more.begin(), more.end());
}

/// The conditions on outputs that merely pass an input through, in terms of the input.
Expressions extractThrough(Expressions& conditions, const Expressions& outputs,
                           const Expressions& values)
{
    Expressions passedThrough;
    for (size_t i = 0; i < values.size(); ++i) {
        // Such a value may depend on which other rows there are, as assert_true does.
        if (!values[i]->deterministic)
            return {};
        if (values[i]->isConstant() || withoutWidening(values[i])->isColumn())
            passedThrough.push_back(outputs[i]);
    }
    Expressions below = extractAbout(conditions, passedThrough);
    for (ExpressionPtr& condition : below)
        condition = substituted(condition, outputs, values);
    return below;
}

void findKeys(JoinStep& join, const Node& left, const Node& right)
{
    const ColumnIds leftIds = columnsOf(left.columns);
    const ColumnIds rightIds = columnsOf(right.columns);
    std::erase_if(join.conditions, [&](const ExpressionPtr& condition) {
        const bool nullsMatch = condition->isCall("<=>");
        if (!condition->deterministic || (!nullsMatch && !condition->isCall("=")))
            return false;
        ExpressionPtr a = condition->arguments[0];
        ExpressionPtr b = condition->arguments[1];
        if (usesOnly(b, leftIds))
            std::swap(a, b);
        if (a->isConstant() || b->isConstant() || a->type.isNested() || !usesOnly(a, leftIds) ||
            !usesOnly(b, rightIds))
            return false;
        join.keys.push_back({a, b, nullsMatch});
        return true;
    });
}

/// What holds of one side's key holds of the other's in every match, so both can skip files.
Expressions mirrored(const Expressions& conditions, const JoinStep& join, bool fromLeft)
{
    Expressions result;
    for (const auto& [left, right, nullsMatch] : join.keys) {
        if (!left->isColumn() || !right->isColumn() || left->type.isFloating())
            continue;
        const ExpressionPtr& from = fromLeft ? left : right;
        for (const ExpressionPtr& condition : conditions) {
            if (columnsOf({condition}) == ColumnIds{from->column})
                result.push_back(substituted(condition, {from}, {fromLeft ? right : left}));
        }
    }
    return result;
}

void pushIntoJoin(Node& node, JoinStep& join, Expressions& above)
{
    Node& left = node.inputs[0];
    Node& right = node.inputs[1];
    if (join.kind == sql::JoinKind::Inner)
        append(join.conditions, extractAbout(above, node.columns));
    // WHERE may thin a side that is never padded with NULLs, and ON one that is not kept whole.
    Expressions toLeft = join.keepsRight() ? Expressions() : extractAbout(above, left.columns);
    Expressions toRight = join.keepsLeft() ? Expressions() : extractAbout(above, right.columns);
    if (!join.keepsLeft())
        append(toLeft, extractAbout(join.conditions, left.columns));
    if (!join.keepsRight())
        append(toRight, extractAbout(join.conditions, right.columns));
    findKeys(join, left, right);
    const Expressions fromRight = join.keepsLeft() ? Expressions() : mirrored(toRight, join, false);
    if (!join.keepsRight())
        append(toRight, mirrored(toLeft, join, true));
    append(toLeft, fromRight);
    push(left, std::move(toLeft));
    push(right, std::move(toRight));
}

/// Takes the conditions that hold just as well beneath a step with one input.
Expressions extractPassable(const Node& node, Expressions& conditions)
{
    if (const auto* project = node.as<ProjectStep>())
        return extractThrough(conditions, node.columns, project->values);
    if (const auto* groups = node.as<AggregateStep>(); groups && !groups->keys.empty()) {
        Expressions keyColumns = node.columns;
        keyColumns.resize(groups->keys.size());
        // One group holds both 0.0 and -0.0, which a condition could tell apart.
        const auto isFloating = [](const ExpressionPtr& key) { return key->type.isFloating(); };
        if (std::ranges::none_of(groups->keys, isFloating))
            return extractThrough(conditions, keyColumns, groups->keys);
    }
    const auto* sort = node.as<SortStep>();
    if (node.as<ExplodeStep>() || (sort && sort->limit == INT64_MAX))
        return extractAbout(conditions, node.inputs[0].columns);
    return {};
}

/// Notes a condition such as `row_number() OVER (...) <= 10`.
void findFirstRows(WindowStep& window, const Expressions& conditions)
{
    if ((window.function != "row_number" && window.function != "rank") || hasSeededRand(conditions))
        return;
    for (const ExpressionPtr& condition : conditions) {
        const bool isBound =
            condition->isCall("<=") || condition->isCall("<") || condition->isCall("=");
        if (!isBound || !sameExpression(condition->arguments[0], window.made))
            continue;
        const Expression& bound = *condition->arguments[1];
        if (bound.isConstant() && bound.value->is_valid)
            window.firstRows =
                std::max(static_cast<const arrow::Int32Scalar&>(*bound.value).value, 1);
    }
}

void push(Node& node, Expressions conditions)
{
    if (auto* scan = node.as<ScanStep>()) {
        scan->conditions = std::move(conditions);
        return;
    }
    if (auto* window = node.as<WindowStep>())
        findFirstRows(*window, conditions);
    if (!conditions.empty() && drawsSeededRand(node)) {
        push(node, {});
        return node.addFilter(std::move(conditions));
    }
    if (auto* filter = node.as<FilterStep>()) {
        conditions.insert(conditions.begin(), filter->conditions.begin(), filter->conditions.end());
        Node input = std::move(node.inputs[0]);
        node = std::move(input);
        return push(node, std::move(conditions));
    }
    if (auto* join = node.as<JoinStep>()) {
        pushIntoJoin(node, *join, conditions);
    } else if (node.as<UnionStep>()) {
        const Expressions passable = extractAbout(conditions, node.columns);
        for (Node& input : node.inputs) {
            Expressions below;
            for (const ExpressionPtr& condition : passable)
                below.push_back(substituted(condition, node.columns, input.columns));
            push(input, std::move(below));
        }
    } else if (!node.inputs.empty()) {
        push(node.inputs[0], extractPassable(node, conditions));
    }
    node.addFilter(std::move(conditions));
}

} // namespace

void pushConditionsDown(Node& node)
{
    push(node, {});
}

} // namespace bucketscope

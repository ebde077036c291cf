#include "core/base/Text.h"
#include "core/query/plan/Planner.h"
#include "core/query/plan/Rewriting.h"

namespace bucketscope {
namespace {

std::string namesOf(const Expressions& columns)
{
    constexpr size_t mostListed = 12;
    std::vector<std::string> names;
    for (const ExpressionPtr& column : columns)
        names.push_back(column->isColumn() ? column->name : describe(column));
    return names.size() > mostListed ? counted(std::ssize(names), "column") : joined(names, ", ");
}

/// Adds the lines for one step.
struct Narrator {
    const Node& node;
    QueryPlan& plan;

    void say(std::string line) const { plan.lines.push_back(std::move(line)); }
    void detail(const std::string& line) const { say("  " + line); }

    void operator()(const ScanStep& scan) const
    {
        const TableSnapshot& table = *scan.plan.table;
        plan.scans.push_back(scan.plan);
        say(fmt::format("Read {} of {} of {}: {} of {}.", formatCount(scan.plan.filesRead()),
                        counted(std::ssize(table.files), "file"), table.name.text(),
                        formatBytes(scan.plan.bytesRead()), formatBytes(table.bytes())));
        if (!node.columns.empty())
            detail(fmt::format("Columns: {}.", namesOf(node.columns)));
        for (const std::string& reason : scan.plan.reasons)
            detail(reason);
    }

    void operator()(const ValuesStep& values) const
    {
        say(fmt::format("Start from {} of constants.", counted(std::ssize(values.rows), "row")));
    }

    void operator()(const FilterStep& filter) const
    {
        say(fmt::format("Keep the rows where {}.", describe(filter.conditions, " AND ")));
    }

    void operator()(const ProjectStep&) const {}

    void operator()(const AggregateStep& groups) const
    {
        const std::string calls =
            namesOf({node.columns.begin() + std::ssize(groups.keys), node.columns.end()});
        if (groups.keys.empty())
            say(fmt::format("Compute {} over all rows.", calls));
        else if (groups.calls.empty())
            say(fmt::format("Keep one row for each {}.", namesOf(groups.keys)));
        else
            say(fmt::format("Compute {} for each {}.", calls, namesOf(groups.keys)));
        if (groups.byBucket)
            detail("This runs bucket by bucket, because no group spans two buckets.");
    }

    void operator()(const JoinStep& join) const
    {
        constexpr std::array kinds = {"Join",      "Left-join", "Right-join",
                                      "Full-join", "Semi-join", "Join"};
        std::vector<std::string> conditions;
        conditions.reserve(join.keys.size());
        for (const auto& [left, right, nullsMatch] : join.keys) {
            conditions.push_back(
                fmt::format("{} {} {}", describe(left), nullsMatch ? "<=>" : "=", describe(right)));
        }
        if (!join.conditions.empty())
            conditions.push_back(describe(join.conditions, " AND "));
        plan.joins.push_back(join.plan);
        say(fmt::format("{} {} with {}{}{}.", kinds[static_cast<size_t>(join.kind)],
                        join.plan.leftName, join.plan.rightName, conditions.empty() ? "" : " on ",
                        joined(conditions, " AND ")));
        detail(join.plan.reason);
    }

    void operator()(const SortStep& sort) const
    {
        std::vector<std::string> keys;
        keys.reserve(sort.keys.size());
        for (const Ordering& key : sort.keys)
            keys.push_back(key.value->name + (key.descending ? " descending" : ""));
        say(fmt::format("Sort by {}.", joined(keys, ", ")));
        if (sort.limit != INT64_MAX)
            detail(
                fmt::format("Only the best {} are held at any time.", counted(sort.limit, "row")));
    }

    void operator()(const LimitStep& limit) const
    {
        say(fmt::format("{}top after {}.",
                        limit.offset > 0
                            ? fmt::format("Pass over {}, then s", counted(limit.offset, "row"))
                            : "S",
                        counted(limit.count, "row")));
    }

    void operator()(const UnionStep&) const { say("Put the rows of both sides together."); }

    void operator()(const ExplodeStep& explode) const
    {
        say(fmt::format("Make a row for each element of {}.", describe(explode.collection)));
    }

    void operator()(const WindowStep& window) const
    {
        say(fmt::format("Compute {} over {}.", window.function,
                        window.partitionBy.empty()
                            ? "all rows"
                            : "the rows of each " + namesOf(window.partitionBy)));
        if (window.firstRows)
            detail(
                fmt::format("Rows that cannot be among the first {} are dropped as they are read.",
                            formatCount(*window.firstRows)));
    }
};

void narrate(const Node& node, QueryPlan& plan)
{
    for (const Node& input : node.inputs)
        narrate(input, plan);
    std::visit(Narrator{node, plan}, node.step);
}

} // namespace

QueryPlan explain(const Node& root)
{
    QueryPlan plan;
    narrate(root, plan);
    return plan;
}

} // namespace bucketscope

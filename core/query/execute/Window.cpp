#include "core/base/Columns.h"
#include "core/base/Gather.h"
#include "core/base/Parallel.h"
#include "core/base/Sorting.h"
#include "core/query/execute/Executor.h"
#include "core/query/execute/FirstRows.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

/// Where a row lies among the sorted rows of its partition, and among its peers: those that tie
/// with it. Rows count from the start of the batch.
struct Place {
    int32_t row;
    int32_t first;
    int32_t end;
    int32_t firstPeer;
    int32_t endOfPeers;
    int32_t peerGroup;
    int32_t partition;

    int32_t size() const { return end - first; }
};

/// For a batch of whole partitions.
template <typename Value, typename ValueAt>
std::vector<Value> forEachPlace(const RowOrder& partitions, const RowOrder& peers,
                                const ValueAt& valueAt)
{
    const auto endOfRun = [](const RowOrder& order, int32_t first) {
        int32_t end = first + 1;
        while (end < order.rows() && order.compare(end, order, first) == 0)
            ++end;
        return end;
    };
    std::vector<Value> values(partitions.rows());
    for (Place at{.partition = -1}; at.row < partitions.rows(); ++at.row) {
        if (at.row == at.end)
            at = {at.row, at.row,          endOfRun(partitions, at.row), at.row, at.row,
                  0,      at.partition + 1};
        if (at.row == at.endOfPeers) {
            at.firstPeer = at.row;
            at.endOfPeers = endOfRun(peers, at.row);
            ++at.peerGroup;
        }
        values[at.row] = valueAt(at);
    }
    return values;
}

/// The first groups get the rows that are left over.
int32_t tileOf(const Place& at, int32_t tiles)
{
    const int32_t index = at.row - at.first;
    const int32_t small = at.size() / tiles;
    const int32_t larger = at.size() % tiles;
    const int32_t inLarger = larger * (small + 1);
    return 1 + (index < inLarger ? index / (small + 1) : larger + (index - inLarger) / small);
}

Result<ArrayPtr> aggregateOver(const AggregateCall& call, const Batch& arguments,
                               std::vector<int32_t> partitions)
{
    const auto accumulator = call.makeAccumulator();
    accumulator->grow(partitions.back() + 1);
    ARROW_RETURN_NOT_OK(accumulator->add(
        arguments->columns(), std::vector<uint32_t>(partitions.begin(), partitions.end())));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr totals, accumulator->finish());
    return takeValues(totals, toArray(std::move(partitions)));
}

Result<ArrayPtr> windowValues(const WindowStep& window, const RowOrder& partitions,
                              const RowOrder& peers, const Batch& arguments)
{
    const auto whole = [&](const std::function<int32_t(const Place&)>& valueAt) {
        return forEachPlace<int32_t>(partitions, peers, valueAt);
    };
    const auto shares = [&](const std::function<double(const Place&)>& valueAt) {
        return toArray(forEachPlace<double>(partitions, peers, valueAt));
    };
    const std::string& name = window.function;
    if (window.aggregate)
        return aggregateOver(*window.aggregate, arguments, whole(&Place::partition));
    if (name == "row_number")
        return toArray(whole([](const Place& at) { return at.row - at.first + 1; }));
    if (name == "rank")
        return toArray(whole([](const Place& at) { return at.firstPeer - at.first + 1; }));
    if (name == "dense_rank")
        return toArray(whole(&Place::peerGroup));
    if (name == "ntile")
        return toArray(whole([&](const Place& at) { return tileOf(at, window.amount); }));
    if (name == "percent_rank")
        return shares([](const Place& at) {
            return (at.firstPeer - at.first) / std::max(at.size() - 1.0, 1.0);
        });
    if (name == "cume_dist")
        return shares([](const Place& at) { return 1.0 * (at.endOfPeers - at.first) / at.size(); });

    // lag and lead: the defaults follow the values.
    ARROW_ASSIGN_OR_RAISE(const Batch both,
                          concatenate({columnsOf(arguments, 0, 1), columnsOf(arguments, 1, 2)}));
    ARROW_ASSIGN_OR_RAISE(const Batch found, takeRows(both, toArray(whole([&](const Place& at) {
                                                          const int64_t other =
                                                              at.row + window.amount;
                                                          return static_cast<int32_t>(
                                                              other >= at.first && other < at.end
                                                                  ? other
                                                                  : arguments->num_rows() + at.row);
                                                      }))));
    return found->column(0);
}

} // namespace

Result<Pieces> execute(const Node& node, const WindowStep& window, const QueryContext& context)
{
    const Job& job = context.job;
    // Each batch holds the input's columns, the keys, then the arguments.
    Expressions columns = node.inputs[0].columns;
    Expressions values = columns;
    SortKeys keys;
    for (const ExpressionPtr& key : window.partitionBy) {
        keys.push_back({static_cast<int>(values.size())});
        values.push_back(key);
    }
    const SortKeys partitionKeys = keys;
    for (const auto& [value, descending, nullsFirst] : window.orderBy) {
        keys.push_back({static_cast<int>(values.size()), descending, nullsFirst});
        values.push_back(value);
    }
    values.insert(values.end(), window.arguments.begin(), window.arguments.end());

    ARROW_ASSIGN_OR_RAISE(Pieces pieces, compute(values, node.inputs[0], context));
    BatchStream rows = inOrder(std::move(pieces), job);
    if (window.firstRows && context.settings.shortcuts && !keys.empty())
        rows = withoutAlsoRans(std::move(rows), keys, std::ssize(partitionKeys), *window.firstRows,
                               job);
    if (!keys.empty())
        rows = sortRows(std::move(rows), {keys, job.memory->limit() / 2}, context.storage, job);
    rows =
        wholeKeys(std::move(rows), partitionKeys,
                  std::make_shared<Reservation>(job.memory, "One partition of " + window.function));
    const auto width = static_cast<int>(columns.size());
    rows = mapped(
        std::move(rows), [window, keys, partitionKeys, width](const Batch& batch) -> Result<Batch> {
            const Batch arguments =
                columnsOf(batch, width + std::ssize(keys), batch->num_columns());
            ARROW_ASSIGN_OR_RAISE(const ArrayPtr made, windowValues(window, {batch, partitionKeys},
                                                                    {batch, keys}, arguments));
            return sideBySide(columnsOf(batch, 0, width), makeBatch({made}, made->length()));
        });
    rows =
        expanded(std::move(rows), [](const Batch& b) { return streamOf(slicesOf(b, batchRows)); });
    columns.push_back(window.made);
    return computed(node.columns, {std::move(rows)}, columns, job);
}

} // namespace bucketscope

#include "core/base/Columns.h"
#include "core/base/KeyTable.h"
#include "core/base/Parallel.h"
#include "core/base/RowOrder.h"
#include "core/formats/ValueText.h"
#include "core/query/execute/Executor.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

/// The key columns that start a batch. A nested value is told apart by its text.
Result<Batch> keysOf(const Batch& batch, const AggregateStep& step)
{
    std::vector<ArrayPtr> keys;
    for (const ExpressionPtr& key : step.keys) {
        const ArrayPtr column = batch->column(static_cast<int>(keys.size()));
        ARROW_ASSIGN_OR_RAISE(keys.emplace_back(),
                              key->type.isNested() ? formatValues(column, key->type) : column);
    }
    return makeBatch(std::move(keys), batch->num_rows());
}

/// The groups of some rows, each of which has the keys and then every call's arguments.
class Groups {
public:
    Groups(const AggregateStep& step, const Job& job)
        : m_step(step), m_memory(job.memory, step.calls.empty() ? "DISTINCT" : "GROUP BY")
    {
        for (const AggregateCall& call : step.calls)
            m_accumulators.push_back(call.makeAccumulator());
    }

    Status addAll(const BatchStream& rows)
    {
        // With no keys there is one group, even of no rows.
        if (m_step.keys.empty())
            ARROW_RETURN_NOT_OK(number(makeBatch({}, 1)));
        return forEachBatch(rows, [this](const Batch& batch) { return add(batch); });
    }

    Status add(const Batch& batch)
    {
        ARROW_ASSIGN_OR_RAISE(const auto groups, number(batch));
        auto argument = batch->columns().begin() + std::ssize(m_step.keys);
        for (size_t i = 0; i < m_accumulators.size(); ++i) {
            const auto end = argument + std::ssize(m_step.calls[i].arguments);
            ARROW_RETURN_NOT_OK(
                m_accumulators[i]->add({std::exchange(argument, end), end}, groups));
        }
        return account();
    }

    int64_t bytes() const { return m_memory.bytes(); }

    /// Adds the rows of the groups that there are, and returns the others.
    Result<Batch> addKnown(const Batch& batch)
    {
        ARROW_ASSIGN_OR_RAISE(const Batch keys, keysOf(batch, m_step));
        const std::vector<uint32_t> groups = m_table.find(keys);
        std::vector<int32_t> known;
        std::vector<int32_t> others;
        for (int32_t row = 0; row < batch->num_rows(); ++row)
            (groups[row] == KeyTable::absent ? others : known).push_back(row);
        ARROW_ASSIGN_OR_RAISE(const Batch ours, takeRows(batch, toArray(std::move(known))));
        ARROW_RETURN_NOT_OK(add(ours));
        return takeRows(batch, toArray(std::move(others)));
    }

    Status merge(Groups& later)
    {
        std::vector<uint32_t> groups;
        for (const Batch& keys : later.m_keyRows) {
            ARROW_ASSIGN_OR_RAISE(const auto numbers, number(keys));
            groups.insert(groups.end(), numbers.begin(), numbers.end());
        }
        for (size_t i = 0; !groups.empty() && i < m_accumulators.size(); ++i)
            ARROW_RETURN_NOT_OK(m_accumulators[i]->merge(*later.m_accumulators[i], groups));
        return account();
    }

    Result<std::vector<Batch>> finish()
    {
        if (m_keyRows.empty())
            return std::vector<Batch>();
        const auto count = static_cast<int64_t>(std::exchange(m_table, {}).size());
        std::vector<ArrayPtr> results;
        for (auto& accumulator : m_accumulators) {
            ARROW_ASSIGN_OR_RAISE(results.emplace_back(), std::exchange(accumulator, {})->finish());
        }
        ARROW_ASSIGN_OR_RAISE(const Batch keys, concatenate(std::exchange(m_keyRows, {})));
        return slicesOf(sideBySide(keys, makeBatch(std::move(results), count)), batchRows);
    }

private:
    Result<std::vector<uint32_t>> number(const Batch& batch)
    {
        ARROW_ASSIGN_OR_RAISE(const Batch keys, keysOf(batch, m_step));
        std::vector<int32_t> newRows;
        std::vector<uint32_t> groups = m_table.insert(keys, newRows);
        if (!newRows.empty()) {
            ARROW_ASSIGN_OR_RAISE(
                m_keyRows.emplace_back(),
                takeRows(columnsOf(batch, 0, keys->num_columns()), toArray(std::move(newRows))));
            m_keyBytes += bytesOf(m_keyRows.back());
            for (const auto& accumulator : m_accumulators)
                accumulator->grow(m_table.size());
        }
        return groups;
    }

    Status account()
    {
        int64_t bytes = m_table.bytes() + m_keyBytes;
        for (const auto& accumulator : m_accumulators)
            bytes += accumulator->bytes();
        return m_memory.resize(bytes);
    }

    const AggregateStep& m_step;
    Reservation m_memory;
    KeyTable m_table;
    std::vector<Batch> m_keyRows;
    int64_t m_keyBytes = 0;
    std::vector<std::unique_ptr<Accumulator>> m_accumulators;
};

/// What the pieces of one GROUP BY share.
struct Grouping {
    AggregateStep step;
    StoragePtr storage;
    Job job;
};
using GroupingPtr = std::shared_ptr<const Grouping>;

Result<Pieces> groupInParts(Pieces rows, const GroupingPtr& grouping);

/// For pieces that share no group. Once a piece's groups take `mostBytes`, the rows of further
/// groups are put aside and grouped afterwards.
Pieces groupEach(Pieces pieces, const GroupingPtr& grouping, int64_t mostBytes)
{
    for (BatchStream& piece : pieces) {
        piece = deferred([rows = std::move(piece), grouping, mostBytes]() -> Result<BatchStream> {
            Groups groups(grouping->step, grouping->job);
            while (groups.bytes() <= mostBytes) {
                ARROW_ASSIGN_OR_RAISE(const Batch batch, rows());
                if (!batch)
                    return groups.finish().Map(streamOf);
                ARROW_RETURN_NOT_OK(groups.add(batch));
            }
            const BatchStream others =
                mapped(std::cref(rows), [&](const Batch& batch) { return groups.addKnown(batch); });
            ARROW_ASSIGN_OR_RAISE(Pieces parts, groupInParts({others}, grouping));
            ARROW_ASSIGN_OR_RAISE(auto first, groups.finish());
            parts.insert(parts.begin(), streamOf(std::move(first)));
            return chained(std::move(parts));
        });
    }
    return pieces;
}

Result<Pieces> groupInParts(Pieces rows, const GroupingPtr& grouping)
{
    const KeyOf keyOf = [&](const Batch& batch) { return keysOf(batch, grouping->step); };
    ARROW_ASSIGN_OR_RAISE(rows,
                          spreadByKey(std::move(rows), keyOf, grouping->storage, grouping->job));
    return groupEach(std::move(rows), grouping, INT64_MAX);
}

/// Pieces are grouped on their own and merged in their order, whichever thread is first, so that
/// not even the last digit of a sum depends on the threads.
Result<Pieces> groupAll(Pieces pieces, const AggregateStep& step, const Job& job)
{
    if (pieces.empty())
        pieces.push_back(streamOf({}));
    std::vector<std::unique_ptr<Groups>> finished(pieces.size());
    std::unique_ptr<Groups> all;
    std::mutex finishedMutex; // Guards `finished` and `merged`.
    std::mutex mergeMutex;    // Guards `all`.
    size_t merged = 0;
    const auto takeNext = [&]() -> std::unique_ptr<Groups> {
        const std::scoped_lock lock(finishedMutex);
        return merged < finished.size() && finished[merged] ? std::move(finished[merged++])
                                                            : nullptr;
    };
    ARROW_RETURN_NOT_OK(parallelFor(pieces.size(), job, [&](size_t i) -> Status {
        auto groups = std::make_unique<Groups>(step, job);
        ARROW_RETURN_NOT_OK(groups->addAll(std::exchange(pieces[i], {})));
        {
            const std::scoped_lock lock(finishedMutex);
            finished[i] = std::move(groups);
        }
        const std::scoped_lock lock(mergeMutex);
        while ((groups = takeNext())) {
            if (all)
                ARROW_RETURN_NOT_OK(all->merge(*groups));
            else
                all = std::move(groups);
        }
        return Status::OK();
    }));
    ARROW_ASSIGN_OR_RAISE(const std::vector<Batch> batches, all->finish());
    Pieces result;
    for (const Batch& batch : batches)
        result.push_back(streamOf({batch}));
    return result;
}

BatchStream sortedIfSmall(BatchStream rows, SortKeys keys)
{
    return deferred(
        [rows = std::move(rows), keys = std::move(keys)]() mutable -> Result<BatchStream> {
            std::vector<Batch> head;
            for (int64_t count = 0; count <= batchRows; count += head.back()->num_rows()) {
                ARROW_ASSIGN_OR_RAISE(Batch batch, rows());
                if (!batch && head.empty())
                    return streamOf({});
                if (!batch) {
                    ARROW_ASSIGN_OR_RAISE(batch, concatenate(head));
                    ARROW_ASSIGN_OR_RAISE(batch, RowOrder(batch, keys).sorted(count));
                    return streamOf({batch});
                }
                head.push_back(std::move(batch));
            }
            return chained({streamOf(std::move(head)), std::move(rows)});
        });
}

/// Whether the first rows are nearly all of different groups. Grouping each piece would then shrink
/// nothing, and leave all the work to the one thread that merges. Long keys make that slow.
Result<bool> hasScatteredKeys(Pieces& pieces, const AggregateStep& step)
{
    constexpr size_t manyPieces = 8;
    constexpr int64_t enoughRows = 4096;
    const bool fitsAWord = step.keys.size() == 1 && !step.keys[0]->type.isText();
    if (step.keys.empty() || fitsAWord || pieces.size() < manyPieces)
        return false;
    ARROW_ASSIGN_OR_RAISE(const Batch first, pieces[0]());
    Pieces rest(1, streamOf({}));
    if (first) {
        rest[0] = streamOf({first});
        rest.push_back(std::move(pieces[0]));
    }
    pieces[0] = chained(std::move(rest));
    if (!first || first->num_rows() < enoughRows)
        return false;
    ARROW_ASSIGN_OR_RAISE(const Batch keys, keysOf(first, step));
    std::vector<int32_t> newRows;
    KeyTable().insert(keys, newRows);
    return std::ssize(newRows) > keys->num_rows() / 10 * 9;
}

Result<Pieces> group(const Node& input, const AggregateStep& step, const QueryContext& context)
{
    const Job& job = context.job;
    Expressions values = step.keys;
    for (const AggregateCall& call : step.calls)
        values.insert(values.end(), call.arguments.begin(), call.arguments.end());
    const int64_t nullified = job.tally->nullified;
    const int64_t opened = *context.filesOpened;
    ARROW_ASSIGN_OR_RAISE(Pieces rows, compute(values, input, context));
    const auto grouping = std::make_shared<const Grouping>(step, context.storage, job);
    if (step.byBucket)
        return groupEach(std::move(rows), grouping, job.memory->limit() / 8);
    ARROW_ASSIGN_OR_RAISE(const bool isScattered, hasScatteredKeys(rows, step));
    if (isScattered)
        return groupInParts(std::move(rows), grouping);
    Result<Pieces> inMemory = groupAll(std::move(rows), step, job);
    if (!inMemory.status().IsOutOfMemory() || step.keys.empty())
        return inMemory;

    // Too many groups. The input is read again, so what was counted of it is forgotten.
    job.tally->nullified = nullified;
    *context.filesOpened = opened;
    job.progress->begin("Grouping on disk", job.progress->state().total);
    ARROW_ASSIGN_OR_RAISE(rows, compute(values, input, context));
    return groupInParts(std::move(rows), grouping);
}

} // namespace

Result<Pieces> execute(const Node& node, const AggregateStep& groups, const QueryContext& context)
{
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, group(node.inputs[0], groups, context));
    SortKeys keys;
    for (int i = 0; i < std::ssize(groups.keys) && !groups.keys[i]->type.isNested(); ++i)
        keys.push_back({i});
    if (!groups.tidyOrder || keys.empty())
        return pieces;
    return Pieces{sortedIfSmall(inOrder(std::move(pieces), context.job), std::move(keys))};
}

} // namespace bucketscope

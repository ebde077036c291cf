#include "core/base/Sorting.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/base/Spool.h"

#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

class Merge {
public:
    Merge(Pieces inputs, SortKeys keys) : m_keys(std::move(keys))
    {
        for (BatchStream& input : inputs)
            m_runs.push_back({std::move(input)});
    }

    Result<Batch> next()
    {
        for (; m_started < m_runs.size(); ++m_started)
            ARROW_RETURN_NOT_OK(enter(m_started));
        std::vector<Batch> sources;
        std::vector<RowRange> ranges;
        for (Run& run : m_runs)
            run.source = -1;
        for (int64_t rows = 0; rows < batchRows && !m_heap.empty(); rows += ranges.back().length) {
            std::ranges::pop_heap(m_heap, Later{m_runs});
            const size_t index = m_heap.back();
            m_heap.pop_back();
            Run& run = m_runs[index];
            if (run.source < 0) {
                run.source = static_cast<int32_t>(sources.size());
                sources.push_back(run.order->batch());
            }
            const int32_t first = run.row;
            do
                ++run.row;
            while (run.row < run.order->rows() &&
                   (m_heap.empty() || !Later{m_runs}(index, m_heap.front())));
            ranges.push_back({run.source, first, run.row - first});
            ARROW_RETURN_NOT_OK(enter(index));
        }
        return ranges.empty() ? Batch() : gatherRows(sources, ranges);
    }

private:
    struct Run {
        BatchStream input;
        std::optional<RowOrder> order;
        int32_t row = 0;
        int32_t source = -1; ///< Its batch's place among those that the next output draws on.
    };

    struct Later {
        const std::vector<Run>& runs;
        bool operator()(size_t a, size_t b) const
        {
            const int order = runs[a].order->compare(runs[a].row, *runs[b].order, runs[b].row);
            return order != 0 ? order > 0 : a > b;
        }
    };

    /// Puts a run on the heap, unless it has ended.
    Status enter(size_t index)
    {
        Run& run = m_runs[index];
        while (!run.order || run.row == run.order->rows()) {
            ARROW_ASSIGN_OR_RAISE(Batch batch, run.input());
            if (!batch) {
                run = {};
                return Status::OK();
            }
            run.order.emplace(std::move(batch), m_keys);
            run.row = 0;
            run.source = -1;
        }
        m_heap.push_back(index);
        std::ranges::push_heap(m_heap, Later{m_runs});
        return Status::OK();
    }

    SortKeys m_keys;
    std::vector<Run> m_runs;
    std::vector<size_t> m_heap;
    size_t m_started = 0;
};

class Sorter {
public:
    Sorter(SortOptions options, StoragePtr storage, Job job)
        : m_options(std::move(options)), m_job(std::move(job)),
          m_spool(std::make_shared<Spool>(std::move(storage), m_options.memoryBytes / 4))
    {
    }

    Status add(const Batch& input)
    {
        ARROW_RETURN_NOT_OK(m_job.check());
        ARROW_ASSIGN_OR_RAISE(const Batch batch, contenders(input));
        if (batch->num_rows() == 0)
            return Status::OK();
        m_open.add(batch);
        if (m_open.rows / 2 >= std::max<int64_t>(m_options.limit, 16)) {
            ARROW_ASSIGN_OR_RAISE(const Batch best, sorted(std::exchange(m_open, {})));
            m_worst.emplace(best->Slice(best->num_rows() - 1), m_options.keys);
            m_open.add(best);
            if (m_options.onCutoff)
                m_options.onCutoff(m_worst->batch()->column(m_options.keys[0].column));
        }
        // Sorting a chunk takes its rows twice over, and the ranks of its keys.
        if (m_open.bytes * 4 * m_job.threads < m_options.memoryBytes)
            return Status::OK();
        m_full.push_back(std::exchange(m_open, {}));
        return std::ssize(m_full) < m_job.threads ? Status::OK() : spoolRuns();
    }

    Result<BatchStream> finish()
    {
        if (m_runs.empty() && m_full.empty() && m_open.rows > 0) {
            ARROW_ASSIGN_OR_RAISE(const Batch all, sorted(std::move(m_open)));
            return streamOf(slicesOf(all, batchRows));
        }
        if (m_open.rows > 0)
            m_full.push_back(std::move(m_open));
        ARROW_RETURN_NOT_OK(spoolRuns());
        return limited(mergeSorted(std::move(m_runs), m_options.keys), m_options.limit);
    }

private:
    struct Chunk {
        std::vector<Batch> batches;
        int64_t rows = 0;
        int64_t bytes = 0;

        void add(const Batch& batch)
        {
            constexpr int64_t rankBytes = 8;
            batches.push_back(batch);
            rows += batch->num_rows();
            bytes += bytesOf(batch) + rankBytes * batch->num_rows();
        }
    };

    Result<Batch> contenders(const Batch& batch) const
    {
        if (!m_worst)
            return batch;
        return takeRows(batch, toArray(RowOrder(batch, m_options.keys).notAfter(*m_worst)));
    }

    Result<Batch> sorted(Chunk chunk) const
    {
        ARROW_ASSIGN_OR_RAISE(Batch all, concatenate(std::exchange(chunk.batches, {})));
        return RowOrder(std::move(all), m_options.keys).sorted(m_options.limit);
    }

    Status spoolRuns()
    {
        const size_t first = m_runs.size();
        m_runs.resize(first + m_full.size());
        ARROW_RETURN_NOT_OK(parallelFor(m_full.size(), m_job, [&](size_t i) -> Status {
            // The merge holds a batch of every run, so they are small.
            constexpr int64_t spooledBytes = 256 << 10;
            const int64_t rows = spooledBytes * m_full[i].rows / m_full[i].bytes + 1;
            ARROW_ASSIGN_OR_RAISE(const Batch run, sorted(std::move(m_full[i])));
            std::vector<int> numbers;
            for (const Batch& slice : slicesOf(run, rows)) {
                ARROW_ASSIGN_OR_RAISE(numbers.emplace_back(), m_spool->append(slice));
            }
            m_runs[first + i] = [spool = m_spool, numbers, next = size_t{0}]() mutable {
                return next < numbers.size() ? spool->read(numbers[next++]) : Batch();
            };
            return Status::OK();
        }));
        m_full.clear();
        return Status::OK();
    }

    SortOptions m_options;
    Job m_job;
    std::shared_ptr<Spool> m_spool;
    Chunk m_open;
    std::vector<Chunk> m_full;
    Pieces m_runs;
    std::optional<RowOrder> m_worst; ///< The last of `limit` rows that are already kept.
};

} // namespace

BatchStream sortRows(BatchStream input, SortOptions options, StoragePtr storage, Job job)
{
    if (options.limit == 0)
        return streamOf({});
    return deferred([input = std::move(input), options = std::move(options),
                     storage = std::move(storage), job = std::move(job)]() -> Result<BatchStream> {
        Sorter sorter(options, storage, job);
        ARROW_RETURN_NOT_OK(
            forEachBatch(input, [&](const Batch& batch) { return sorter.add(batch); }));
        return sorter.finish();
    });
}

BatchStream mergeSorted(Pieces inputs, SortKeys keys)
{
    if (inputs.size() == 1)
        return std::move(inputs.front());
    return [merge = std::make_shared<Merge>(std::move(inputs), std::move(keys))] {
        return merge->next();
    };
}

BatchStream wholeKeys(BatchStream sorted, SortKeys keys, std::shared_ptr<Reservation> memory)
{
    return [sorted = std::move(sorted), keys = std::move(keys), memory = std::move(memory),
            held = std::vector<Batch>()]() mutable -> Result<Batch> {
        while (sorted) {
            ARROW_ASSIGN_OR_RAISE(const Batch batch, sorted());
            if (!batch) {
                sorted = nullptr;
                break;
            }
            if (batch->num_rows() == 0)
                continue;
            const RowOrder order(batch, keys);
            const int64_t lastKey = order.firstAfter(0, order, order.rows() - 1, true);
            const bool continues =
                lastKey == 0 &&
                (held.empty() ||
                 RowOrder(held.back()->Slice(0, 1), keys).compare(0, order, 0) == 0);
            if (continues) {
                held.push_back(batch);
                // They are held twice while they are joined into one batch.
                ARROW_RETURN_NOT_OK(memory->resize(memory->bytes() + 2 * bytesOf(batch)));
                continue;
            }
            held.push_back(batch->Slice(0, lastKey));
            ARROW_RETURN_NOT_OK(memory->resize(0));
            return concatenate(std::exchange(held, {batch->Slice(lastKey)}));
        }
        return held.empty() ? Batch() : concatenate(std::exchange(held, {}));
    };
}

} // namespace bucketscope

#include "core/query/execute/FirstRows.h"

#include "core/base/Columns.h"
#include "core/base/KeyTable.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <optional>

namespace bucketscope {
namespace {

class Qualifier {
public:
    Qualifier(const SortKeys& keys, int partitionKeys, int64_t count, int64_t memoryBytes)
        : m_order(keys), m_partitionKeys(partitionKeys), m_count(count), m_memoryBytes(memoryBytes)
    {
        for (int i = 0; i < std::ssize(m_order); ++i)
            m_columns.push_back(std::exchange(m_order[i].column, i));
    }

    Result<Batch> operator()(const Batch& batch)
    {
        std::vector<ArrayPtr> columns;
        columns.reserve(m_columns.size());
        for (const int column : m_columns)
            columns.push_back(batch->column(column));
        const Batch keys = makeBatch(std::move(columns), batch->num_rows());
        std::vector<int32_t> passing = rowNumbers(batch->num_rows());
        if (m_bars) {
            const std::vector<uint32_t> bars =
                m_fullPartitions.find(columnsOf(keys, 0, m_partitionKeys));
            const RowOrder order(keys, m_order);
            std::erase_if(passing, [&](int32_t row) {
                return bars[row] != KeyTable::absent && order.compare(row, *m_bars, bars[row]) > 0;
            });
        }
        const ArrayPtr indices = toArray(std::move(passing));
        // With too many partitions to keep track of, the bars stay where they are.
        if (m_bestBytes < m_memoryBytes) {
            ARROW_ASSIGN_OR_RAISE(m_best.emplace_back(), takeRows(keys, indices));
            m_newRows += indices->length();
            if (m_newRows > std::max<int64_t>(m_bestRows, 1024))
                ARROW_RETURN_NOT_OK(raiseBars());
        }
        return takeRows(batch, indices);
    }

private:
    Status raiseBars()
    {
        ARROW_ASSIGN_OR_RAISE(Batch all, concatenate(m_best));
        ARROW_ASSIGN_OR_RAISE(all, RowOrder(all, m_order).sorted(INT64_MAX));
        const RowOrder partitions(all, {m_order.begin(), m_order.begin() + m_partitionKeys});
        std::vector<int32_t> best;
        std::vector<int32_t> last;
        for (int32_t row = 0, first = 0; row < all->num_rows(); ++row) {
            first = partitions.compare(row, partitions, first) == 0 ? first : row;
            if (row - first < m_count)
                best.push_back(row);
            if (row - first == m_count - 1)
                last.push_back(row);
        }
        m_best.clear();
        ARROW_ASSIGN_OR_RAISE(m_best.emplace_back(), takeRows(all, toArray(std::move(best))));
        m_bestRows = m_best[0]->num_rows();
        m_bestBytes = bytesOf(m_best[0]);
        m_newRows = 0;

        ARROW_ASSIGN_OR_RAISE(const Batch bars, takeRows(all, toArray(std::move(last))));
        std::vector<int32_t> newRows;
        m_fullPartitions = {};
        m_fullPartitions.insert(columnsOf(bars, 0, m_partitionKeys), newRows);
        m_bars.emplace(bars, m_order);
        return Status::OK();
    }

    std::vector<int> m_columns;
    SortKeys m_order; ///< Over the key columns alone.
    int m_partitionKeys;
    int64_t m_count;
    int64_t m_memoryBytes;
    std::vector<Batch>
        m_best; ///< The keys of the best rows so far, then of those that passed since.
    int64_t m_bestRows = 0;
    int64_t m_bestBytes = 0;
    int64_t m_newRows = 0;
    /// The last of the best rows of each partition that has enough, numbered as in the table.
    std::optional<RowOrder> m_bars;
    KeyTable m_fullPartitions;
};

} // namespace

BatchStream withoutAlsoRans(BatchStream rows, const SortKeys& keys, int partitionKeys,
                            int64_t count, const Job& job)
{
    return mapped(std::move(rows), Qualifier(keys, partitionKeys, count, job.memory->limit() / 32));
}

} // namespace bucketscope

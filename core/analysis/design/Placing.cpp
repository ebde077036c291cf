#include "core/analysis/design/Placing.h"

#include "core/analysis/design/Design.h"
#include "core/base/Columns.h"
#include "core/base/RowOrder.h"
#include "core/hash/BucketHash.h"
#include "core/warehouse/RowPartitions.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <numeric>

namespace bucketscope {

Result<std::vector<int32_t>> filesOfRows(const TableSnapshot& table, const Batch& rows,
                                         const Schema& schema)
{
    const TableDefinition& definition = *table.definition;
    const int buckets = std::max(1, definition.bucketCount);
    std::vector<int32_t> fileOfCell(table.partitions.size() * buckets);
    for (int32_t i = 0; i < std::ssize(table.files); ++i)
        fileOfCell[table.files[i].partition * buckets + table.files[i].bucket.value_or(0)] = i;

    std::vector<int32_t> files(rows->num_rows());
    if (definition.isBucketed()) {
        const Batch key = columnsNamed(rows, schema, definition.bucketColumns);
        ARROW_ASSIGN_OR_RAISE(
            files, bucketIds(definition.hash, buckets, key->columns(), definition.bucketTypes()));
    }
    const Batch values = columnsNamed(rows, schema, columnNames(definition.partitionColumns));
    ARROW_ASSIGN_OR_RAISE(const RowPartitions found,
                          partitionsOf(values, definition.partitionColumns));
    std::vector<int64_t> firstCells;
    for (const Partition& partition : found.partitions) {
        const auto place =
            std::ranges::lower_bound(table.partitions, partition.path, {}, &Partition::path);
        if (place == table.partitions.end())
            return fail("{} has changed meanwhile. Press F5.", table.name.text());
        firstCells.push_back((place - table.partitions.begin()) * buckets);
    }
    for (size_t row = 0; row < files.size(); ++row)
        files[row] = fileOfCell[firstCells[found.ofRow[row]] + files[row]];
    return files;
}

RowsByFile::RowsByFile(std::span<const int32_t> fileOfRow, size_t files)
    : m_rows(fileOfRow.size()), m_starts(files + 1)
{
    for (const int32_t file : fileOfRow)
        ++m_starts[file + 1];
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    std::vector<int64_t> next = m_starts;
    for (int32_t row = 0; row < std::ssize(fileOfRow); ++row)
        m_rows[next[fileOfRow[row]]++] = row;
}

std::span<const int32_t> RowsByFile::of(size_t file) const
{
    return std::span(m_rows).subspan(m_starts[file], m_starts[file + 1] - m_starts[file]);
}

std::span<const int32_t> RowsByFile::around(size_t file, int64_t rows) const
{
    rows = std::min(rows, std::ssize(m_rows));
    return std::span(m_rows).subspan(std::min(m_starts[file], std::ssize(m_rows) - rows), rows);
}

Result<Batch> takeSorted(const Batch& batch, const Schema& schema, std::span<const int32_t> rows,
                         const std::vector<SortColumn>& sortColumns)
{
    ARROW_ASSIGN_OR_RAISE(Batch taken,
                          takeRows(batch, toArray(std::vector(rows.begin(), rows.end()))));
    if (sortColumns.empty() || rows.empty())
        return taken;
    SortKeys keys;
    for (const auto& [name, descending] : sortColumns)
        keys.push_back({*findColumn(schema, name), descending, !descending});
    return RowOrder(taken, keys).sorted(taken->num_rows());
}

} // namespace bucketscope

#pragma once

#include "core/base/Batch.h"
#include "core/warehouse/TableSnapshot.h"

/// Where rows would go in a table that has not been written.
namespace bucketscope {

/// For each row, its file's place in `table`, which has one file at most for each bucket of each
/// partition. `rows` has the columns of `schema`, and among them the key and partition columns.
Result<std::vector<int32_t>> filesOfRows(const TableSnapshot& table, const Batch& rows,
                                         const Schema& schema);

/// Rows by the file that they go to.
class RowsByFile {
public:
    RowsByFile(std::span<const int32_t> fileOfRow, size_t files);

    /// The file's rows, in their order.
    std::span<const int32_t> of(size_t file) const;
    /// So many rows, if there are: the file's own, then those of its neighbours.
    std::span<const int32_t> around(size_t file, int64_t rows) const;

private:
    std::vector<int32_t> m_rows;
    std::vector<int64_t> m_starts;
};

/// Those rows of the batch, in the order that the table's sort columns give them.
Result<Batch> takeSorted(const Batch& batch, const Schema& schema, std::span<const int32_t> rows,
                         const std::vector<SortColumn>& sortColumns);

} // namespace bucketscope

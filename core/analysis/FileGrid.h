#pragma once

#include "core/analysis/Distribution.h"
#include "core/query/QueryPlan.h"

namespace bucketscope {

/// A table's files with a row for each partition and a column for each bucket. Where files have no
/// bucket, a column is a position in the folder.
class FileGrid {
public:
    struct Cell {
        int row = 0;
        int column = 0;
        int firstFile = 0;
        Amount amount;
        /// The one nearest to Read among its files.
        Verdict verdict = Verdict::Read;
    };

    /// The grid at a size that can be drawn.
    struct Binned {
        Bins rows;
        Bins columns;
        /// Row by row, the cell that stands for each bin: one that is read before one that is not,
        /// and then the largest. Null where there is no file. Valid while the grid is.
        std::vector<const Cell*> cells;
        int64_t largest = 0;

        const Cell* at(int row, int column) const { return cells[row * columns.count() + column]; }
    };

    /// `planned` is empty, or has an item for each file.
    explicit FileGrid(SnapshotPtr table, const std::vector<PlannedFile>& planned = {});

    const TableSnapshot& table() const { return *m_table; }
    int rowCount() const { return m_table->partitions.size(); }
    const Partition& partitionAt(int row) const { return m_table->partitions[m_partitions[row]]; }
    int columnCount() const { return m_columns; }
    bool columnsAreBuckets() const { return m_byBucket; }
    /// Only those that hold a file.
    const std::vector<Cell>& cells() const { return m_cells; }

    Binned binned(int maxRows, int maxColumns, Measure measure) const;
    TablePart part(const Cell& cell) const;

private:
    SnapshotPtr m_table;
    std::vector<int> m_partitions; ///< Of each row.
    bool m_byBucket = false;
    int m_columns = 0;
    std::vector<Cell> m_cells;
};

} // namespace bucketscope

#include "core/analysis/FileGrid.h"

#include <algorithm>

namespace bucketscope {

namespace {

/// Lower is nearer to being read.
int distance(Verdict verdict)
{
    if (verdict == Verdict::Read)
        return 0;
    return verdict == Verdict::OtherPartition ? 2 : 1;
}

bool hasBucketForEachFile(const TableSnapshot& table)
{
    const int count = table.definition->bucketCount;
    return count > 0 && std::ranges::all_of(table.files, [count](const DataFile& file) {
               return file.bucket && *file.bucket < count;
           });
}

} // namespace

FileGrid::FileGrid(SnapshotPtr table, const std::vector<PlannedFile>& planned)
    : m_table(std::move(table)), m_partitions(partitionsInOrder(*m_table)),
      m_byBucket(hasBucketForEachFile(*m_table)),
      m_columns(m_byBucket ? m_table->definition->bucketCount : 0)
{
    std::vector<int> rowOf(rowCount());
    for (int row = 0; row < rowCount(); ++row)
        rowOf[m_partitions[row]] = row;
    m_cells.reserve(m_table->files.size());
    std::vector<int> cellOfBucket(m_columns, -1); // The latest, which may be in an earlier row.
    int rowStart = 0;
    for (int index = 0; index < std::ssize(m_table->files); ++index) {
        const DataFile& file = m_table->files[index];
        const int next = static_cast<int>(m_cells.size());
        if (next > 0 && m_cells.back().row != rowOf[file.partition])
            rowStart = next;
        const int column = m_byBucket ? *file.bucket : next - rowStart;
        const Verdict verdict = planned.empty() ? Verdict::Read : planned[index].verdict;
        if (m_byBucket && cellOfBucket[column] < rowStart)
            cellOfBucket[column] = next;
        const int place = m_byBucket ? cellOfBucket[column] : next;
        if (place == next)
            m_cells.push_back({rowOf[file.partition], column, index, {}, verdict});
        Cell& cell = m_cells[place];
        cell.amount.add(file);
        cell.verdict = std::ranges::min(cell.verdict, verdict, {}, distance);
        m_columns = std::max(m_columns, column + 1);
    }
}

FileGrid::Binned FileGrid::binned(int maxRows, int maxColumns, Measure measure) const
{
    Binned grid{Bins::atMost(maxRows, rowCount()), Bins::atMost(maxColumns, m_columns)};
    grid.cells.resize(grid.rows.count() * grid.columns.count());
    const auto rank = [measure](const Cell& cell) {
        return std::pair(-distance(cell.verdict), cell.amount.of(measure));
    };
    for (const Cell& cell : m_cells) {
        const Cell*& shown = grid.cells[grid.rows.of(cell.row) * grid.columns.count() +
                                        grid.columns.of(cell.column)];
        if (!shown || rank(cell) > rank(*shown))
            shown = &cell;
        grid.largest = std::max(grid.largest, cell.amount.of(measure));
    }
    return grid;
}

TablePart FileGrid::part(const Cell& cell) const
{
    if (cell.amount.files == 1)
        return TablePart::ofFile(*m_table, m_table->files[cell.firstFile]);
    return {partitionAt(cell.row).path, cell.column};
}

} // namespace bucketscope

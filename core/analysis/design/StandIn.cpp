#include "core/analysis/design/StandIn.h"

#include "core/formats/FileReader.h"
#include "core/formats/ValueRange.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

namespace bucketscope {
namespace {

/// About what the writer's row groups come to on disk.
constexpr int64_t groupBytes = 4 << 20;

struct Source {
    std::shared_ptr<const TableDefinition> table;
    std::vector<DataFile> files;
    EvenSample sample;
    RowsByFile byFile;
    std::vector<SortColumn> sortColumns;
};

class StandInReader : public FileReader {
public:
    StandInReader(std::shared_ptr<const Source> source, size_t index)
        : m_source(std::move(source)), m_file(m_source->files[index])
    {
        // The range of a few sampled rows would be too narrow, and promise too much.
        constexpr int64_t fewestRows = 20;
        const EvenSample& sample = m_source->sample;
        const auto rows = m_source->byFile.of(index);
        const int64_t mostGroups = std::ssize(rows) / (sample.isWhole ? 1 : fewestRows);
        m_groups = std::min(1 + m_file.bytes / groupBytes, std::max<int64_t>(1, mostGroups));
        if (mostGroups > 0)
            m_rows = takeSorted(sample.rows, sample.schema, rows, m_source->sortColumns)
                         .ValueOr(nullptr);
    }

    std::vector<Block> blocks(int64_t /*textBlockBytes*/) const override
    {
        std::vector<Block> all;
        all.reserve(m_groups);
        for (int group = 0; group < m_groups; ++group)
            all.push_back({group, m_file.bytes / m_groups * group, m_file.bytes / m_groups,
                           *m_file.rows / m_groups});
        return all;
    }

    BatchStream read(const Block& /*block*/, const std::vector<int>& /*columns*/,
                     const Job& /*job*/) const override
    {
        return []() -> Result<Batch> { return fail("A predicted file has no rows to read"); };
    }

    Result<int64_t> countRows(const Job& /*job*/) const override { return *m_file.rows; }

    ColumnStatistics statistics(const Block& block, int column) const override
    {
        const auto index =
            findColumn(m_source->sample.schema, m_source->table->columns[column].name);
        if (!m_rows || !index)
            return {};
        const int64_t first = m_rows->num_rows() * block.index / m_groups;
        const int64_t end = m_rows->num_rows() * (block.index + 1) / m_groups;
        const ArrayPtr values = m_rows->column(*index)->Slice(first, end - first);
        const Result<ArrayPtr> extremes = extremesOf({values});
        if (!extremes.ok())
            return {};
        return {(*extremes)->GetScalar(0).ValueOr(nullptr),
                (*extremes)->GetScalar(1).ValueOr(nullptr), values->null_count()};
    }

private:
    std::shared_ptr<const Source> m_source;
    const DataFile& m_file;
    int64_t m_groups = 1;
    Batch m_rows; ///< Null when nothing can be said.
};

} // namespace

SnapshotPtr withStatistics(TableSnapshot table, const EvenSample& sample, RowsByFile sampleByFile,
                           std::vector<SortColumn> sortColumns)
{
    const auto source = std::make_shared<const Source>(Source{
        table.definition, table.files, sample, std::move(sampleByFile), std::move(sortColumns)});
    table.standIn = [source](size_t file) { return std::make_shared<StandInReader>(source, file); };
    return std::make_shared<const TableSnapshot>(std::move(table));
}

} // namespace bucketscope

#include "core/formats/columnar/ParquetGroup.h"

#include "core/base/Columns.h"
#include "core/formats/columnar/BoundedPool.h"
#include "core/formats/columnar/FlatColumn.h"
#include "core/formats/columnar/ParquetTimestamps.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/util/bit_run_reader.h>
#include <parquet/arrow/reader.h>
#include <parquet/column_reader.h>

#include <algorithm>
#include <map>

namespace bucketscope {
namespace {

/// A page's rows as Arrow and Spark write them, and few enough to stay in the CPU's cache.
constexpr int64_t pageRows = 20'000;

/// From the first true value of a mask to its last.
std::pair<int64_t, int64_t> spanOfTrue(const arrow::BooleanArray& mask)
{
    using namespace arrow::internal;
    const uint8_t* bits = mask.values()->data();
    const int64_t first = SetBitRunReader(bits, mask.offset(), mask.length()).NextRun().position;
    const SetBitRun last = ReverseSetBitRunReader(bits, mask.offset(), mask.length()).NextRun();
    return {first, last.position + last.length - first};
}

class GroupStream {
public:
    GroupStream(std::shared_ptr<const ParquetFile> file, int group, const Sieve& sieve,
                const std::vector<int>& others, Job job)
        : m_file(std::move(file)), m_index(group), m_group(m_file->footer->RowGroup(group)),
          m_tested(m_file->source.table->columns, m_file->positions, sieve.tested),
          m_others(m_file->source.table->columns, m_file->positions, others),
          m_passes(sieve.passes), m_job(std::move(job))
    {
    }

    Status open()
    {
        std::vector<int> columns = m_tested.fileColumns();
        columns.insert(columns.end(), m_others.fileColumns().begin(), m_others.fileColumns().end());
        std::ranges::sort(columns);
        if (columns.empty())
            return Status::OK();
        // A large row group is read piecemeal, in batches of bounded size.
        const int64_t parts = std::max<int64_t>(m_group->total_byte_size() >> 25, 0) + 1;
        m_batchRows = std::clamp<int64_t>(m_group->num_rows() / parts, 1, pageRows);
        parquet::ReaderProperties reading;
        reading.set_page_checksum_verification(true);
        if (parts > 1) {
            reading.enable_buffered_stream();
            reading.set_buffer_size(256 << 10);
        }
        ARROW_ASSIGN_OR_RAISE(const auto input,
                              m_file->source.storage->openRead(m_file->source.path));
        auto reader = parquet::ParquetFileReader::Open(input, reading, m_file->footer);
        m_chunks = reader->RowGroup(m_index);
        std::vector<int> leavesForArrow;
        for (const int column : columns) {
            const std::vector<int> leaves = m_file->leavesOf(column);
            if (auto flat = flatColumn(leaves.at(0))) {
                m_flat[column] = std::move(flat);
            } else {
                m_convertedColumns.push_back(column);
                leavesForArrow.insert(leavesForArrow.end(), leaves.begin(), leaves.end());
            }
        }
        if (!leavesForArrow.empty())
            return openConverter(std::move(reader), leavesForArrow);
        m_reader = std::move(reader);
        return Status::OK();
    }

    Result<Batch> next()
    {
        while (true) {
            ARROW_RETURN_NOT_OK(m_job.check());
            ARROW_RETURN_NOT_OK(advance());
            if (m_rows == 0)
                return Batch();
            if (!m_passes)
                return read(m_others, 0, m_rows);
            ARROW_ASSIGN_OR_RAISE(const Batch tested, read(m_tested, 0, m_rows));
            ARROW_ASSIGN_OR_RAISE(const ArrayPtr mask, m_passes(tested));
            const auto& passing = static_cast<const arrow::BooleanArray&>(*mask);
            if (passing.true_count() == 0)
                continue;
            const auto [first, rows] = spanOfTrue(passing);
            ARROW_ASSIGN_OR_RAISE(const Batch others, read(m_others, first, rows));
            return filterRows(sideBySide(tested->Slice(first, rows), others),
                              mask->Slice(first, rows));
        }
    }

private:
    void countAsRead(int leaf) const
    {
        m_job.tally->bytesRead += m_group->ColumnChunk(leaf)->total_compressed_size();
    }

    std::unique_ptr<FlatColumn> flatColumn(int leaf) const
    {
        return FlatColumn::of(*m_file->footer->schema()->Column(leaf), [this, leaf] {
            countAsRead(leaf);
            return m_chunks->GetColumnPageReader(leaf);
        });
    }

    /// Arrow's own reader takes the nested columns, and the types that need converting.
    Status openConverter(std::unique_ptr<parquet::ParquetFileReader> reader,
                         const std::vector<int>& leaves)
    {
        const parquet::FileMetaData& footer = *m_file->footer;
        for (const int leaf : leaves) {
            countAsRead(leaf);
            if (footer.schema()->Column(leaf)->physical_type() != parquet::Type::INT96)
                continue;
            m_zone = int96::writerZone(footer);
            if (int96::mayHaveFineDigits(footer))
                m_job.tally->cutTimestamps += int96::countFine(*m_chunks->Column(leaf));
        }
        parquet::ArrowReaderProperties converting = arrowProperties();
        converting.set_batch_size(m_batchRows);
        ARROW_ASSIGN_OR_RAISE(m_converter, parquet::arrow::FileReader::Make(
                                               boundedPool(), std::move(reader), converting));
        return m_converter->GetRecordBatchReader({m_index}, leaves).Value(&m_converted);
    }

    Status advance()
    {
        m_firstRow += m_rows;
        const int64_t left = m_group->num_rows() - m_firstRow;
        m_rows = std::min(m_batchRows, left);
        if (!m_converted)
            return Status::OK();
        ARROW_ASSIGN_OR_RAISE(m_batch, m_converted->Next());
        m_rows = m_batch ? m_batch->num_rows() : 0;
        if (m_rows > left || (m_rows == 0 && left > 0))
            return fail("A row group does not have the rows that it states: the file is damaged");
        return m_batch ? m_batch->Validate() : Status::OK();
    }

    /// Some rows of the current batch.
    Result<Batch> read(const ColumnChoice& choice, int64_t first, int64_t rows) const
    {
        std::vector<ArrayPtr> arrays;
        for (const int column : choice.fileColumns()) {
            ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), readColumn(column, first, rows));
        }
        return choice.arrange(arrays, rows, *m_job.tally);
    }

    Result<ArrayPtr> readColumn(int column, int64_t first, int64_t rows) const
    {
        if (const auto flat = m_flat.find(column); flat != m_flat.end())
            return flat->second->read(m_firstRow + first, rows);
        const auto at = std::ranges::lower_bound(m_convertedColumns, column);
        ArrayPtr values = m_batch->columns()[at - m_convertedColumns.begin()];
        if (m_zone) {
            ARROW_ASSIGN_OR_RAISE(values, int96::onWallClock(values, *m_zone));
        }
        return rows == m_rows ? values : values->Slice(first, rows);
    }

    std::shared_ptr<const ParquetFile> m_file;
    int m_index;
    std::unique_ptr<parquet::RowGroupMetaData> m_group;
    ColumnChoice m_tested;
    ColumnChoice m_others;
    decltype(Sieve::passes) m_passes;
    Job m_job;
    // One of these two owns the open file.
    std::unique_ptr<parquet::ParquetFileReader> m_reader;
    std::unique_ptr<parquet::arrow::FileReader> m_converter;
    std::shared_ptr<parquet::RowGroupReader> m_chunks;
    std::map<int, std::unique_ptr<FlatColumn>> m_flat; ///< By the file's column.
    std::vector<int> m_convertedColumns;
    std::unique_ptr<arrow::RecordBatchReader> m_converted;
    std::optional<std::string> m_zone;
    Batch m_batch;
    int64_t m_batchRows = batchRows;
    int64_t m_firstRow = 0;
    int64_t m_rows = 0;
};

} // namespace

std::vector<int> ParquetFile::leavesOf(int fileColumn) const
{
    std::vector<int> leaves;
    const auto [first, last] = std::ranges::equal_range(rootOfLeaf, fileColumn);
    for (auto leaf = first; leaf != last; ++leaf)
        leaves.push_back(static_cast<int>(leaf - rootOfLeaf.begin()));
    return leaves;
}

parquet::ArrowReaderProperties arrowProperties()
{
    parquet::ArrowReaderProperties properties;
    properties.set_pre_buffer(false);
    properties.set_arrow_extensions_enabled(true); // Or a UUID would be mere bytes.
    // Nanoseconds would end in the year 2262.
    properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    return properties;
}

Result<BatchStream> readRowGroup(std::shared_ptr<const ParquetFile> file, int group,
                                 const Sieve& sieve, const std::vector<int>& others, const Job& job)
{
    const auto stream = std::make_shared<GroupStream>(std::move(file), group, sieve, others, job);
    ARROW_RETURN_NOT_OK(stream->open());
    return BatchStream([stream] { return stream->next(); });
}

} // namespace bucketscope

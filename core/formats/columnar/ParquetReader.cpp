#include "core/formats/FormatOptions.h"
#include "core/formats/Formats.h"
#include "core/formats/columnar/Conform.h"
#include "core/formats/columnar/ParquetTimestamps.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/statistics.h>

#include <algorithm>

namespace bucketscope {
namespace {

using Footer = std::shared_ptr<parquet::FileMetaData>;

Result<Footer> readFooter(const SourceFile& file)
{
    ARROW_ASSIGN_OR_RAISE(const auto input, file.storage->openRead(file.path));
    return parquet::ReadMetaData(input);
}

parquet::ArrowReaderProperties arrowProperties()
{
    parquet::ArrowReaderProperties properties;
    properties.set_pre_buffer(false);
    properties.set_arrow_extensions_enabled(false);
    // Nanoseconds would end in the year 2262.
    properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    return properties;
}

Result<ScalarPtr> asType(const arrow::Scalar& value, const Type& type)
{
    Tally unused;
    ARROW_ASSIGN_OR_RAISE(ArrayPtr values, arrow::MakeArrayFromScalar(value, 1));
    ARROW_ASSIGN_OR_RAISE(values, conform(values, type, unused));
    return values->GetScalar(0);
}

/// The batches of one row group.
struct GroupStream {
    ColumnChoice choice;
    std::shared_ptr<Tally> tally;
    int64_t rowsLeft = 0;
    std::optional<std::string> zone;
    std::unique_ptr<parquet::arrow::FileReader> file;
    std::unique_ptr<arrow::RecordBatchReader> batches;

    Result<Batch> next()
    {
        ARROW_ASSIGN_OR_RAISE(Batch batch, batches->Next());
        if (!batch && rowsLeft != 0)
            return fail("A row group does not have the rows that it states: the file is damaged");
        if (!batch)
            return batch;
        rowsLeft -= batch->num_rows();
        ARROW_RETURN_NOT_OK(batch->Validate());
        std::vector<ArrayPtr> columns = batch->columns();
        for (size_t i = 0; zone && i < columns.size(); ++i) {
            ARROW_ASSIGN_OR_RAISE(columns[i], int96::onWallClock(columns[i], *zone));
        }
        return choice.arrange(columns, batch->num_rows(), *tally);
    }
};

class ParquetReader : public FileReader, public std::enable_shared_from_this<ParquetReader> {
public:
    ParquetReader(SourceFile file, Footer footer, std::vector<int> positions)
        : m_file(std::move(file)), m_footer(std::move(footer)), m_positions(std::move(positions))
    {
        const parquet::SchemaDescriptor& schema = *m_footer->schema();
        for (int leaf = 0; leaf < schema.num_columns(); ++leaf)
            m_rootOfLeaf.push_back(schema.group_node()->FieldIndex(*schema.GetColumnRoot(leaf)));
        int64_t offset = 4;
        for (int i = 0; i < m_footer->num_row_groups(); ++i) {
            const auto group = m_footer->RowGroup(i);
            int64_t bytes = group->total_compressed_size();
            const bool isStated = bytes > 0;
            for (int leaf = 0; !isStated && leaf < group->num_columns(); ++leaf)
                bytes += group->ColumnChunk(leaf)->total_compressed_size();
            if (group->num_rows() > 0)
                m_blocks.push_back({i, offset, bytes, group->num_rows()});
            offset += bytes;
        }
    }

    std::vector<Block> blocks(int64_t /*textBlockBytes*/) const override { return m_blocks; }

    Result<int64_t> countRows(const Job& /*job*/) const override
    {
        int64_t rows = 0;
        for (const Block& block : m_blocks)
            rows += *block.rows;
        return rows;
    }

    BatchStream read(const Block& block, const std::vector<int>& columns,
                     const Job& job) const override
    {
        return deferred([self = shared_from_this(), group = block.index, columns, job] {
            return self->openGroup(group, {self->m_file.table->columns, self->m_positions, columns},
                                   job.tally);
        });
    }

    ColumnStatistics statistics(const Block& block, int column) const override
    {
        const Type& type = m_file.table->columns[column].type;
        const int position = m_positions[column];
        const auto group = m_footer->RowGroup(block.index);
        if (position < 0)
            return {.nulls = group->num_rows()};
        if (type.isNested() || !m_footer->schema()->group_node()->field(position)->is_primitive())
            return {};
        const auto stored = group->ColumnChunk(leavesOf({position}).at(0))->statistics();
        if (!stored)
            return {};
        ColumnStatistics result;
        if (stored->HasNullCount())
            result.nulls = stored->null_count();
        // Padding changes the order of a CHAR.
        if (!stored->HasMinMax() || type.is(TypeKind::Char) ||
            !parquet::arrow::StatisticsAsScalars(*stored, &result.min, &result.max).ok())
            return {.nulls = result.nulls};
        result.min = asType(*result.min, type).ValueOr(nullptr);
        // NaN, the greatest of all in Hive's order, is left out of the statistics.
        result.max = type.isFloating() ? nullptr : asType(*result.max, type).ValueOr(nullptr);
        return result;
    }

private:
    std::vector<int> leavesOf(const std::vector<int>& fileColumns) const
    {
        std::vector<int> leaves;
        for (const int column : fileColumns) {
            const auto [first, last] = std::ranges::equal_range(m_rootOfLeaf, column);
            for (auto leaf = first; leaf != last; ++leaf)
                leaves.push_back(static_cast<int>(leaf - m_rootOfLeaf.begin()));
        }
        return leaves;
    }

    /// A large row group is read piecemeal, in batches of bounded size.
    Result<std::unique_ptr<parquet::arrow::FileReader>>
    openFile(const parquet::RowGroupMetaData& group) const
    {
        const int64_t parts = std::max<int64_t>(group.total_byte_size() >> 25, 0) + 1;
        parquet::ReaderProperties reading;
        reading.set_page_checksum_verification(true);
        if (parts > 1) {
            reading.enable_buffered_stream();
            reading.set_buffer_size(256 << 10);
        }
        parquet::ArrowReaderProperties converting = arrowProperties();
        converting.set_batch_size(std::clamp<int64_t>(group.num_rows() / parts, 1, batchRows));
        ARROW_ASSIGN_OR_RAISE(const auto input, m_file.storage->openRead(m_file.path));
        return parquet::arrow::FileReader::Make(
            arrow::default_memory_pool(),
            parquet::ParquetFileReader::Open(input, reading, m_footer), converting);
    }

    Result<BatchStream> openGroup(int index, const ColumnChoice& choice,
                                  const std::shared_ptr<Tally>& tally) const
    {
        const auto group = m_footer->RowGroup(index);
        if (choice.fileColumns().empty())
            return choice.nullRows(group->num_rows());
        const auto stream = std::make_shared<GroupStream>(choice, tally, group->num_rows());
        ARROW_ASSIGN_OR_RAISE(stream->file, openFile(*group));
        const std::vector<int> leaves = leavesOf(choice.fileColumns());
        for (const int leaf : leaves) {
            tally->bytesRead += group->ColumnChunk(leaf)->total_compressed_size();
            if (m_footer->schema()->Column(leaf)->physical_type() != parquet::Type::INT96)
                continue;
            stream->zone = int96::writerZone(*m_footer);
            if (int96::mayHaveFineDigits(*m_footer))
                tally->cutTimestamps += int96::countFine(
                    *stream->file->parquet_reader()->RowGroup(index)->Column(leaf));
        }
        ARROW_ASSIGN_OR_RAISE(stream->batches, stream->file->GetRecordBatchReader({index}, leaves));
        return BatchStream([stream] { return stream->next(); });
    }

    SourceFile m_file;
    Footer m_footer;
    std::vector<int> m_positions;
    std::vector<int> m_rootOfLeaf; ///< Parquet numbers the leaves of nested columns.
    std::vector<Block> m_blocks;
};

} // namespace

Result<ReaderPtr> openParquetReader(SourceFile file)
{
    ARROW_ASSIGN_OR_RAISE(Footer footer, readFooter(file));
    const parquet::schema::GroupNode& root = *footer->schema()->group_node();
    std::vector<std::string> names(root.field_count());
    for (int i = 0; i < root.field_count(); ++i)
        names[i] = root.field(i)->name();
    const Schema& columns = file.table->columns;
    ARROW_ASSIGN_OR_RAISE(const bool byPosition,
                          flagOf(*file.table, "parquet.column.index.access"));
    ARROW_ASSIGN_OR_RAISE(std::vector<int> positions,
                          byPosition ? matchPositions(columns.size(), names.size())
                                     : matchNames(columnNames(columns), names));
    return std::make_shared<ParquetReader>(std::move(file), std::move(footer),
                                           std::move(positions));
}

Result<Schema> parquetColumns(const SourceFile& file)
{
    ARROW_ASSIGN_OR_RAISE(const Footer footer, readFooter(file));
    std::shared_ptr<arrow::Schema> schema;
    ARROW_RETURN_NOT_OK(parquet::arrow::FromParquetSchema(footer->schema(), arrowProperties(),
                                                          footer->key_value_metadata(), &schema));
    Schema columns;
    for (const auto& field : schema->fields()) {
        ARROW_ASSIGN_OR_RAISE(Type type,
                              about("Column " + field->name(), hiveTypeOf(*field->type())));
        columns.push_back({field->name(), std::move(type)});
    }
    return columns;
}

} // namespace bucketscope

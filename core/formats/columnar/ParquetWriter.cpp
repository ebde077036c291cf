#include "core/formats/FormatOptions.h"
#include "core/formats/Formats.h"
#include "core/formats/TextColumn.h"
#include "core/formats/columnar/Packed.h"
#include "core/formats/columnar/ParquetTimestamps.h"

#include <arrow/chunked_array.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/writer.h>

#include <algorithm>
#include <cmath>

namespace bucketscope {
namespace {

using Chunks = std::shared_ptr<arrow::ChunkedArray>;

arrow::Compression::type codecOf(Compression compression)
{
    constexpr std::array codecs = {arrow::Compression::UNCOMPRESSED, arrow::Compression::SNAPPY,
                                   arrow::Compression::GZIP, arrow::Compression::ZSTD};
    return codecs[static_cast<size_t>(compression)];
}

/// A dictionary costs a hash of every value, which pays only where each comes about three times,
/// and the dictionary fits the CPU's cache.
Result<bool> hasFewValues(const Chunks& values, const Type& type)
{
    constexpr double mostValues = 16'384;
    if (type.isNested() || type.is(TypeKind::Boolean))
        return false;
    const Chunks sample = values->Slice(0, 4096);
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr distinct, arrow::compute::Unique(sample));
    const double few = std::clamp(static_cast<double>(values->length() - values->null_count()) / 3,
                                  1.0, mostValues);
    const auto draws = static_cast<double>(sample->length() - sample->null_count());
    // So many different values are expected in the sample, if there are just that few in all.
    return static_cast<double>(distinct->length()) <= few * -std::expm1(-draws / few);
}

/// Delta's timestamps are instants, and its readers expect the file to say so.
arrow::FieldVector inUtc(arrow::FieldVector fields)
{
    for (auto& field : fields) {
        const arrow::FieldVector children = inUtc(field->type()->fields());
        if (field->type()->id() == arrow::Type::TIMESTAMP)
            field = field->WithType(arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"));
        else if (field->type()->id() == arrow::Type::STRUCT)
            field = field->WithType(arrow::struct_(children));
        else if (field->type()->id() == arrow::Type::LIST)
            field = field->WithType(arrow::list(children[0]));
        else if (field->type()->id() == arrow::Type::MAP)
            field = field->WithType(std::make_shared<arrow::MapType>(children[0]));
    }
    return fields;
}

/// In a setting, or as Spark and Delta do in the names of their files.
bool namesCompression(const TableDefinition& table)
{
    return table.delta || table.hash == HashScheme::Spark || optionOf(table, "compression") ||
           table.property("parquet.compression");
}

class ParquetWriter : public FileWriter {
public:
    ParquetWriter(OutputPtr output, const TableDefinition& table, Compression compression)
        : m_output(std::move(output)), m_columns(table.columns), m_compression(compression),
          m_keepsPadding(table.hash == HashScheme::Spark), m_isDelta(table.delta),
          m_choosesCompression(!namesCompression(table))
    {
    }

    Status write(const std::vector<Batch>& batches) override
    {
        std::vector<Chunks> columns;
        for (int i = 0; i < std::ssize(m_columns); ++i) {
            ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), chunksOf(batches, i));
        }
        if (!m_writer)
            ARROW_RETURN_NOT_OK(begin(columns));
        ARROW_RETURN_NOT_OK(m_writer->NewRowGroup());
        for (const Chunks& column : columns)
            ARROW_RETURN_NOT_OK(m_writer->WriteColumnChunk(column));
        return Status::OK();
    }

    Status close() override
    {
        if (!m_writer)
            ARROW_RETURN_NOT_OK(begin({}));
        ARROW_RETURN_NOT_OK(m_writer->Close());
        return m_output->Close();
    }

private:
    Result<Chunks> chunksOf(const std::vector<Batch>& batches, int column) const
    {
        std::vector<ArrayPtr> chunks;
        for (const Batch& batch : batches) {
            ARROW_ASSIGN_OR_RAISE(chunks.emplace_back(), packed(batch->column(column)));
            // Hive stores a CHAR without its padding, and Spark with it.
            if (m_columns[column].type.is(TypeKind::Char) && !m_keepsPadding) {
                ARROW_ASSIGN_OR_RAISE(
                    chunks.back(), mapTexts(chunks.back(), [](std::string_view text) {
                        return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
                    }));
            }
        }
        return std::make_shared<arrow::ChunkedArray>(std::move(chunks));
    }

    /// The first rows, if there are any, decide which columns get a dictionary.
    Status begin(const std::vector<Chunks>& columns)
    {
        parquet::WriterProperties::Builder file;
        file.version(parquet::ParquetVersion::PARQUET_1_0)
            ->compression(codecOf(m_compression))
            ->disable_dictionary()
            ->enable_page_checksum()
            ->data_pagesize(256 << 10)
            ->write_batch_size(4096)
            ->disable_write_page_index()
            ->set_size_statistics_level(parquet::SizeStatisticsLevel::None);
        for (size_t i = 0; i < columns.size(); ++i) {
            ARROW_ASSIGN_OR_RAISE(const bool few, hasFewValues(columns[i], m_columns[i].type));
            if (few)
                file.enable_dictionary(m_columns[i].name);
            // Snappy saves under half of such numbers, and would take most of a scan's time.
            const Type& type = m_columns[i].type;
            if (m_choosesCompression && !few && (type.isInteger() || type.isFloating()))
                file.compression(m_columns[i].name, arrow::Compression::UNCOMPRESSED);
        }
        // Hive 2 reads no other timestamp than INT96, which delta-rs reads only up to the year
        // 2262.
        parquet::ArrowWriterProperties::Builder conversion;
        if (!m_isDelta)
            conversion.enable_deprecated_int96_timestamps();
        const auto schema = toArrow(m_columns);
        ARROW_ASSIGN_OR_RAISE(m_writer,
                              parquet::arrow::FileWriter::Open(
                                  m_isDelta ? arrow::Schema(inUtc(schema->fields())) : *schema,
                                  arrow::default_memory_pool(), m_output, file.build(),
                                  conversion.build()));
        return m_writer->AddKeyValueMetadata(
            arrow::key_value_metadata({int96::wholeMicrosecondsKey}, {"true"}));
    }

    OutputPtr m_output;
    Schema m_columns;
    Compression m_compression;
    bool m_keepsPadding;
    bool m_isDelta;
    bool m_choosesCompression;
    std::unique_ptr<parquet::arrow::FileWriter> m_writer;
};

} // namespace

Result<WriterPtr> openParquetWriter(OutputPtr output, const TableDefinition& table)
{
    ARROW_ASSIGN_OR_RAISE(const Compression compression, compressionOf(table));
    return std::make_unique<ParquetWriter>(std::move(output), table, compression);
}

} // namespace bucketscope

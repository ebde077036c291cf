#include "core/base/Text.h"
#include "core/formats/Formats.h"
#include "core/formats/TextColumn.h"
#include "core/formats/text/Encoder.h"
#include "core/formats/text/Lines.h"

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

/// So that the fields of a slice are still in the CPU's cache when they are joined.
constexpr int64_t sliceRows = 4096;
constexpr int64_t flushBytes = 256 << 10;

class TextWriter : public FileWriter {
public:
    TextWriter(OutputPtr output, Schema columns, Dialect dialect)
        : m_output(std::move(output)), m_columns(std::move(columns)), m_dialect(std::move(dialect))
    {
    }

    Status write(const std::vector<Batch>& batches) override
    {
        arrow::BufferBuilder text;
        if (!m_begun)
            ARROW_RETURN_NOT_OK(text.Append(header()));
        for (const Batch& batch : batches) {
            for (int64_t row = 0; row < batch->num_rows(); row += sliceRows) {
                if (text.length() >= flushBytes)
                    ARROW_RETURN_NOT_OK(flush(text));
                ARROW_RETURN_NOT_OK(appendLines(*batch->Slice(row, sliceRows), text));
            }
        }
        return flush(text);
    }

    Status close() override
    {
        if (m_begun && m_dialect.footerLines > 0)
            ARROW_RETURN_NOT_OK(m_output->Write(std::string(m_dialect.footerLines, '\n')));
        return m_output->Close();
    }

private:
    /// Lines for readers to skip in place of rows: the column names, then blank ones.
    std::string header() const
    {
        if (m_dialect.headerLines == 0)
            return "";
        std::string names = joined(columnNames(m_columns), m_dialect.separators.substr(0, 1));
        std::ranges::replace_if(names, [](char c) { return c == '\r' || c == '\n'; }, ' ');
        return names + std::string(m_dialect.headerLines, '\n');
    }

    Status flush(arrow::BufferBuilder& text)
    {
        const std::string_view bytes(text.data_as<char>(), text.length());
        // Readers drop one byte order mark, which must not be a value's own.
        if (!std::exchange(m_begun, true) && bytes.starts_with(byteOrderMark))
            ARROW_RETURN_NOT_OK(m_output->Write(byteOrderMark));
        text.Rewind(0);
        return m_output->Write(bytes);
    }

    Status appendLines(const arrow::RecordBatch& batch, arrow::BufferBuilder& text) const
    {
        std::vector<ArrayPtr> fields;
        int64_t room = 0;
        for (int i = 0; i < batch.num_columns(); ++i) {
            const bool isLast = i + 1 == batch.num_columns();
            ARROW_ASSIGN_OR_RAISE(
                fields.emplace_back(),
                about("Column " + m_columns[i].name,
                      encodeFields(batch.column(i), m_columns[i].type, m_dialect, isLast)));
            room += asTexts(fields[i]).total_values_length() + batch.num_rows() +
                    fields[i]->null_count() * std::ssize(m_dialect.nullMarker);
        }
        ARROW_RETURN_NOT_OK(text.Reserve(room));
        for (int64_t row = 0; row < batch.num_rows(); ++row) {
            char* start = text.mutable_data_as<char>() + text.length();
            char* end = joinFields(fields, row, start);
            if (m_dialect.format != FileFormat::Text) {
                ARROW_ASSIGN_OR_RAISE(end, endCsvLine(fields, row, start, end));
            }
            if (end - start > maxLineBytes)
                return lineTooLong();
            *end = '\n';
            text.UnsafeAdvance(end + 1 - start);
        }
        return Status::OK();
    }

    char* joinFields(const std::vector<ArrayPtr>& fields, int64_t row, char* out) const
    {
        const char delimiter = m_dialect.delimiter();
        for (const ArrayPtr& column : fields) {
            const arrow::BinaryArray& texts = asTexts(column);
            const bool isNull = texts.null_bitmap_data() != nullptr && texts.IsNull(row);
            out = copyText(out, isNull ? m_dialect.nullMarker : texts.GetView(row));
            *out++ = delimiter;
        }
        return out - 1;
    }

    /// OpenCSV has NULL only for fields that a line lacks, and Spark passes over a blank line.
    Result<char*> endCsvLine(const std::vector<ArrayPtr>& fields, int64_t row, char* start,
                             char* end) const
    {
        if (m_dialect.format == FileFormat::Csv) {
            if (std::string_view(start, end).find_first_not_of(' ') != std::string_view::npos)
                return end;
            return fail("Column {}: a row of only NULL would be a blank line, which readers skip. "
                        "Set the nullValue option, or store the table as Parquet",
                        m_columns.front().name);
        }
        const auto isNull = [row](const ArrayPtr& column) { return column->IsNull(row); };
        const auto firstNull = std::ranges::find_if(fields, isNull);
        if (!std::all_of(firstNull, fields.end(), isNull))
            return fail("Column {}: OpenCSVSerde would read a NULL back as an empty string. Write "
                        "coalesce({}, ''), or store the table as Parquet",
                        m_columns[firstNull - fields.begin()].name,
                        m_columns[firstNull - fields.begin()].name);
        return firstNull == fields.begin() ? start : end - (fields.end() - firstNull);
    }

    OutputPtr m_output;
    Schema m_columns;
    Dialect m_dialect;
    bool m_begun = false;
};

} // namespace

Result<WriterPtr> openTextWriter(OutputPtr output, const TableDefinition& table)
{
    ARROW_ASSIGN_OR_RAISE(Dialect dialect, dialectOf(table));
    return std::make_unique<TextWriter>(std::move(output), table.columns, std::move(dialect));
}

} // namespace bucketscope

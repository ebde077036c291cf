#include "core/formats/text/LineFormat.h"

#include "core/formats/JoinLines.h"
#include "core/formats/TextColumn.h"
#include "core/formats/text/Encoder.h"
#include "core/formats/text/Lines.h"

#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

Status refuseBlankLines(const ArrayPtr& lines, const Column& first)
{
    for (int64_t row = 0; row < lines->length(); ++row) {
        if (asTexts(lines).GetView(row).find_first_not_of(" \n") == std::string_view::npos)
            return fail("Column {}: a row of only NULL would be a blank line, which readers skip. "
                        "Set the nullValue option, or store the table as Parquet",
                        first.name);
    }
    return Status::OK();
}

/// OpenCSV has NULL only for the fields that a line lacks.
Result<ArrayPtr> withoutNullFields(const ArrayPtr& lines, const std::vector<ArrayPtr>& fields,
                                   const Schema& columns)
{
    const arrow::BinaryArray& whole = asTexts(lines);
    return buildTexts(whole, whole.total_values_length(), [&](int64_t row, auto& bytes) {
        const auto isNull = [row](const ArrayPtr& column) { return column->IsNull(row); };
        const auto firstNull = std::ranges::find_if(fields, isNull);
        if (!std::all_of(firstNull, fields.end(), isNull))
            return fail("Column {0}: OpenCSVSerde would read a NULL back as an empty string. Write "
                        "coalesce({0}, ''), or store the table as Parquet",
                        columns[firstNull - fields.begin()].name);
        const std::string_view line = whole.GetView(row);
        const size_t kept =
            firstNull == fields.begin() ? 0 : line.size() - 1 - (fields.end() - firstNull);
        ARROW_RETURN_NOT_OK(bytes.Append(line.substr(0, kept)));
        return bytes.Append("\n");
    });
}

} // namespace

Result<LineFormat> LineFormat::of(const TableDefinition& table)
{
    ARROW_ASSIGN_OR_RAISE(Dialect dialect, dialectOf(table));
    return LineFormat{table.columns, std::move(dialect)};
}

Result<ArrayPtr> LineFormat::encode(const Batch& rows) const
{
    std::vector<ArrayPtr> fields;
    for (int i = 0; i < std::ssize(columns); ++i) {
        const bool isLast = i + 1 == std::ssize(columns);
        ARROW_ASSIGN_OR_RAISE(
            fields.emplace_back(),
            about("Column " + columns[i].name,
                  encodeFields(rows->column(i), columns[i].type, dialect, isLast)));
    }
    const auto shape =
        LineShape::separated(fields.size(), dialect.delimiter(), dialect.nullMarker, "\n");
    ARROW_ASSIGN_OR_RAISE(ArrayPtr lines, joinLines(fields, rows->num_rows(), shape));
    const arrow::BinaryArray& texts = asTexts(lines);
    for (int64_t row = 0; texts.total_values_length() > maxLineBytes && row < texts.length();
         ++row) {
        if (texts.value_length(row) > maxLineBytes + 1)
            return lineTooLong();
    }
    if (dialect.format == FileFormat::OpenCsv)
        return withoutNullFields(lines, fields, columns);
    if (dialect.format == FileFormat::Csv)
        ARROW_RETURN_NOT_OK(refuseBlankLines(lines, columns.front()));
    return lines;
}

} // namespace bucketscope

#include "core/transfer/Export.h"

#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/transfer/Encoders.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include <filesystem>

namespace bucketscope {
namespace {

using namespace transfer;

/// Text as a batch with a row for each byte, so that inOrder() can carry it and bound its size.
Batch packed(std::string text)
{
    const int64_t bytes = std::ssize(text);
    auto buffer = arrow::Buffer::FromString(std::move(text));
    return makeBatch({std::make_shared<arrow::UInt8Array>(bytes, std::move(buffer))}, bytes);
}

std::string_view unpacked(const Batch& batch)
{
    return std::string_view(*batch->column_data(0)->buffers[1]);
}

Result<ExportSummary> writeEncoded(Encoded head, Pieces rows, const Encoder& encode,
                                   const TextSink& sink, const Job& job)
{
    std::atomic<int64_t> count = 0;
    std::atomic<int64_t> neutralized = head.neutralized;
    for (BatchStream& piece : rows) {
        piece = mapped(std::move(piece), [&](const Batch& batch) -> Result<Batch> {
            ARROW_ASSIGN_OR_RAISE(Encoded lines, encode(batch));
            count += batch->num_rows();
            neutralized += lines.neutralized;
            return packed(std::move(lines.text));
        });
    }
    // The head waits for the first rows, so that a query that fails at once prints nothing.
    ARROW_RETURN_NOT_OK(forEachBatch(inOrder(std::move(rows), job), [&](const Batch& text) {
        if (!head.text.empty())
            ARROW_RETURN_NOT_OK(sink(std::exchange(head.text, {})));
        return sink(unpacked(text));
    }));
    ARROW_RETURN_NOT_OK(sink(head.text));
    return ExportSummary{.rows = count, .neutralized = neutralized};
}

Result<ExportSummary> writeAs(ResultFormat format, const Schema& schema, Pieces rows,
                              const ExportOptions& options, const TextSink& sink, const Job& job)
{
    switch (format) {
    case ResultFormat::Tsv:
        return writeEncoded({}, std::move(rows), tsvEncoder(schema), sink, job);
    case ResultFormat::Jsonl:
        return writeEncoded({}, std::move(rows), jsonlEncoder(schema), sink, job);
    case ResultFormat::Csv:
        if (std::string_view(",;\t|").find(options.separator) == std::string_view::npos)
            return fail("The separator must be a comma, a semicolon, a tab or a bar");
        if (options.exact && options.decimalMark != '.')
            return fail("Exact values are written with a decimal point. Choose them or decimal "
                        "commas, not both.");
        return writeEncoded(csvHead(schema, options), std::move(rows), csvEncoder(schema, options),
                            sink, job);
    case ResultFormat::Clipboard:
        return writeEncoded(clipboardHead(schema, options), std::move(rows),
                            clipboardEncoder(schema, options), sink, job);
    case ResultFormat::Table:
    case ResultFormat::Parquet:
        break;
    }
    const auto write = format == ResultFormat::Table ? writeAligned : writeParquet;
    ARROW_ASSIGN_OR_RAISE(const int64_t count, write(schema, inOrder(std::move(rows), job), sink));
    return ExportSummary{.rows = count};
}

Result<ExportSummary> writeAll(const ResultSet& result, ResultFormat format,
                               const ExportOptions& options, const TextSink& sink, const Job& job)
{
    ARROW_RETURN_NOT_OK(refuseCutTimestamps(result.cutTimestamps()));
    job.progress->begin("Exporting", result.rowCount());
    Pieces rows = result.pieces();
    for (BatchStream& piece : rows) {
        piece = mapped(std::move(piece), [&job](const Batch& batch) {
            job.progress->advance(batch->num_rows());
            return batch;
        });
    }
    ARROW_ASSIGN_OR_RAISE(const ExportSummary summary, writeResult(result.schema(), std::move(rows),
                                                                   format, options, sink, job));
    ARROW_RETURN_NOT_OK(job.check());
    return summary;
}

} // namespace

Result<ExportSummary> writeResult(const Schema& schema, Pieces rows, ResultFormat format,
                                  const ExportOptions& options, const TextSink& sink,
                                  const Job& job)
{
    int64_t bytes = 0;
    const TextSink counting = [&](std::string_view text) {
        bytes += std::ssize(text);
        return sink(text);
    };
    ARROW_ASSIGN_OR_RAISE(ExportSummary summary,
                          writeAs(format, schema, std::move(rows), options, counting, job));
    summary.bytes = bytes;
    return summary;
}

Status refuseCutTimestamps(int64_t count)
{
    if (count == 0)
        return Status::OK();
    return fail("The export would lose digits finer than a microsecond in {}. Declare the "
                "column as STRING to keep them, or leave it out.",
                counted(count, "timestamp"));
}

std::optional<ResultFormat> formatOfName(const std::string& path)
{
    const std::string suffix = lowerCase(std::filesystem::path(path).extension().string());
    for (const auto& [known, format] :
         {std::pair(".csv", ResultFormat::Csv), std::pair(".jsonl", ResultFormat::Jsonl),
          std::pair(".parquet", ResultFormat::Parquet)}) {
        if (suffix == known)
            return format;
    }
    return std::nullopt;
}

Result<ExportSummary> exportResult(const StoragePtr& storage, const ResultSet& result,
                                   const std::string& path, ResultFormat format,
                                   const ExportOptions& options, const Job& job)
{
    ExportSummary summary;
    ARROW_RETURN_NOT_OK(writeWholeFile(*storage, path, [&](const TextSink& sink) {
        return writeAll(result, format, options, sink, job).Value(&summary);
    }));
    return summary;
}

Result<Clipping> clipResult(const ResultSet& result, const ExportOptions& options, const Job& job)
{
    const Status tooMuch = fail("The clipboard takes up to {} and {}. Export the rows to a file.",
                                counted(Clipping::maxRows, "row"), formatBytes(Clipping::maxBytes));
    if (result.rowCount() > Clipping::maxRows)
        return tooMuch;
    Clipping clipping;
    const auto append = [&](std::string_view text) {
        clipping.text += text;
        return std::ssize(clipping.text) > Clipping::maxBytes ? tooMuch : Status::OK();
    };
    ARROW_ASSIGN_OR_RAISE(clipping.summary,
                          writeAll(result, ResultFormat::Clipboard, options, append, job));
    return clipping;
}

} // namespace bucketscope

#pragma once

#include "core/query/ResultSet.h"
#include "core/transfer/WholeFile.h"

namespace bucketscope {

struct ExportOptions {
    char separator = ','; ///< A comma, semicolon, tab or bar.
    bool header = true;
    bool byteOrderMark = false; ///< Excel needs one to read UTF-8.
    /// Leaves text that a spreadsheet would run as a formula as it is, where it would get a `'`.
    /// Quotes all text and the first name, so that an import gives the same rows back.
    bool exact = false;
    /// '.' or ','. A spreadsheet that expects a comma reads 27.710 as 27710.
    char decimalMark = '.';
};

struct ExportSummary {
    int64_t rows = 0;
    int64_t bytes = 0;
    int64_t neutralized = 0; ///< Cells that a spreadsheet would have run as formulas.
};

enum class ResultFormat {
    Table, ///< Aligned, for a terminal.
    Tsv,   ///< As Hive prints a result: no header, no quoting, and `NULL`.
    Csv,   ///< RFC 4180 in UTF-8, with NULL as an empty field and empty text as `""`.
    Jsonl, ///< One object a row.
    Parquet,
    Clipboard, ///< With tabs, as spreadsheets paste it.
};

/// CSV, JSON lines or Parquet, if the file's suffix says so.
std::optional<ResultFormat> formatOfName(const std::string& path);

/// Writes exactly the rows of `result`. The file appears whole or not at all. Fails if timestamps
/// were cut.
Result<ExportSummary> exportResult(const StoragePtr& storage, const ResultSet& result,
                                   const std::string& path, ResultFormat format,
                                   const ExportOptions& options, const Job& job);

struct Clipping {
    static constexpr int64_t maxRows = 1'000'000; ///< About what a spreadsheet holds.
    static constexpr int64_t maxBytes = 64 << 20;

    std::string text;
    ExportSummary summary;
};

/// All of `result` for the clipboard. Fails if it is past a limit, or if timestamps were cut.
Result<Clipping> clipResult(const ResultSet& result, const ExportOptions& options, const Job& job);

/// Encodes the pieces on the job's threads, and gives the bytes to `sink` in order, on this one.
/// The options are for CSV. The clipboard follows `header`, `exact` and `decimalMark`.
Result<ExportSummary> writeResult(const Schema& schema, Pieces rows, ResultFormat format,
                                  const ExportOptions& options, const TextSink& sink,
                                  const Job& job);

/// Fails, naming the remedy, unless the count is 0.
Status refuseCutTimestamps(int64_t count);

} // namespace bucketscope

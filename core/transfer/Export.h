#pragma once

#include "core/query/ResultSet.h"
#include "core/transfer/WholeFile.h"

namespace bucketscope {

struct ExportOptions {
    char separator = ','; ///< A comma, semicolon, tab or bar.
    bool header = true;
    bool byteOrderMark = false; ///< Excel needs one to read UTF-8.
    /// Leaves text that a spreadsheet would run as a formula as it is. Otherwise it gets a `'`.
    bool exact = false;
};

struct ExportSummary {
    int64_t rows = 0;
    int64_t bytes = 0;
    int64_t neutralized = 0; ///< Cells that a spreadsheet would have run as formulas.
};

/// Writes exactly the rows of `result` as RFC 4180 CSV in UTF-8, with NULL as an empty field and
/// empty text as `""`. The file appears whole or not at all. Fails if timestamps were cut.
Result<ExportSummary> exportCsv(const StoragePtr& storage, const ResultSet& result,
                                const std::string& path, const ExportOptions& options,
                                const Job& job);

enum class ResultFormat {
    Table, ///< Aligned, for a terminal.
    Tsv,   ///< As Hive prints a result: no header, no quoting, and `NULL`.
    Csv,
    Jsonl, ///< One object a row.
};

/// Encodes the pieces on the job's threads, and gives the text to `sink` in order, on this one.
/// The options are for CSV alone.
Result<ExportSummary> writeResult(const Schema& schema, Pieces rows, ResultFormat format,
                                  const ExportOptions& options, const TextSink& sink,
                                  const Job& job);

/// Fails, naming the remedy, unless the count is 0.
Status refuseCutTimestamps(int64_t count);

} // namespace bucketscope

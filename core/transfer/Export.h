#pragma once

#include "core/query/ResultSet.h"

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

} // namespace bucketscope

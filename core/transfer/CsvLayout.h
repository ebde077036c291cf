#pragma once

#include "core/transfer/CsvOptions.h"
#include "core/transfer/CsvSplitter.h"

namespace bucketscope::transfer {

/// Where the table lies in a CSV file.
struct CsvLayout {
    Dialect dialect;
    int64_t tableOffset = 0; ///< After the titles.
    int64_t dataOffset = 0;  ///< After the header too.
    bool hasTitles = false;  ///< Lines with text were passed over, and the user did not ask for it.
    bool hasHeader = true;
    std::vector<std::string> headings; ///< One for each column; empty where there is none.
    /// A row may have this many fields, if those after the last column are empty.
    size_t widestRow = 0;
    /// The writer quotes only where it must, so `""` is empty text and never a missing number.
    bool quotesSparingly = false;
    /// It has the mark of our exact export, so every row is data, and just the texts are quoted.
    bool isExactExport = false;
};

/// Judges from the start of a file, which `isWhole` if nothing follows it.
Result<CsvLayout> findLayout(std::string_view start, bool isWhole, const CsvOptions& options);

} // namespace bucketscope::transfer

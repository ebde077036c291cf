#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bucketscope {

/// What 03/04/2025 means.
enum class DateOrder { DayFirst, MonthFirst };

/// The user's choices about how a CSV file is read. What is left unset is found from the file.
struct CsvOptions {
    std::string encoding = "UTF-8"; ///< Any name that ICU knows: "windows-1252", "UTF-16".
    std::optional<char> separator;
    std::optional<int> skipLines; ///< Title lines above the header, a `sep=` line among them.
    std::optional<bool> header;
    std::optional<char> decimalMark; ///< '.' or ','. The other one then separates thousands.
    std::optional<DateOrder> dateOrder;
    /// Unquoted fields that mean NULL, besides the empty one: "NA", "\N".
    std::vector<std::string> nullTexts;
    /// Reads a row of bare separators as NULLs, and so the blank lines that end a lone column.
    /// Spreadsheets write such rows for blank ones.
    bool keepEmptyRows = false;

    bool operator==(const CsvOptions&) const = default;
};

} // namespace bucketscope

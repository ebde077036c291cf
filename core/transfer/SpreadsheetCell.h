#pragma once

#include <string>
#include <string_view>

namespace bucketscope {

/// Whether a spreadsheet would run the text. A number with a sign is no formula.
bool isFormula(std::string_view text);

/// Whether the text would spill out of its cell when it is pasted.
bool needsQuotesToPaste(std::string_view text);

/// A `neutralized` cell starts with `'`, and a `quoted` one has its own quotes doubled.
std::string spreadsheetCell(std::string_view text, bool quoted, bool neutralized);

} // namespace bucketscope

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bucketscope::transfer {

/// "Unit Price (€)" gives "unit_price", and "Größe" gives "grosse". Letters of other scripts
/// stay. Empty when the text has no letter or digit.
std::string identifierFrom(std::string_view text);

/// The column's name for a heading. One that starts with a digit gets `c_` before it, since
/// HiveQL would read `2024` as a number.
std::string columnNameFrom(std::string_view heading);

/// Repeats get `_2`, `_3`..., passing over names that are taken.
std::vector<std::string> madeUnique(std::vector<std::string> names);

/// Unique names, with `column_3` for a third heading that gives none.
std::vector<std::string> columnNamesFrom(const std::vector<std::string>& headings);

} // namespace bucketscope::transfer

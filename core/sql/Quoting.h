#pragma once

#include <string>
#include <string_view>

namespace bucketscope::sql {

/// The value of a string token, by Hive's rules for backslashes.
std::string unquoteString(std::string_view token);
/// The name inside backticks, in lower case.
std::string unquoteName(std::string_view token);

/// A string token whose value is `text`.
std::string printString(std::string_view text);

} // namespace bucketscope::sql

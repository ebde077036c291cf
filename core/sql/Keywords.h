#pragma once

#include <string_view>

namespace bucketscope::sql {

// Each takes a word in upper case.

/// Whether `word` is in `list`, whose words are parted by single spaces.
bool isAmong(std::string_view word, std::string_view list);

/// Gives a statement its shape, so it is a name only in backticks.
bool isStructural(std::string_view word);

/// Some release of Hive reserves it. We print such a name in backticks, yet read most of them
/// bare, because older tutorials and Spark's DDL have columns named `date` or `user`.
bool isReserved(std::string_view word);

} // namespace bucketscope::sql

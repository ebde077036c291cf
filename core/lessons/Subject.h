#pragma once

#include "core/lessons/Scratch.h"

namespace bucketscope::lessons {

/// A query's result, and what it read of one table.
struct Reading {
    ResultSetPtr rows;
    ScanPlan scan;
};

/// What measures and pictures look at: the tables, and what the step's script did to them.
struct Subject {
    const Scratch& scratch;
    /// Empty until the script has run.
    const Results& results;
    const Job& job;

    Result<SnapshotPtr> table(std::string_view name) const { return scratch.table(name, job); }
    /// The script's last query of that table, unless something was written after it.
    std::optional<Reading> lastReading(std::string_view table) const;
    /// The same if `source` is a name, and otherwise that of the query which it is.
    Result<Reading> reading(std::string_view source) const;
    /// Each distinct combination of `expressions` in each file, in order. A row has the file's
    /// index in `table`, the count of rows, and then the expressions' values.
    Result<TextRows> valuesByFile(const TableSnapshot& table,
                                  const std::vector<std::string>& expressions) const;
};

/// The trimmed parts between separators.
std::vector<std::string> splitAt(std::string_view text, char separator);
/// The arguments between commas. `names` says what they are, and so how many there must be.
Result<std::vector<std::string>> arguments(std::string_view text,
                                           const std::vector<std::string>& names);

} // namespace bucketscope::lessons

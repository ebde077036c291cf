#pragma once

#include "core/sql/Engine.h"
#include "core/table/TableDefinition.h"

#include <functional>

namespace bucketscope::sql {

struct SpelledOut {
    std::string statement;
    /// What the user should know about the samples in it.
    std::vector<std::string> notes;
};

/// Replaces each TABLESAMPLE(BUCKET ...) by a filter that takes, in Hive or Spark, the rows that it
/// takes here. Spark would draw at random, and Hive go by its own version and the order of files.
/// The rest of the statement may be SQL that we cannot parse, and stays as it is.
Result<SpelledOut>
spellOutBuckets(std::string_view statement, Engine engine,
                const std::function<Result<TableDefinition>(const TableName&)>& definitionOf);

} // namespace bucketscope::sql

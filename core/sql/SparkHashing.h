#pragma once

#include "core/table/TableDefinition.h"

namespace bucketscope::sql {

/// Spark SQL for a whole number whose low 32 bits are Hive's hash of `value`, which Spark has no
/// function for. Nothing in it overflows, so ANSI mode accepts it. Needs Spark 3.1.
Result<std::string> hiveHashInSpark(HashScheme scheme, const std::string& value, const Type& type);

} // namespace bucketscope::sql

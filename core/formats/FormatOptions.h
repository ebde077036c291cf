#pragma once

#include "core/table/TableDefinition.h"

namespace bucketscope {

/// A property that is `true` or `false` in any case, and false when absent.
Result<bool> flagOf(const TableDefinition& table, const std::string& key);

/// One of Spark's OPTIONS, whose names ignore case.
std::optional<std::string> optionOf(const TableDefinition& table, std::string_view name);

/// Refuses any of Spark's OPTIONS that is not `known`. An entry `name=value` allows only that
/// value.
Status checkOptions(const TableDefinition& table, const std::vector<std::string>& known);

enum class Compression { None, Snappy, Zlib, Zstd };

/// For the Parquet or ORC files that we write.
Result<Compression> compressionOf(const TableDefinition& table);

} // namespace bucketscope

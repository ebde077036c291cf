#pragma once

#include "core/delta/Actions.h"

namespace bucketscope {

/// A Delta table's metadata in our terms.
struct DeltaSchema {
    TableDefinition table;
    /// The same under the names that files, statistics and partition values use. They keep their
    /// case, and under column mapping they are other names altogether.
    std::shared_ptr<const TableDefinition> stored;
    /// A rule on values that a writer would have to enforce, or "".
    std::string constraint;
};

/// Refuses, by name, types and kinds of column mapping that we lack.
Result<DeltaSchema> readDeltaSchema(const DeltaProtocol& protocol, const DeltaMetadata& metadata);

/// Delta's JSON for a schema: `schema`, which may be empty, with `columns` added.
Result<std::string> withDeltaColumns(const std::string& schema, const Schema& columns);

/// A partition value in the log as Hive prints it, and back.
Result<std::string> fromLoggedValue(const std::string& logged, const Column& column);
std::string toLoggedValue(const std::string& printed, const Type& type);

/// Microseconds since 1970 of a date or a time in ISO's or Hive's form. No zone means UTC.
std::optional<int64_t> parseLoggedTime(std::string_view text);

} // namespace bucketscope

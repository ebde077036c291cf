#pragma once

#include "core/base/Storage.h"
#include "core/table/TableDefinition.h"

namespace bucketscope {

/// The tables at a path, with names made from their folders', each with the path that opens it.
/// A table, a partition or a file is one table, at `path` itself. Fails if there are none.
Result<std::map<TableName, std::string>> discoverTables(Storage& storage, const std::string& path,
                                                        const Job& job);

/// A folder that is empty, or that holds a database or table of ours and is not itself one.
Result<bool> isOurWarehouse(Storage& storage, const std::string& path);

struct TablePath {
    std::string folder;
    /// The partition or file within it that was asked for, or "" for all of it.
    std::string part;
};
/// The table that a path is in: the folder above its `key=value` levels.
Result<TablePath> locateTable(Storage& storage, const std::string& path);

} // namespace bucketscope

#pragma once

#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// What we know of a file that we put in a table. It holds while size and time are unchanged.
struct FileRecord {
    int64_t bytes = 0;
    int64_t modified = 0;
    std::optional<int64_t> rows;
    bool verified = false;
};

/// The file in a table's home folder that defines it.
struct TableFile {
    static constexpr int formatVersion = 1;

    int64_t generation = 0;
    /// A location inside the warehouse is relative to it, so that the warehouse can be moved.
    TableDefinition definition;
    /// Each partition's path, and its location if it has one of its own.
    std::map<std::string, std::string> partitions;
    std::map<std::string, FileRecord> files;
};

/// With the types that its format gives: OpenCSVSerde makes every column a string.
TableDefinition asRead(TableDefinition definition);

Result<TableFile> readTableFile(Storage& storage, const std::string& path);
Status writeTableFile(Storage& storage, const std::string& path, const TableFile& table);
/// The same for two generations that have the same definition, partitions and files.
std::string stateOf(const TableFile& table);

} // namespace bucketscope

#pragma once

#include "core/warehouse/Journal.h"
#include "core/warehouse/TableFile.h"

namespace bucketscope {

/// A table of ours as its last commit left it, published or not. The caller holds one of the
/// table's locks from read() on.
struct StoredTable {
    TablePlace place;
    TableFile file;
    std::optional<Journal> unfinished;
    /// We created the data folder, and it lies in the warehouse.
    bool writable = false;

    /// `root` is the warehouse, against which relative locations are resolved.
    static Result<StoredTable> read(Storage& storage, const std::string& root,
                                    const std::string& home);

    /// With its partitions, but none of their files.
    Result<TableSnapshot> outline(const TableName& name) const;
    Result<SnapshotPtr> snapshot(Storage& storage, const TableName& name, const Job& job) const;

    /// Publishes an unfinished commit, or clears away one that never happened. The caller holds
    /// both of the table's locks.
    Status recover(Storage& storage);
};

/// The inverse of partitionPath().
Result<PartitionValues> partitionValuesOf(const std::string& path, const Schema& columns);

} // namespace bucketscope

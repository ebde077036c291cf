#pragma once

#include "core/sql/Query.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

struct DeltaState;

/// A Delta table at `version`, or at its newest. `outline` gives its name, folder, origin and part,
/// and in its definition whether it is external. The log gives the rest.
Result<SnapshotPtr> readDeltaTable(const StoragePtr& storage, const TableSnapshot& outline,
                                   std::optional<int64_t> version, const Job& job);

/// The same table at another version. Refuses one that is no Delta table.
Result<SnapshotPtr> readDeltaTableAsOf(const StoragePtr& storage, const TableSnapshot& table,
                                       const sql::AsOf& moment, const Job& job);

/// The table as `state` has it, without a look at any file.
Result<TableSnapshot> snapshotOfState(const TableSnapshot& outline, DeltaState state);

/// "`statement` is for Delta tables", unless this is one.
Status requireDelta(const TableSnapshot& table, std::string_view statement);

/// What TableSnapshot::openFile() does for a Delta table.
Result<std::shared_ptr<FileReader>> openDeltaFile(const StoragePtr& storage,
                                                  const TableSnapshot& table, const DataFile& file);

} // namespace bucketscope

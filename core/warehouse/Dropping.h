#pragma once

#include "core/warehouse/Warehouse.h"

namespace bucketscope {

/// Moves the table to the trash, or with `purge` deletes it. The files of an external table stay.
Status dropTable(const Warehouse& warehouse, const TableName& name, const Job& job,
                 bool purge = false);
/// The files of external tables stay, as does anything in the folder that is not ours.
Status dropDatabase(const Warehouse& warehouse, const std::string& name, bool withTables,
                    const Job& job);

/// Finishes the drops that a crash interrupted after their commit, and clears away the others.
/// The caller holds the lock on names.
Status finishDrops(const Warehouse& warehouse);

Status removeIfEmpty(Storage& storage, const std::string& folder);

} // namespace bucketscope

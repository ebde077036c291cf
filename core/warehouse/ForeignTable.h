#pragma once

#include "core/warehouse/Discovery.h"
#include "core/warehouse/Warehouse.h"

namespace bucketscope {

/// A table that no catalog of ours knows, from its folders and files alone, or as `declared` if
/// that is set. Undeclared partition columns are strings, so that no value is altered.
Result<SnapshotPtr> readForeignTable(const StoragePtr& storage, const TablePath& place,
                                     const std::shared_ptr<const TableDefinition>& declared,
                                     Survey survey, const Job& job);

} // namespace bucketscope

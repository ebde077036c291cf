#pragma once

#include "core/sql/Statement.h"
#include "core/warehouse/TableSnapshot.h"

#include <set>

namespace bucketscope {

/// The values that PARTITION (...) fixes, as folder names spell them. They are those of the first
/// partition columns, and the others are dynamic.
Result<PartitionValues> staticValues(const TableDefinition& table, const sql::PartitionSpec& spec);

/// The path of the one partition that the spec names in full.
Result<std::string> namedPartition(const TableDefinition& table, const sql::PartitionSpec& spec);

/// The table's partitions that meet every item of the spec, which may name any of the columns.
Result<std::vector<Partition>> matchingPartitions(const TableSnapshot& table,
                                                  const sql::PartitionSpec& spec);

/// The same, for a statement that needs one. With no spec, all of them.
Result<std::vector<Partition>> existingPartitions(const TableSnapshot& table,
                                                  const sql::PartitionSpec& spec);

/// The paths of the partitions that meet any of the statement's specs.
Result<std::set<std::string>> partitionsToDrop(const TableSnapshot& table,
                                               const sql::DropPartitions& drop);

} // namespace bucketscope

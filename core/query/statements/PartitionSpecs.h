#pragma once

#include "core/sql/Statement.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// The values that PARTITION (...) fixes, as folder names spell them. They are those of the first
/// partition columns, and the others are dynamic.
Result<PartitionValues> staticValues(const TableDefinition& table, const sql::PartitionSpec& spec);

/// The path of the one partition that the spec names in full.
Result<std::string> namedPartition(const TableDefinition& table, const sql::PartitionSpec& spec);

/// The table's partitions that meet every item of the spec, which may name any of the columns.
Result<std::vector<Partition>> matchingPartitions(const TableSnapshot& table,
                                                  const sql::PartitionSpec& spec);

} // namespace bucketscope

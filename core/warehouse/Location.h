#pragma once

#include "core/warehouse/Warehouse.h"

namespace bucketscope {

/// A LOCATION or INPATH as an absolute local path, or an S3 one. Refuses other file systems by
/// name.
Result<std::string> localPath(const std::string& location);

/// The location to store for a new table, if it may have it: none when the data lies in the table's
/// home, and a relative one inside the warehouse.
Result<std::string> storedLocation(const Warehouse& warehouse, const TableName& name,
                                   const TableDefinition& definition);

} // namespace bucketscope

#pragma once

#include "core/warehouse/Writing.h"

namespace bucketscope {

class DeltaChange;

/// What createTable() does for a Delta table. With a LOCATION, it registers the one that is there.
Result<WriteSummary> createDeltaTable(const Warehouse& warehouse, const TableName& name,
                                      const TableDefinition& definition, const RowSource& rows,
                                      const WriteOptions& options, const Job& job);

/// An overwrite replaces the partitions that rows go to, as it does in any table.
Result<WriteSummary> writeAndCommit(DeltaChange& change, const RowSource& rows,
                                    const WriteOptions& options, const Job& job);

} // namespace bucketscope

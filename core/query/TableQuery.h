#pragma once

#include "core/base/Batch.h"
#include "core/sql/Query.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// Runs a query in which every table's name means `table`, which need not be in any warehouse.
Result<Pieces> queryTable(const StoragePtr& storage, const OpenTable& table,
                          const sql::Query& query, const Job& job);

} // namespace bucketscope

#pragma once

#include "core/warehouse/Warehouse.h"

namespace bucketscope {

/// An overwrite, a truncation or a dropped partition of a Delta table. The trash has no entry for
/// it, because the files stay with the table.
struct DeltaLoss {
    TableName table;
    int64_t version = 0;
    int64_t time = 0; ///< Nanoseconds since 1970.

    /// The statement that undoes it, along with the versions after it.
    std::string remedy() const;
};

/// The newest in the warehouse's own tables that no RESTORE has undone. Passes over a table whose
/// log cannot be read.
Result<std::optional<DeltaLoss>> latestDeltaLoss(const Warehouse& warehouse, const Job& job);

} // namespace bucketscope

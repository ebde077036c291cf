#pragma once

#include "core/analysis/Findings.h"
#include "core/analysis/check/RowCheck.h"

namespace bucketscope {

/// Reads every row of a Delta table, and compares each file with what the log says of it. A
/// fault's examples are the log's mistakes.
Result<RowCheck> checkAgainstLog(const StoragePtr& storage, const TableSnapshot& table,
                                 const Job& job);

Finding judgeLog(const TableSnapshot& table, const RowCheck& check);

} // namespace bucketscope

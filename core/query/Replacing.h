#pragma once

#include "core/base/Batch.h"
#include "core/base/Job.h"
#include "core/base/Storage.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// "In 000000_0, column s is not declared", of the first file that holds more than the table reads
/// of it. Empty if none does.
Result<std::string> firstUnread(const StoragePtr& storage, const TableSnapshot& table,
                                const Job& job);

/// For files that their own rows will replace. Fails if one holds more than the table reads of it.
Status checkReplaceable(const StoragePtr& storage, const TableSnapshot& table, const Job& job);

/// For rows that will replace the files that they come from. Fails as soon as the job's tally shows
/// a value that was read as NULL because it does not fit its type, since only the file has it.
Pieces refusingLoss(Pieces rows, const Job& job);

} // namespace bucketscope

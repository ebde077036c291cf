#pragma once

#include "core/base/RowOrder.h"
#include "core/base/Storage.h"

namespace bucketscope {

struct SortOptions {
    SortKeys keys;
    /// About the most that the sort holds. The rest waits in a scratch file.
    int64_t memoryBytes = 0;
    /// Only so many first rows are wanted, and rows that cannot be among them are not kept.
    int64_t limit = INT64_MAX;
    /// Told the first key of the last of `limit` rows, whenever better ones have come.
    std::function<void(ArrayPtr)> onCutoff;
};

/// A stable sort of any number of rows, on the job's threads.
BatchStream sortRows(BatchStream input, SortOptions options, StoragePtr storage, Job job);

/// Sorted streams as one. Among equal rows, those of an earlier stream come first.
BatchStream mergeSorted(Pieces inputs, SortKeys keys);

/// Cuts a sorted stream anew, so that rows with equal keys are never in two batches. With no keys
/// all rows are equal. The reservation covers the rows of one key.
BatchStream wholeKeys(BatchStream sorted, SortKeys keys, std::shared_ptr<Reservation> memory);

} // namespace bucketscope

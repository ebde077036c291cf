#pragma once

#include "core/base/Batch.h"
#include "core/base/Job.h"

namespace bucketscope {

/// Calls `work` with each number below `count`, on the job's threads, starting them in order.
/// Stops at a failure or a cancel, and returns the failure with the lowest number.
Status parallelFor(size_t count, const Job& job, const std::function<Status(size_t)>& work);

/// The batches of all pieces in order, produced on the job's threads a bounded distance ahead of
/// the caller. Destroying the stream stops the threads.
BatchStream inOrder(Pieces pieces, const Job& job);

} // namespace bucketscope

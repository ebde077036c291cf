#pragma once

#include "core/base/Job.h"
#include "core/base/RowOrder.h"

namespace bucketscope {

/// Drops rows that come after `count` rows already seen of their partition, which the first
/// `partitionKeys` of the keys make. The first `count` of each, and their ties, always pass. Of
/// rows in random order so few others do that sorting what is left costs next to nothing.
BatchStream withoutAlsoRans(BatchStream rows, const SortKeys& keys, int partitionKeys,
                            int64_t count, const Job& job);

} // namespace bucketscope

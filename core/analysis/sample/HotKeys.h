#pragma once

#include "core/analysis/sample/Estimator.h"

namespace bucketscope {

/// What is known of how a table's rows are shared among the keys that a bucket sample draws.
struct KeyEvidence {
    int64_t outOf = 1;
    PowerSums sizes{}; ///< Of the rows of each key in the sample.
    /// Of the whole table, by the sampled key. Empty when unknown.
    std::vector<int64_t> rowsPerBucket;
    int64_t nullKeyRows = 0; ///< Of the whole table.
};

/// Why the keys in the sample cannot speak for the rest, as a clause, or "" when they can.
std::string doubtAboutKeys(const KeyEvidence& evidence);

} // namespace bucketscope

#pragma once

#include "core/analysis/design/Advice.h"
#include "core/analysis/design/KeyScan.h"

namespace bucketscope {

/// What a key is judged against.
struct Needs {
    const AdviceRequest& request;
    /// Those that were tallied, the preferred one first.
    std::vector<int> counts;
    /// Of those that hold files, and at least 1.
    int64_t partitions = 1;
    int64_t bytesPerPartition = 0;
};

/// Whether one value makes the buckets uneven, at this count and every higher one.
bool hasHotValue(const KeyFacts& key, int buckets);

/// The key at its best count, with the reasons for and against it.
KeyCandidate judgeKey(const KeyFacts& key, const Needs& needs);

} // namespace bucketscope

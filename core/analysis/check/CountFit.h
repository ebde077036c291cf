#pragma once

#include "core/table/TableDefinition.h"

#include <span>

namespace bucketscope {

/// A key's hash, and the bucket that the name of its file claims. Each pair is of a different key
/// or a different file.
struct Placement {
    int32_t hash;
    int32_t claimed;
};

struct CountFit {
    int count = 0;
    /// The share of the placements that it explains.
    double share = 0;
    /// How unlikely such a fit is by chance, as the bits of 1 in so many.
    double evidence = 0;
    /// The same if every bucket were equally likely. It breaks ties: 16 explains more than 8.
    double score = 0;
};

/// What the file names say of the count.
struct CountHint {
    int highestClaim = 0;
    /// There are files for empty buckets too, so the last file is the last bucket.
    bool isComplete = false;
};

/// The bucket count that best explains the placements. It need not be one more than the highest
/// claim: the last buckets may have no file.
CountFit fitCount(std::span<const Placement> placements, HashScheme scheme, CountHint hint);

} // namespace bucketscope

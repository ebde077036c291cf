#pragma once

#include "core/table/TableDefinition.h"

#include <span>

namespace bucketscope {

/// Counts the rows of each bucket for several bucket counts at once. The remainders by one number
/// give those by all its divisors, so a row is counted only once for each common multiple.
class BucketTally {
public:
    /// Each count is above 0.
    BucketTally(HashScheme scheme, std::vector<int> counts);

    void add(std::span<const int32_t> hashes);
    /// `other` was made alike.
    void merge(const BucketTally& other);
    /// For one of the counts.
    std::vector<int64_t> rowsPerBucket(int count) const;

private:
    HashScheme m_scheme;
    /// For each common multiple, the rows with each remainder.
    std::vector<std::vector<int64_t>> m_rows;
};

/// The largest over the average, so at least 1.
double skewOf(std::span<const int64_t> rowsPerBucket);

} // namespace bucketscope

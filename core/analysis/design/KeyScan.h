#pragma once

#include "core/analysis/design/BucketTally.h"
#include "core/analysis/design/Design.h"

namespace bucketscope {

/// What one pass shows of a possible bucket key.
struct KeyFacts {
    Schema columns;
    BucketTally tally;
    int64_t rows = 0;
    /// An estimate. Keys that hash alike count once, since no bucket count could part them.
    int64_t distinct = 0;
    /// Counted for a key of one column only.
    int64_t nulls = 0;
    /// The commonest value as keyTexts() gives it, and its share of the rows. In a large table both
    /// come from a sample.
    std::string commonest;
    double commonestShare = 0;

    /// The skew that the commonest value alone causes.
    double floorAt(int buckets) const { return commonestShare * buckets; }
};

struct KeyScanRequest {
    /// Gives the hash, and the partition levels among the columns.
    Design design;
    /// What is read: the columns of all keys, and any others that the listener needs.
    Schema columns;
    std::vector<std::vector<std::string>> keys;
    /// The bucket counts to tally.
    std::vector<int> counts;
    /// If set, any thread calls it with each batch and the hashes of the last key.
    std::function<Status(const Batch&, std::vector<int32_t>)> listener;
};

/// One pass over the columns, on all threads, in memory that does not grow with the table.
Result<std::vector<KeyFacts>> scanKeys(const StoragePtr& storage, const OpenTable& table,
                                       const KeyScanRequest& request, const Job& job);

} // namespace bucketscope

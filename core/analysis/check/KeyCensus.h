#pragma once

#include "core/analysis/check/BucketLayout.h"

namespace bucketscope {

/// Exact counts of a table's key values, by the bucket that each hashes to.
struct KeyCensus {
    struct TopKey {
        std::string text;
        int64_t rows = 0;
        bool isNull = false; ///< In every column.
    };
    struct Bucket {
        int64_t rows = 0;
        int64_t keys = 0;
        std::vector<TopKey> top; ///< The commonest first.
    };

    std::vector<Bucket> buckets;
    int64_t rows = 0;
    int64_t keys = 0;
    int64_t nullRows = 0;
    int nullBucket = 0;
    /// The sum of the squares of each key's rows, from which follows how much buckets vary by
    /// chance.
    double squares = 0;
};

/// Of the files of a bucketed table that have no problem.
Result<KeyCensus> takeCensus(const StoragePtr& storage, const TableSnapshot& table, const Job& job);

} // namespace bucketscope

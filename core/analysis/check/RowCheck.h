#pragma once

#include "core/analysis/check/BucketLayout.h"

namespace bucketscope {

/// What is wrong with one file.
struct FileFault {
    int file = 0; ///< Its place in the snapshot.
    int64_t misplacedRows = 0;
    /// A few of them: "row 3, with the key 17, belongs in bucket 3".
    std::vector<std::string> examples;
    /// The first row that is out of the declared order, from 1, or 0.
    int64_t firstUnsortedRow = 0;
    /// Set when reading it failed.
    std::string problem;
};

struct RowCheck {
    std::vector<FileFault> faults;
    /// The partitions whose rows all fit another number of buckets, and that number.
    std::vector<std::pair<int, int>> otherCounts;

    int64_t misplacedRows() const;
};

/// Hashes the key of every row of a bucketed table, and compares neighbours if it is sorted.
Result<RowCheck> checkRows(const StoragePtr& storage, const TableSnapshot& table, const Job& job);

} // namespace bucketscope

#pragma once

#include "core/analysis/Distribution.h"

namespace bucketscope {

struct Finding {
    enum class Kind {
        NoRows,
        Skew,
        Even,
        EmptyBuckets,
        StrayFiles,
        SmallFiles,
        LargePartition,
        NotBucketed
    };
    enum class Severity { Fine, Note, Warning };

    Kind kind = Kind::Even;
    Severity severity = Severity::Fine;
    std::string title;
    std::string message;
};

/// Whether a bucket holds at least 1.5 times the even share, and more than chance would give it.
bool isOverfull(int64_t rows, double evenShare, int64_t buckets);

/// What the counts of rows and bytes alone show.
std::vector<Finding> findingsOf(const Distribution& distribution);

/// What the commonest key of an overfull bucket, with `keyRows` rows, means for the remedy.
/// Empty for any other bucket.
std::string explainTopKey(const Distribution& distribution, int bucket, int64_t keyRows);

} // namespace bucketscope

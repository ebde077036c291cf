#pragma once

#include "core/analysis/design/Design.h"

namespace bucketscope {

struct AdviceRequest {
    /// The keys to compare. With none, the table's columns are tried, and some pairs of them.
    std::vector<std::vector<std::string>> keys;
    /// Unless set, it follows from the target size.
    std::optional<int> buckets;
    /// Or else a count to keep, unless one just above it is clearly more even.
    std::optional<int> nearBuckets;
    /// Unless set, the table's own.
    std::optional<HashScheme> hash;
    int64_t targetBytes = int64_t{128} << 20;
    /// What the user's queries compare with single values, and join on.
    std::vector<std::string> filterColumns;
    std::vector<std::string> joinColumns;
    /// The table as it will be partitioned, if not as it is now.
    SnapshotPtr planned;
};

struct KeyCandidate {
    std::vector<std::string> key;
    int buckets = 0;
    /// Exact, over all partitions.
    std::vector<int64_t> rowsPerBucket;
    double skew = 1;
    int64_t distinct = 0; ///< An estimate.
    int64_t nulls = 0;
    std::string reason;
    /// The lower the better.
    double penalty = 0;
};

struct Advice {
    enum class Verdict { Bucket, DoNotBucket, AddSecondColumn };

    Verdict verdict = Verdict::Bucket;
    /// What to do and why, in a sentence or two.
    std::string summary;
    HashScheme hash = HashScheme::Hive1;
    int64_t rows = 0;
    /// The best first, whatever the verdict.
    std::vector<KeyCandidate> candidates;
};

/// Ranks keys and counts in one pass over their columns. docs/design.md gives the rules.
Result<Advice> advise(const StoragePtr& storage, const OpenTable& table,
                      const AdviceRequest& request, const Job& job);

std::string adviceText(const Advice& advice);
std::string adviceJson(const Advice& advice);

} // namespace bucketscope

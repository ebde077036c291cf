#pragma once

#include "core/formats/FileReader.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// Whether a file is read, or else why not.
enum class Verdict {
    Read,
    OtherPartition,
    OtherBucket,
    OtherFile,     ///< A condition on INPUT__FILE__NAME rules it out.
    OutsideSample, ///< A block sample has enough without it.
    NoMatch,       ///< Its statistics rule out every row group.
    Counted,       ///< Only its row count is needed, and that is known.
};

/// "read", "skipped: another bucket"
std::string_view describe(Verdict verdict);

struct PlannedFile {
    Verdict verdict = Verdict::Read;
    /// The parts to read. Empty for all of it.
    std::vector<Block> blocks;
    /// Set when a sample cuts the last block short: how many of that block's rows are taken.
    std::optional<int64_t> lastBlockRows;
    /// The size of what is read.
    int64_t bytes = 0;
};

/// What will be read of one table, settled before any row is.
struct ScanPlan {
    SnapshotPtr table;
    std::vector<PlannedFile> files; ///< One for each of the table's files.
    /// Sentences on why: "84 files are skipped by bucket: 8 divides 16, so only buckets 3 and 11
    /// can match."
    std::vector<std::string> reasons;

    /// One of the reasons, when it is something that the user will want to act on.
    std::string advice;
    /// Under a PERCENT or byte sample: the size that it aims at, over all partitions.
    std::optional<int64_t> bytesAsked;
    /// Under TABLESAMPLE(n ROWS): n, and the file and block at which each split but the first
    /// starts.
    std::optional<int64_t> rowsPerSplit;
    std::vector<std::pair<size_t, size_t>> splitStarts;

    int64_t filesRead() const;
    int64_t bytesRead() const;
};

struct JoinPlan {
    enum class Method { BucketMerge, BucketHash, Hash, NestedLoop };
    Method method = Method::Hash;
    /// One sentence. For an ordinary join it names the condition for a bucket join that failed.
    std::string reason;
    std::string leftName;
    std::string rightName;
    /// In a bucket join, buckets l and r (from 0) meet when they are equal modulo the smaller
    /// count.
    int leftBuckets = 0;
    int rightBuckets = 0;
};

/// EXPLAIN, the map of files and the executor all use this one value.
struct QueryPlan {
    std::vector<ScanPlan> scans;
    std::vector<JoinPlan> joins;
    /// The text of EXPLAIN, in the order that things happen. Details are indented.
    std::vector<std::string> lines;
};

} // namespace bucketscope

#pragma once

#include "core/analysis/Distribution.h"

namespace bucketscope {

struct Finding {
    enum class Kind {
        // From the files and their counts.
        NoRows,
        UnreadableFile,
        SchemaDrift,
        SmallFiles,
        TooManyPartitions,
        PartitionSkew,
        NotBucketed,
        StrayFiles,
        Even,
        // What counts say of buckets, until a check finds the cause.
        Skew,
        EmptyBuckets,
        // From reading the rows.
        InPlace,
        MisplacedRows,
        WrongHash,
        BucketCountMismatch,
        Unsorted,
        HotKey,
        NullKeys,
        FewKeys,
        PatternedKeys,
        WrongStatistics,
    };
    /// An Error gives wrong answers or none. A Warning costs time.
    enum class Severity { Fine, Note, Warning, Error };

    Kind kind = Kind::Even;
    Severity severity = Severity::Fine;
    std::string title;
    /// The numbers and the cause.
    std::string message;
    std::string remedy;
    /// A line for each file, partition, column or key concerned. There may be very many.
    std::vector<std::string> details;
};

/// "misplaced-rows"
std::string_view kindName(Finding::Kind kind);
/// "warning"
std::string_view severityName(Finding::Severity severity);

/// Whether chance would hardly give so high a count in any of so many places.
bool isBeyondChance(int64_t count, double expected, int64_t places);

/// Whether a bucket holds at least 1.5 times the even share, and more than chance would give it.
bool isOverfull(int64_t rows, double evenShare, int64_t buckets);

/// What the files, their sizes and their columns show, whatever the buckets.
std::vector<Finding> fileFindings(const TableSnapshot& table);

/// What the counts of rows and bytes alone show.
std::vector<Finding> findingsOf(const Distribution& distribution);

/// The file with which one of a finding's details begins, if any.
const DataFile* fileNamedBy(const TableSnapshot& table, std::string_view detail);

} // namespace bucketscope

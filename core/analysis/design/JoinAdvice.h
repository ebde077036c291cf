#pragma once

#include "core/analysis/design/Design.h"
#include "core/warehouse/Warehouse.h"

#include <array>

namespace bucketscope {

struct JoinSide {
    TableName table;
    /// Each is compared with the other side's in the same place.
    std::vector<std::string> columns;
};

struct JoinAdvice {
    struct Change {
        TableName table;
        Design design;
    };

    bool goesByBucket = false;
    /// The planner's own words, after any layouts that were detected.
    std::string reason;
    /// If it does not: the cheapest way to make it, in words and as the tables to rewrite.
    std::string remedy;
    std::vector<Change> changes;
};

/// Whether the join goes bucket by bucket. Each change that it proposes was planned and found to
/// work. Reads no rows, but for a sample that detects the buckets of a folder with no definition.
Result<JoinAdvice> adviseJoin(const Warehouse& warehouse, const std::array<JoinSide, 2>& sides,
                              const Job& job);

} // namespace bucketscope

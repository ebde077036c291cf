#pragma once

#include "core/base/Batch.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

class DeltaChange;

struct OptimizeRequest {
    /// Positions in the table's partitions.
    std::vector<int> partitions;
    /// With none, small files are merged and the others left alone.
    std::vector<std::string> zOrderBy;
    /// Reads some data columns of a table, given by position.
    std::function<Result<Pieces>(const SnapshotPtr&, const std::vector<int>&, const Job&)> read;
};

struct OptimizeSummary {
    int64_t filesBefore = 0;
    int64_t filesAfter = 0;
};

/// Rewrites files within each partition. The caller commits, unless no file was rewritten.
Result<OptimizeSummary> optimizeFiles(DeltaChange& change, const OptimizeRequest& request,
                                      const Job& job);

} // namespace bucketscope

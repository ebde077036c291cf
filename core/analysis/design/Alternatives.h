#pragma once

#include "core/analysis/design/Planning.h"
#include "core/analysis/design/Workload.h"

namespace bucketscope {

struct Alternative {
    LayoutCost summary; ///< With its name, and perhaps a problem or a script.
    SnapshotPtr table;  ///< Null if there is a problem.
};

struct Alternatives {
    std::vector<Alternative> layouts;
    std::optional<int64_t> sampledRows;
};

/// The table in the request's design and in each kind of layout, ready to be planned on.
Result<Alternatives> predictAlternatives(const StoragePtr& storage, const OpenTable& table,
                                         const WorkloadRequest& request,
                                         const TrialPlanner::Use& use, const Job& job);

} // namespace bucketscope

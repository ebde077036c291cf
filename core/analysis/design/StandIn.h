#pragma once

#include "core/analysis/design/Placing.h"

namespace bucketscope {

/// Rows drawn evenly from a whole table, with some of its columns.
struct EvenSample {
    Schema schema;
    Batch rows;
    bool isWhole = false;
};

/// The predicted table, with the smallest and largest values that its row groups would have, so
/// that the planner can skip them.
SnapshotPtr withStatistics(TableSnapshot table, const EvenSample& sample, RowsByFile sampleByFile,
                           std::vector<SortColumn> sortColumns);

} // namespace bucketscope

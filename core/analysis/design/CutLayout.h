#pragma once

#include "core/analysis/design/StandIn.h"

namespace bucketscope {

/// A table with neither partitions nor buckets, whose rows are put in some order and then cut into
/// files of about equal rows.
struct CutLayout {
    /// With none, the rows stay as they come.
    std::vector<std::string> columns;
    /// Along the Z-order curve through the columns, rather than sorted by one after the other.
    bool isZOrdered = false;
    int files = 1;
};

/// `plain` is the predicted table in one file, `wholeRows` are some of its rows with all columns,
/// and `sample` has the layout's columns.
Result<SnapshotPtr> predictCut(const TableSnapshot& plain, const Batch& wholeRows,
                               const EvenSample& sample, const CutLayout& layout, const Job& job);

} // namespace bucketscope

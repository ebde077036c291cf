#pragma once

#include "core/analysis/design/Placing.h"

namespace bucketscope {

/// Fills in the bytes of files whose rows are known but not written. A few of them, from the
/// smallest to the largest, are really encoded from `sample`, and the others lie in between.
/// `sample` starts with the table's data columns, and is null if the table has no rows.
Status predictSizes(TableSnapshot& table, const Batch& sample, const RowsByFile& sampleByFile,
                    const std::vector<SortColumn>& sortColumns, const Job& job);

/// The smallest first. A table with no files gives one size, 0.
std::vector<int64_t> sortedSizes(const TableSnapshot& table);

} // namespace bucketscope

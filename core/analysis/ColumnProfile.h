#pragma once

#include "core/analysis/Histogram.h"
#include "core/analysis/TablePart.h"
#include "core/formats/ValueRange.h"

namespace bucketscope {

/// An array, map or struct has only its NULLs counted.
struct ColumnProfile {
    /// What the bars count: ranges of values, the commonest values, or ranges of text length.
    enum class Bars { Ranges, Commonest, Lengths };

    Column column;
    int64_t nulls = 0;
    std::optional<int64_t> distinct; ///< NULL is not one of them.
    bool isEstimate = false;         ///< Of `distinct`.
    ValueRange range;
    Bars bars = Bars::Ranges;
    /// Leaves out NULL, NaN and the infinities.
    Histogram histogram;
};

struct TableProfile {
    int64_t rows = 0;
    std::vector<ColumnProfile> columns;
};

/// Reads every row of `part`, and then once more the columns that get ranges. It holds no more than
/// a share of the job's memory budget, however many rows and values there are.
Result<TableProfile> profileColumns(const StoragePtr& storage, const OpenTable& table,
                                    const TablePart& part, const Job& job);

} // namespace bucketscope

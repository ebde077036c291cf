#pragma once

#include "core/delta/DataWriter.h"

namespace bucketscope {

struct Clustering {
    /// Gives the rows anew at each call: those of the data columns at the given positions.
    std::function<Result<Pieces>(const std::vector<int>&)> read;
    int64_t rows = 0;
    /// The positions of the columns to order by.
    std::vector<int> keyColumns;
    int64_t files = 1;
};

/// Writes the rows to files that follow the Z-order curve, as do the row groups within each. It
/// reads the key columns for a sample, and then deals out all rows in one pass, with no sort. What
/// does not fit the job's budget waits in a scratch file. Progress advances by twice the rows.
Result<StagedFiles> writeZOrdered(const Clustering& clustering, const Staging& staging,
                                  const Job& job);

} // namespace bucketscope

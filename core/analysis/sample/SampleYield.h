#pragma once

#include "core/analysis/sample/SampleForm.h"
#include "core/query/QueryPlan.h"

namespace bucketscope {

/// What a sample asked for against what it got, in rows, files and bytes.
struct SampleYield {
    std::string asked;
    std::string got;
    /// Why the two are far apart, when they are.
    std::string why;
    /// For a bucket or block sample: a random one that has the size asked for.
    std::optional<SampleForm> alternative;
};

/// The rows of a planned file, which an earlier snapshot may have counted when the plan's has not.
std::optional<int64_t> rowsOfFile(const ScanPlan& scan, size_t index, const TableSnapshot& earlier);

/// `scan` is of the form's own table, and `rows` is the size of the sample before any limit.
SampleYield yieldOf(const SampleRequest& request, const ScanPlan& scan, int64_t rows);

} // namespace bucketscope

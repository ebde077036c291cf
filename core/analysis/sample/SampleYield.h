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
    /// With `why`: a random sample that has the size asked for.
    std::optional<SampleForm> alternative;
};

/// `scan` is of the form's own table, and `rows` is the size of the sample before any limit.
SampleYield yieldOf(const SampleRequest& request, const ScanPlan& scan, int64_t rows);

} // namespace bucketscope

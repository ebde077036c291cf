#pragma once

#include "core/analysis/sample/SampleSummary.h"
#include "core/analysis/sample/SampleYield.h"

namespace bucketscope {

/// All that running a form gives.
struct DrawnSample {
    /// With a summary, its rows are those of SampleSummary::toResult().
    StatementResult result;
    int64_t sampledRows = 0;
    SampleYield yield;
    std::optional<SampleSummary> summary;
    /// Whether the yield's alternative would mend the size, or give an interval that is missing.
    bool wantsAlternative = false;
};

/// What drawSample() will read. Reads no rows.
Result<QueryPlan> planSample(const Warehouse& warehouse, const SampleQueries& queries,
                             const Job& job);
Result<DrawnSample> drawSample(const Warehouse& warehouse, const SampleQueries& queries,
                               const Job& job);
/// `drawn` has a summary, which gains the whole table's figures.
Result<DrawnSample> compareSample(const Warehouse& warehouse, const SampleQueries& queries,
                                  DrawnSample drawn, const Job& job);

} // namespace bucketscope

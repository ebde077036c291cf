#pragma once

#include "core/analysis/sample/SampleSummary.h"

namespace bucketscope {

/// Runs the queries that describe how the sample was drawn, and gives each row of `summary` its
/// estimate. Sets the caveat where an interval would not be honest.
Status addEstimates(SampleSummary& summary, Session& session, const SampleQueries& queries,
                    const Job& job);

} // namespace bucketscope

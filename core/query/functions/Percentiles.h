#pragma once

#include "core/query/functions/Aggregate.h"
#include "core/query/functions/Call.h"

namespace bucketscope::functions {

Result<AggregateCall> bindPercentile(Call& call);
Result<AggregateCall> bindApproximatePercentile(Call& call);

} // namespace bucketscope::functions

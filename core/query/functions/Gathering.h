#pragma once

#include "core/query/functions/Aggregate.h"
#include "core/query/functions/Call.h"

namespace arrow {
class ListArray;
}

namespace bucketscope::functions {

using Summarize = std::function<Result<Datum>(const arrow::ListArray& groups)>;

/// An aggregate that keeps the values of its first argument, but for NULLs. `summarize` gets a list
/// of them for each group, in row order.
AggregateCall gathering(const Call& call, const Type& type, Summarize summarize);

} // namespace bucketscope::functions

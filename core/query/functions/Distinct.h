#pragma once

#include "core/query/functions/Aggregate.h"

namespace bucketscope::functions {

using MakeAccumulator = std::function<std::unique_ptr<Accumulator>()>;

/// The same aggregate, seeing only the first of equal rows in each group. Rows that hold a NULL are
/// left out.
MakeAccumulator overDistinctRows(MakeAccumulator makeInner);

} // namespace bucketscope::functions

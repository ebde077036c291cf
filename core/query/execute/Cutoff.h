#pragma once

#include "core/query/plan/Node.h"

namespace bucketscope {

/// For a sort with a limit: has the table below it drop the rows that come after the worst one
/// kept so far, before their other columns are decoded. Returns the function that is to be told of
/// each new worst first key, or null where `input` is not that simple.
std::function<void(ArrayPtr)> addCutoff(Node& input, const Ordering& firstKey);

} // namespace bucketscope

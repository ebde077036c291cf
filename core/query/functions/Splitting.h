#pragma once

#include "core/query/functions/Call.h"

namespace bucketscope::functions {

// split() and str_to_map(), which cut a text into a collection.

Result<ExpressionPtr> bindSplit(Call& call);
Result<ExpressionPtr> bindTextToMap(Call& call);

} // namespace bucketscope::functions

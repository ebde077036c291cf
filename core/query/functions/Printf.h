#pragma once

#include "core/query/functions/Call.h"

namespace bucketscope::functions {

/// printf(), after Java's Formatter.
Result<ExpressionPtr> bindPrintf(Call& call);

} // namespace bucketscope::functions

#pragma once

#include "core/query/expression/Rows.h"

namespace bucketscope {

/// Binary values that compare as Hive compares `values`, of any type: NaN equals itself and is the
/// largest number, -0.0 equals 0.0, and a NULL within a value is the smallest. NULL stays NULL.
Result<ArrayPtr> sortKeys(const ArrayPtr& values);

/// Stand-ins that Arrow's kernels compare as Hive compares `values`: integers for floating-point
/// numbers, sort keys for nested values, and other values as they are.
Result<Datum> comparable(const Datum& values);

} // namespace bucketscope

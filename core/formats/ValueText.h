#pragma once

#include "core/base/Batch.h"
#include "core/base/Job.h"
#include "core/table/Type.h"

namespace bucketscope {

/// Each value as Hive prints it in a result: `1.0E7`, a decimal with its type's scale, nested
/// values as JSON, binary as its bytes. Gives utf8, and NULL stays NULL.
Result<ArrayPtr> formatValues(const ArrayPtr& values, const Type& type);

/// Reads utf8 `texts` as LazySimpleSerDe reads fields of a primitive type: a bad value is NULL, a
/// VARCHAR is cut and a CHAR padded. Bad values and cut timestamps are counted in `tally`.
/// ParseValue.h and PrintValue.h do the same for single values.
Result<ArrayPtr> parseValues(const ArrayPtr& texts, const Type& type, Tally& tally);

} // namespace bucketscope

#pragma once

#include "core/base/Batch.h"

namespace bucketscope {

/// The same values, with nothing under a NULL array, map or struct. Arrow allows leftovers there,
/// which Parquet refuses and ORC would take for the values of the next row.
Result<ArrayPtr> packed(const ArrayPtr& values);

} // namespace bucketscope

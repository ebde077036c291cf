#pragma once

#include "core/base/Batch.h"
#include "core/formats/text/Dialect.h"

namespace bucketscope {

/// The values as they stand between the delimiters of a line, as utf8 with NULL left as NULL.
/// Fails, naming the value and the remedy, where a reader would not get the same value back.
Result<ArrayPtr> encodeFields(const ArrayPtr& values, const Type& type, const Dialect& dialect,
                              bool isLastColumn);

} // namespace bucketscope

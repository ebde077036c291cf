#pragma once

#include "core/base/Batch.h"
#include "core/table/Type.h"

namespace bucketscope {

/// The least and greatest of some values, as Hive prints them. Either may be unknown.
struct ValueRange {
    std::optional<std::string> min;
    std::optional<std::string> max;
};

/// The least and the greatest value in `arrays`, which have one primitive type and are not none.
/// Both are NULL when all values are. NaN counts only when there is no number.
Result<ArrayPtr> extremesOf(const std::vector<ArrayPtr>& arrays);

/// The same as text.
Result<ValueRange> rangeOf(const std::vector<ArrayPtr>& arrays, const Type& type);

} // namespace bucketscope

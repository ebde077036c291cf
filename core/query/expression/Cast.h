#pragma once

#include "core/query/expression/Expression.h"

namespace bucketscope {

/// Hive's CAST, which INSERT also applies to each column. `value` itself if it has that type.
/// A value that does not fit becomes NULL and is counted.
Result<ExpressionPtr> makeCast(const ExpressionPtr& value, const Type& type);

/// The type in which Hive compares the two, as in a join key.
Result<Type> comparisonType(const Type& a, const Type& b);
/// The type that holds both, as in CASE, COALESCE and UNION.
Result<Type> commonType(const Type& a, const Type& b);

} // namespace bucketscope

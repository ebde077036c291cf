#pragma once

#include "core/base/Batch.h"
#include "core/base/Job.h"
#include "core/table/Type.h"

namespace orc {
class Type;
struct ColumnVectorBatch;
} // namespace orc

/// Between liborc's vectors and Arrow's arrays. Arrow's own adapter goes through nanoseconds, which
/// end in the year 2262. The vectors are liborc's tight ones, whose numbers have their own width.
namespace bucketscope {

/// Refuses, by name, a type that we have no equal of.
Result<Type> hiveTypeOf(const orc::Type& type);
std::unique_ptr<orc::Type> orcTypeOf(const Type& type);

/// The first `rows` of a vector. `type` is hiveTypeOf() its own. A CHAR is left as it is stored.
Result<ArrayPtr> fromOrc(const orc::ColumnVectorBatch& vector, int64_t rows, const Type& type,
                         Tally& tally);

/// The vector points into the text of `values`, which must outlive its use.
Status toOrc(const ArrayPtr& values, const Type& type, orc::ColumnVectorBatch& vector);

} // namespace bucketscope

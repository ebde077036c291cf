#pragma once

#include "core/base/Batch.h"
#include "core/base/Job.h"
#include "core/table/Type.h"

namespace bucketscope {

/// The text of one value. One with no data, `Field()`, is NULL, unlike an empty one.
using Field = std::string_view;

inline bool isNull(Field field)
{
    return field.data() == nullptr;
}

/// How BINARY is written in text.
enum class BinaryText { Base64, Raw };

/// As parseValues(), for readers that have cut their own fields. The type is primitive.
Result<ArrayPtr> parseFields(std::span<const Field> fields, const Type& type, Tally& tally,
                             BinaryText binary = BinaryText::Base64);

struct Validity {
    std::shared_ptr<arrow::Buffer> bits; ///< Null when no field is NULL.
    int64_t nulls = 0;
};
Result<Validity> validityOf(std::span<const Field> fields);

} // namespace bucketscope

#include "core/formats/columnar/Packed.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/compute/api_vector.h>

#include <numeric>

namespace bucketscope {

Result<ArrayPtr> packed(const ArrayPtr& values)
{
    if (values->num_fields() == 0)
        return values;
    // Taking a NULL index gives NULL at every level, and so an empty collection.
    std::vector<int64_t> rows(values->offset() + values->length());
    std::iota(rows.begin(), rows.end(), -values->offset());
    const ArrayPtr indices = arrow::MakeArray(
        arrow::ArrayData::Make(arrow::int64(), values->length(),
                               {values->null_bitmap(), arrow::Buffer::FromVector(std::move(rows))},
                               values->null_count(), values->offset()));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr taken, arrow::compute::Take(*values, *indices));
    const auto data = taken->data()->Copy();
    for (auto& child : data->child_data) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr inner, packed(arrow::MakeArray(child)));
        child = inner->data();
    }
    return arrow::MakeArray(data);
}

} // namespace bucketscope

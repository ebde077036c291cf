#include "core/query/functions/Lists.h"

#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>

#include <algorithm>
#include <numeric>

namespace bucketscope::functions {

ArrayPtr itemsOf(const arrow::Array& lists, int part)
{
    const auto& items = lists.data()->child_data[0];
    if (lists.type_id() != arrow::Type::MAP)
        return arrow::MakeArray(items);
    return arrow::MakeArray(items->child_data[part]->Slice(items->offset, items->length));
}

Result<ArrayPtr> takeItems(const ArrayPtr& items, std::vector<int32_t> indices)
{
    const int64_t count = std::ssize(indices);
    const bool hasNulls = std::ranges::find(indices, -1) != indices.end();
    Datum places = arrow::Int32Array(count, arrow::Buffer::FromVector(std::move(indices)));
    if (hasNulls) {
        const auto valid = [](int32_t i) { return i < 0 ? std::nullopt : std::optional(i); };
        ARROW_ASSIGN_OR_RAISE(places, mapValues({places}, count, valid));
    }
    ARROW_ASSIGN_OR_RAISE(const Datum taken, callArrow("take", {items, places}));
    return taken.make_array();
}

Result<Datum> assembleLists(const Type& type, const Datum& lengths,
                            const std::vector<ArrayPtr>& parts)
{
    const arrow::ArrayData& counts = *lengths.array();
    const std::span<const int32_t> each(counts.GetValues<int32_t>(1), counts.length);
    std::vector<int32_t> offsets(counts.length + 1);
    std::partial_sum(each.begin(), each.end(), offsets.begin() + 1);
    const ArrowType arrowType = type.toArrow();
    auto items = parts[0]->data();
    if (type.is(TypeKind::Map))
        items = arrow::ArrayData::Make(arrowType->field(0)->type(), items->length, {nullptr},
                                       {items, parts[1]->data()}, 0);
    return arrow::ArrayData::Make(
        arrowType, counts.length,
        {counts.buffers[0], arrow::Buffer::FromVector(std::move(offsets))}, {items},
        counts.GetNullCount());
}

Datum withItems(const arrow::Array& lists, const ArrayPtr& items)
{
    const auto data = lists.data()->Copy();
    data->type = arrow::list(items->type());
    data->child_data = {items->data()};
    return data;
}

} // namespace bucketscope::functions

#include "core/query/functions/Lists.h"

#include "core/base/Columns.h"
#include "core/query/expression/SortKeys.h"

#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/compute/api_vector.h>

#include <numeric>
#include <unordered_map>

namespace bucketscope::functions {

ArrayPtr itemsOf(const arrow::Array& lists, int part)
{
    const auto& items = lists.data()->child_data[0];
    if (lists.type_id() != arrow::Type::MAP)
        return arrow::MakeArray(items);
    return arrow::MakeArray(items->child_data[part]->Slice(items->offset, items->length));
}

Result<ArrayPtr> bytesFor(const ArrayPtr& values)
{
    return arrow::is_base_binary_like(values->type_id()) ? values : sortKeys(values);
}

Result<ArrayPtr> takeItems(const ArrayPtr& items, std::vector<int32_t> indices)
{
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr places, toIndices(std::move(indices)));
    return arrow::compute::Take(*items, *places);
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

Result<Datum> assembleMaps(const Type& type, const Datum& lengths, const ArrayPtr& keys,
                           const ArrayPtr& values)
{
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr bytes, bytesFor(keys));
    std::vector<int32_t> keptKeys;
    std::vector<int32_t> keptValues;
    int32_t entry = 0;
    const auto keepDistinct = [&](int32_t length) {
        std::unordered_map<std::string_view, size_t> places;
        for (const int32_t end = entry + length; entry < end; ++entry) {
            if (keys->IsNull(entry))
                continue;
            const std::string_view key = Reader<std::string_view>(*bytes->data())[entry];
            const auto [place, isNew] = places.emplace(key, keptKeys.size());
            if (isNew)
                keptKeys.push_back(entry);
            (isNew ? keptValues.emplace_back() : keptValues[place->second]) = entry;
        }
        return static_cast<int32_t>(places.size());
    };
    ARROW_ASSIGN_OR_RAISE(const Datum kept, mapValues({lengths}, lengths.length(), keepDistinct));
    std::vector<ArrayPtr> parts(2);
    ARROW_ASSIGN_OR_RAISE(parts[0], takeItems(keys, std::move(keptKeys)));
    ARROW_ASSIGN_OR_RAISE(parts[1], takeItems(values, std::move(keptValues)));
    return assembleLists(type, kept, parts);
}

Datum withItems(const arrow::Array& lists, const ArrayPtr& items)
{
    const auto data = lists.data()->Copy();
    data->type = arrow::list(items->type());
    data->child_data = {items->data()};
    return data;
}

} // namespace bucketscope::functions

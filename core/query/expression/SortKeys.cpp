#include "core/query/expression/SortKeys.h"

#include <arrow/array/array_nested.h>

#include <bit>
#include <cmath>

namespace bucketscope {
namespace {

int64_t orderOf(double value)
{
    if (std::isnan(value))
        return std::numeric_limits<int64_t>::max();
    const auto size = std::bit_cast<int64_t>(std::abs(value));
    return value < 0 ? -size : size;
}

/// Takes a signed little-endian integer.
void appendInteger(std::string& key, const char* bytes, int width)
{
    key += static_cast<char>(bytes[width - 1] ^ 0x80);
    key.append(std::reverse_iterator(bytes + width - 1), std::reverse_iterator(bytes));
}

void appendKey(std::string& key, const arrow::Array& values, int64_t row)
{
    // A byte of 0 ends a text or a list, and so sorts before anything that continues it.
    key += values.IsNull(row) ? '\1' : '\2';
    if (values.IsNull(row))
        return;
    const arrow::ArrayData& data = *values.data();
    const auto id = values.type_id();
    if (id == arrow::Type::BOOL) {
        key += Reader<bool>(data)[row] ? '\1' : '\0';
    } else if (arrow::is_floating(id)) {
        const int64_t order = orderOf(id == arrow::Type::FLOAT ? Reader<float>(data)[row]
                                                               : Reader<double>(data)[row]);
        appendInteger(key, reinterpret_cast<const char*>(&order), sizeof order);
    } else if (arrow::is_base_binary_like(id)) {
        for (const char byte : Reader<std::string_view>(data)[row])
            key.append({'\1', byte});
        key += '\0';
    } else if (id == arrow::Type::STRUCT) {
        for (int i = 0; i < values.num_fields(); ++i)
            appendKey(key, *static_cast<const arrow::StructArray&>(values).field(i), row);
    } else if (arrow::is_nested(id)) {
        const auto [begin, end] = Reader<Items>(data)[row];
        for (int32_t item = begin; item < end; ++item)
            appendKey(key, *static_cast<const arrow::ListArray&>(values).values(), item);
        key += '\0';
    } else {
        const int width = data.type->byte_width();
        appendInteger(key, data.GetValues<char>(1, (data.offset + row) * width), width);
    }
}

} // namespace

Result<ArrayPtr> sortKeys(const ArrayPtr& values)
{
    ARROW_ASSIGN_OR_RAISE(const Rows rows, Rows::of({values}, values->length()));
    std::string key;
    ARROW_ASSIGN_OR_RAISE(const Datum keys, mapRows(rows, arrow::binary(), [&](int64_t row) {
                              key.clear();
                              appendKey(key, *values, row);
                              return std::string_view(key);
                          }));
    return keys.make_array();
}

Result<Datum> comparable(const Datum& values)
{
    const auto id = values.type()->id();
    if (!arrow::is_floating(id) && !arrow::is_nested(id))
        return values;
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr array, toArray(values, 1));
    Datum keys;
    if (id == arrow::Type::DOUBLE) {
        const auto order = [](double value) { return orderOf(value); };
        ARROW_ASSIGN_OR_RAISE(keys, mapValues({array}, array->length(), order));
    } else if (id == arrow::Type::FLOAT) {
        const auto order = [](float value) { return orderOf(value); };
        ARROW_ASSIGN_OR_RAISE(keys, mapValues({array}, array->length(), order));
    } else {
        ARROW_ASSIGN_OR_RAISE(keys, sortKeys(array));
    }
    if (values.is_scalar())
        return keys.make_array()->GetScalar(0);
    return keys;
}

} // namespace bucketscope

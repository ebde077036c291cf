#include "core/formats/PrintValue.h"
#include "core/formats/TextColumn.h"
#include "core/formats/columnar/OrcVectors.h"
#include "core/hash/NestedParts.h"

#include <arrow/array/array_primitive.h>
#include <orc/Vector.hh>

namespace bucketscope {
namespace {

template <typename T, typename Vector>
Status copyNumbers(const arrow::Array& values, orc::ColumnVectorBatch& vector)
{
    std::copy_n(values.data()->GetValues<T>(1), values.length(),
                dynamic_cast<Vector&>(vector).data.data());
    return Status::OK();
}

Status copyBooleans(const arrow::Array& values, orc::ColumnVectorBatch& vector)
{
    int8_t* out = dynamic_cast<orc::ByteVectorBatch&>(vector).data.data();
    for (int64_t row = 0; row < values.length(); ++row)
        out[row] = static_cast<const arrow::BooleanArray&>(values).Value(row) ? 1 : 0;
    return Status::OK();
}

Status copyDecimals(const arrow::Array& values, orc::ColumnVectorBatch& vector)
{
    const auto* words = values.data()->GetValues<int64_t>(1, 2 * values.offset());
    auto* narrow = dynamic_cast<orc::Decimal64VectorBatch*>(&vector);
    auto* wide = dynamic_cast<orc::Decimal128VectorBatch*>(&vector);
    for (int64_t row = 0; row < values.length(); ++row) {
        if (narrow)
            narrow->values[row] = words[2 * row];
        else
            wide->values[row] = orc::Int128(words[2 * row + 1], words[2 * row]);
    }
    return Status::OK();
}

Status copyTimestamps(const arrow::Array& values, orc::ColumnVectorBatch& vector)
{
    const auto* micros = values.data()->GetValues<int64_t>(1);
    auto& out = dynamic_cast<orc::TimestampVectorBatch&>(vector);
    for (int64_t row = 0; row < values.length(); ++row) {
        out.data[row] = digits::floorDivide(micros[row], digits::microsPerSecond);
        out.nanoseconds[row] = digits::floorModulo(micros[row], digits::microsPerSecond) * 1000;
        // The format rounds these seconds towards zero, and so loses their sign.
        if (out.data[row] == -1 && out.nanoseconds[row] >= 1'000'000 && values.IsValid(row))
            return fail("ORC would give {} back a second late, like any fraction of the last "
                        "second of 1969. Store the table as Parquet",
                        print::text(print::timestamp, micros[row]));
    }
    return Status::OK();
}

Status pointAtTexts(const arrow::BinaryArray& values, orc::ColumnVectorBatch& vector)
{
    auto& out = dynamic_cast<orc::StringVectorBatch&>(vector);
    for (int64_t row = 0; row < values.length(); ++row) {
        const std::string_view text = values.value_length(row) == 0 ? "" : values.GetView(row);
        // liborc's pointers are not const, but it only reads through them.
        out.data[row] = const_cast<char*>(text.data());
        out.length[row] = std::ssize(text);
    }
    return Status::OK();
}

Status copyNested(const arrow::Array& values, const Type& type, orc::ColumnVectorBatch& vector)
{
    const NestedParts parts(values, type);
    std::vector<orc::ColumnVectorBatch*> children;
    int64_t* offsets = nullptr;
    if (auto* lists = dynamic_cast<orc::ListVectorBatch*>(&vector)) {
        children = {lists->elements.get()};
        offsets = lists->offsets.data();
    } else if (auto* maps = dynamic_cast<orc::MapVectorBatch*>(&vector)) {
        children = {maps->keys.get(), maps->elements.get()};
        offsets = maps->offsets.data();
    } else {
        children = dynamic_cast<orc::StructVectorBatch&>(vector).fields;
    }
    for (int64_t row = 0; offsets != nullptr && row <= values.length(); ++row)
        offsets[row] = parts.begin(row);
    for (size_t i = 0; i < children.size(); ++i)
        ARROW_RETURN_NOT_OK(toOrc(parts.children[i], type.children[i], *children[i]));
    return Status::OK();
}

} // namespace

Status toOrc(const ArrayPtr& values, const Type& type, orc::ColumnVectorBatch& vector)
{
    vector.resize(values->length());
    vector.numElements = values->length();
    vector.hasNulls = values->null_count() > 0;
    for (int64_t row = 0; row < values->length(); ++row)
        vector.notNull.data()[row] = values->IsValid(row) ? 1 : 0;
    switch (type.kind) {
    case TypeKind::Void:
        return Status::OK();
    case TypeKind::Boolean:
        return copyBooleans(*values, vector);
    case TypeKind::TinyInt:
        return copyNumbers<int8_t, orc::ByteVectorBatch>(*values, vector);
    case TypeKind::SmallInt:
        return copyNumbers<int16_t, orc::ShortVectorBatch>(*values, vector);
    case TypeKind::Int:
        return copyNumbers<int32_t, orc::IntVectorBatch>(*values, vector);
    case TypeKind::BigInt:
        return copyNumbers<int64_t, orc::LongVectorBatch>(*values, vector);
    case TypeKind::Date:
        return copyNumbers<int32_t, orc::LongVectorBatch>(*values, vector);
    case TypeKind::Float:
        return copyNumbers<float, orc::FloatVectorBatch>(*values, vector);
    case TypeKind::Double:
        return copyNumbers<double, orc::DoubleVectorBatch>(*values, vector);
    case TypeKind::Decimal:
        return copyDecimals(*values, vector);
    case TypeKind::Timestamp:
        return copyTimestamps(*values, vector);
    default:
        return type.isNested() ? copyNested(*values, type, vector)
                               : pointAtTexts(asTexts(values), vector);
    }
}

} // namespace bucketscope

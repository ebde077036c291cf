#include "core/formats/ParseFields.h"

#include "core/formats/ParseValue.h"
#include "core/formats/TextColumn.h"

#include <arrow/array/util.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_ops.h>

#include <algorithm>

namespace bucketscope {
namespace {

using Fields = std::span<const Field>;
using BufferPtr = std::shared_ptr<arrow::Buffer>;

Result<BufferPtr> allSet(int64_t bits)
{
    ARROW_ASSIGN_OR_RAISE(BufferPtr bitmap, arrow::AllocateBitmap(bits));
    std::memset(bitmap->mutable_data(), 0xFF, bitmap->size());
    return bitmap;
}

/// Flattened, because an optional that a call returns through memory stalls the loop.
template <typename T, typename Parse>
[[gnu::flatten, gnu::noinline]] void parseInto(Fields fields, Parse parseOne, uint8_t* values,
                                               uint8_t* validity)
{
    for (int64_t row = 0; row < std::ssize(fields); ++row) {
        const Field field = fields[row];
        const std::optional<T> value = field.empty() ? std::nullopt : parseOne(field);
        if constexpr (std::is_same_v<T, bool>)
            arrow::bit_util::SetBitTo(values, row, value.value_or(false));
        else
            reinterpret_cast<T*>(values)[row] = value.value_or(T());
        if (!value) [[unlikely]]
            arrow::bit_util::ClearBit(validity, row);
    }
}

ArrayPtr finishFixed(Fields fields, const Type& type, const BufferPtr& values,
                     const BufferPtr& validity, Tally& tally)
{
    const int64_t rows = std::ssize(fields);
    const int64_t nulls = rows - arrow::internal::CountSetBits(validity->data(), 0, rows);
    if (nulls > 0)
        tally.nullified += nulls - std::ranges::count_if(fields, &Field::empty);
    return arrow::MakeArray(
        arrow::ArrayData::Make(type.toArrow(), rows, {validity, values}, nulls));
}

template <typename Parse>
Result<ArrayPtr> parseFixed(Fields fields, const Type& type, Tally& tally, Parse parseOne)
{
    using T = decltype(parseOne(Field()))::value_type;
    const int64_t rows = std::ssize(fields);
    ARROW_ASSIGN_OR_RAISE(const BufferPtr validity, allSet(rows));
    ARROW_ASSIGN_OR_RAISE(const BufferPtr values,
                          (std::is_same_v<T, bool>
                               ? allSet(rows)
                               : Result<BufferPtr>(arrow::AllocateBuffer(rows * sizeof(T)))));
    parseInto<T>(fields, parseOne, values->mutable_data(), validity->mutable_data());
    return finishFixed(fields, type, values, validity, tally);
}

template <typename T>
Result<ArrayPtr> parseIntegers(Fields fields, const Type& type, Tally& tally)
{
    return parseFixed(fields, type, tally, [](Field field) { return parse::integer<T>(field); });
}

Result<ArrayPtr> parseTimestamps(Fields fields, const Type& type, Tally& tally)
{
    return parseFixed(fields, type, tally, [&](Field field) -> std::optional<int64_t> {
        const auto parsed = parse::timestamp(field);
        if (!parsed)
            return std::nullopt;
        if (parsed->cut)
            ++tally.cutTimestamps;
        return parsed->micros;
    });
}

Result<ArrayPtr> copyFields(Fields fields)
{
    const int64_t rows = std::ssize(fields);
    int64_t total = 0;
    int64_t nulls = 0;
    for (const Field field : fields) {
        total += std::ssize(field);
        nulls += isNull(field) ? 1 : 0;
    }
    ARROW_ASSIGN_OR_RAISE(const TextRoom texts, TextRoom::allocate(rows, total));
    int32_t* offset = texts.offsets();
    char* const first = texts.bytes();
    char* end = first;
    for (const Field field : fields) {
        *offset++ = static_cast<int32_t>(end - first);
        end = copyText(end, field);
    }
    ARROW_ASSIGN_OR_RAISE(const Validity validity, nulls == 0 ? Validity() : validityOf(fields));
    return texts.finish(end, arrow::utf8(), validity.bits);
}

Result<ArrayPtr> parseTexts(Fields fields, const Type& type)
{
    ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, copyFields(fields));
    return fitTexts(texts, type);
}

Result<ArrayPtr> parseBinaries(Fields fields, const Type& type, BinaryText binary)
{
    ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, copyFields(fields));
    if (binary == BinaryText::Base64) {
        ARROW_ASSIGN_OR_RAISE(texts, mapTexts(texts, [](std::string_view text) {
                                  std::string bytes = parse::base64(text).value_or("");
                                  return bytes.empty() ? std::string(text) : bytes;
                              }));
    }
    return texts->View(type.toArrow());
}

} // namespace

Result<Validity> validityOf(Fields fields)
{
    Validity validity;
    ARROW_ASSIGN_OR_RAISE(validity.bits, allSet(std::ssize(fields)));
    for (int64_t row = 0; row < std::ssize(fields); ++row) {
        if (isNull(fields[row])) {
            arrow::bit_util::ClearBit(validity.bits->mutable_data(), row);
            ++validity.nulls;
        }
    }
    return validity.nulls == 0 ? Validity() : validity;
}

Result<ArrayPtr> parseFields(Fields fields, const Type& type, Tally& tally, BinaryText binary)
{
    switch (type.kind) {
    case TypeKind::Void:
        return arrow::MakeArrayOfNull(type.toArrow(), std::ssize(fields));
    case TypeKind::Boolean:
        return parseFixed(fields, type, tally, parse::boolean);
    case TypeKind::TinyInt:
        return parseIntegers<int8_t>(fields, type, tally);
    case TypeKind::SmallInt:
        return parseIntegers<int16_t>(fields, type, tally);
    case TypeKind::Int:
        return parseIntegers<int32_t>(fields, type, tally);
    case TypeKind::BigInt:
        return parseIntegers<int64_t>(fields, type, tally);
    case TypeKind::Decimal:
        return parseFixed(fields, type, tally, [&](Field field) {
            return parse::decimal(field, type.precision, type.scale);
        });
    case TypeKind::Float:
        return parseFixed(fields, type, tally, parse::float32);
    case TypeKind::Double:
        return parseFixed(fields, type, tally, [](Field field) { return parse::float64(field); });
    case TypeKind::String:
    case TypeKind::Varchar:
    case TypeKind::Char:
        return parseTexts(fields, type);
    case TypeKind::Binary:
        return parseBinaries(fields, type, binary);
    case TypeKind::Date:
        return parseFixed(fields, type, tally, [](Field field) { return parse::date(field); });
    case TypeKind::Timestamp:
        return parseTimestamps(fields, type, tally);
    default:
        return fail("Text cannot be read as {}", type.name());
    }
}

} // namespace bucketscope

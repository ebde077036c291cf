#include "core/formats/ParseFields.h"

#include "core/formats/ParseValue.h"
#include "core/formats/TextColumn.h"

#include <arrow/array/util.h>
#include <arrow/util/bit_util.h>

namespace bucketscope {
namespace {

using Fields = std::span<const Field>;
using BufferPtr = std::shared_ptr<arrow::Buffer>;

/// Costs nothing until the first NULL.
class NullMarks {
public:
    explicit NullMarks(int64_t rows) : m_rows(rows) {}

    Status mark(int64_t row)
    {
        if (m_validity.nulls++ == 0) {
            ARROW_ASSIGN_OR_RAISE(m_validity.bits, arrow::AllocateBitmap(m_rows));
            std::memset(m_validity.bits->mutable_data(), 0xFF, m_validity.bits->size());
        }
        arrow::bit_util::ClearBit(m_validity.bits->mutable_data(), row);
        return Status::OK();
    }
    const Validity& validity() const { return m_validity; }

private:
    int64_t m_rows;
    Validity m_validity;
};

template <typename Parse>
Result<ArrayPtr> parseFixed(Fields fields, const Type& type, Tally& tally, Parse parseOne)
{
    using T = decltype(parseOne(Field()))::value_type;
    constexpr bool isBit = std::is_same_v<T, bool>;
    const int64_t rows = std::ssize(fields);
    ARROW_ASSIGN_OR_RAISE(const BufferPtr buffer,
                          isBit ? arrow::AllocateEmptyBitmap(rows)
                                : Result<BufferPtr>(arrow::AllocateBuffer(rows * sizeof(T))));
    uint8_t* values = buffer->mutable_data();
    NullMarks nulls(rows);
    int64_t bad = 0;
    for (int64_t row = 0; row < rows; ++row) {
        const Field field = fields[row];
        const std::optional<T> value = field.empty() ? std::nullopt : parseOne(field);
        if constexpr (isBit)
            arrow::bit_util::SetBitTo(values, row, value.value_or(false));
        else
            reinterpret_cast<T*>(values)[row] = value.value_or(T());
        if (!value) [[unlikely]] {
            bad += field.empty() ? 0 : 1;
            ARROW_RETURN_NOT_OK(nulls.mark(row));
        }
    }
    tally.nullified += bad;
    const auto& [bits, count] = nulls.validity();
    return arrow::MakeArray(arrow::ArrayData::Make(type.toArrow(), rows, {bits, buffer}, count));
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
    for (const Field field : fields)
        total += std::ssize(field);
    ARROW_RETURN_NOT_OK(checkTextBytes(total));
    ARROW_ASSIGN_OR_RAISE(const BufferPtr offsets, arrow::AllocateBuffer((rows + 1) * 4));
    ARROW_ASSIGN_OR_RAISE(const BufferPtr bytes, arrow::AllocateBuffer(total));
    auto* offset = offsets->mutable_data_as<int32_t>();
    char* text = bytes->mutable_data_as<char>();
    int32_t used = 0;
    for (const Field field : fields) {
        *offset++ = used;
        copyText(text + used, field);
        used += static_cast<int32_t>(field.size());
    }
    *offset = used;
    ARROW_ASSIGN_OR_RAISE(const Validity validity, validityOf(fields));
    return std::make_shared<arrow::StringArray>(rows, offsets, bytes, validity.bits,
                                                validity.nulls);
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
    NullMarks nulls(std::ssize(fields));
    for (int64_t row = 0; row < std::ssize(fields); ++row) {
        if (isNull(fields[row]))
            ARROW_RETURN_NOT_OK(nulls.mark(row));
    }
    return nulls.validity();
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

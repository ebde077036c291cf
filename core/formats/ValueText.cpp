#include "core/formats/ValueText.h"

#include "core/formats/ParseFields.h"
#include "core/formats/PrintValue.h"
#include "core/formats/TextColumn.h"

#include <arrow/array/array_primitive.h>
#include <arrow/array/util.h>

namespace bucketscope {
namespace {

template <typename PrintRow>
Result<ArrayPtr> printRows(const ArrayPtr& values, PrintRow printRow)
{
    const int64_t rows = values->length();
    ARROW_ASSIGN_OR_RAISE(const TextRoom texts, TextRoom::allocate(rows, rows * print::maxBytes));
    ARROW_ASSIGN_OR_RAISE(auto validity, validityOf(*values));
    const uint8_t* present = validity ? validity->data() : nullptr;
    int32_t* offsets = texts.offsets();
    char* const first = texts.bytes();
    char* end = first;
    for (int64_t row = 0; row < rows; ++row) {
        offsets[row] = static_cast<int32_t>(end - first);
        if (!present || arrow::bit_util::GetBit(present, row))
            end = printRow(end, row);
    }
    return texts.finish(end, arrow::utf8(), std::move(validity));
}

template <typename T, typename Printer>
Result<ArrayPtr> printAs(const ArrayPtr& values, Printer printer)
{
    const T* raw = values->data()->GetValues<T>(1);
    return printRows(values, [&](char* out, int64_t row) { return printer(out, raw[row]); });
}

Result<ArrayPtr> printDecimals(const ArrayPtr& values, int scale)
{
    const auto& decimals = static_cast<const arrow::FixedSizeBinaryArray&>(*values);
    return printRows(values, [&](char* out, int64_t row) {
        digits::Int128 unscaled = 0;
        std::memcpy(&unscaled, decimals.GetValue(row), sizeof unscaled);
        return print::decimal(out, unscaled, scale);
    });
}

std::string jsonString(std::string_view text)
{
    constexpr std::string_view escaped = "\"\\\b\f\n\r\t";
    constexpr std::string_view letters = "\"\\bfnrt";
    std::string json = "\"";
    for (const char c : text) {
        if (const size_t found = escaped.find(c); found != std::string_view::npos)
            json += {'\\', letters[found]};
        else if (static_cast<unsigned char>(c) < ' ')
            json += fmt::format("\\u{:04x}", static_cast<int>(c));
        else
            json += c;
    }
    return json + '"';
}

Result<ArrayPtr> printJsonPart(const ArrayPtr& values, const Type& type)
{
    ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, formatValues(values, type));
    if (type.isText() || type.isTemporal())
        return mapTexts(texts, jsonString);
    return texts;
}

Result<ArrayPtr> printJson(const ArrayPtr& values, const Type& type)
{
    const bool isArray = type.is(TypeKind::Array);
    Punctuation json{isArray ? "[" : "{", isArray ? "]" : "}", ",", ":", "null"};
    for (const std::string& name : type.fieldNames)
        json.labels.push_back(jsonString(name) + ":");
    return joinNested(values, type, json, printJsonPart);
}

} // namespace

Result<ArrayPtr> formatValues(const ArrayPtr& values, const Type& type)
{
    switch (type.kind) {
    case TypeKind::Void:
        return arrow::MakeArrayOfNull(arrow::utf8(), values->length());
    case TypeKind::Boolean:
        return printRows(values, [&](char* out, int64_t row) {
            return print::boolean(out, static_cast<const arrow::BooleanArray&>(*values).Value(row));
        });
    case TypeKind::TinyInt:
        return printAs<int8_t>(values, print::integer);
    case TypeKind::SmallInt:
        return printAs<int16_t>(values, print::integer);
    case TypeKind::Int:
        return printAs<int32_t>(values, print::integer);
    case TypeKind::BigInt:
        return printAs<int64_t>(values, print::integer);
    case TypeKind::Decimal:
        return printDecimals(values, type.scale);
    case TypeKind::Float:
        return printAs<float>(values, print::float32);
    case TypeKind::Double:
        return printAs<double>(values, print::float64);
    case TypeKind::String:
    case TypeKind::Varchar:
    case TypeKind::Char:
        return values;
    case TypeKind::Binary:
        return values->View(arrow::utf8());
    case TypeKind::Date:
        return printAs<int32_t>(values, print::date);
    case TypeKind::Timestamp:
        return printAs<int64_t>(values, print::timestamp);
    default:
        return printJson(values, type);
    }
}

Result<ArrayPtr> parseValues(const ArrayPtr& texts, const Type& type, Tally& tally)
{
    if (type.isText())
        return fitTexts(texts, type);
    const arrow::BinaryArray& source = asTexts(texts);
    std::vector<Field> fields(source.length());
    for (int64_t row = 0; row < source.length(); ++row) {
        if (source.IsValid(row))
            fields[row] = source.value_length(row) == 0 ? "" : source.GetView(row);
    }
    return parseFields(fields, type, tally);
}

} // namespace bucketscope

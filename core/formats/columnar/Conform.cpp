#include "core/formats/columnar/Conform.h"

#include "core/base/Text.h"
#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"
#include "core/hash/Digits.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

namespace bucketscope {
namespace {

using Id = arrow::Type;

Result<Type> structTypeOf(const arrow::DataType& type)
{
    Type result{TypeKind::Struct};
    for (const auto& field : type.fields()) {
        ARROW_ASSIGN_OR_RAISE(result.children.emplace_back(), hiveTypeOf(*field->type()));
        result.fieldNames.push_back(lowerCase(field->name()));
    }
    return result;
}

std::optional<TypeKind> plainKindOf(Id::type id)
{
    // An unsigned integer takes the next wider type. Hive has no time of day, so that is text.
    static const std::unordered_map<Id::type, TypeKind> kinds = {
        {Id::NA, TypeKind::String},           {Id::BOOL, TypeKind::Boolean},
        {Id::INT8, TypeKind::TinyInt},        {Id::UINT8, TypeKind::SmallInt},
        {Id::INT16, TypeKind::SmallInt},      {Id::UINT16, TypeKind::Int},
        {Id::INT32, TypeKind::Int},           {Id::UINT32, TypeKind::BigInt},
        {Id::INT64, TypeKind::BigInt},        {Id::HALF_FLOAT, TypeKind::Float},
        {Id::FLOAT, TypeKind::Float},         {Id::DOUBLE, TypeKind::Double},
        {Id::STRING, TypeKind::String},       {Id::LARGE_STRING, TypeKind::String},
        {Id::STRING_VIEW, TypeKind::String},  {Id::BINARY, TypeKind::Binary},
        {Id::LARGE_BINARY, TypeKind::Binary}, {Id::BINARY_VIEW, TypeKind::Binary},
        {Id::DATE32, TypeKind::Date},         {Id::FIXED_SIZE_BINARY, TypeKind::Binary},
        {Id::DATE64, TypeKind::Date},         {Id::TIMESTAMP, TypeKind::Timestamp},
        {Id::TIME32, TypeKind::String},       {Id::TIME64, TypeKind::String},
        {Id::DURATION, TypeKind::BigInt}};
    const auto found = kinds.find(id);
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

bool isUuid(const arrow::DataType& type)
{
    return type.id() == Id::EXTENSION &&
           static_cast<const arrow::ExtensionType&>(type).extension_name() == "arrow.uuid";
}

/// In the usual five groups of hexadecimal digits.
Result<ArrayPtr> uuidTexts(const arrow::FixedSizeBinaryArray& uuids)
{
    constexpr int64_t length = 36;
    return buildTexts(uuids, length * uuids.length(), [&](int64_t row, arrow::BufferBuilder& text) {
        const auto group = [&](int first, int end) {
            return fmt::join(uuids.GetValue(row) + first, uuids.GetValue(row) + end, "");
        };
        return text.Append(fmt::format("{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", group(0, 4),
                                       group(4, 6), group(6, 8), group(8, 10), group(10, 16)));
    });
}

Result<ArrayPtr> conformExtension(const arrow::ExtensionArray& values, const Type& type,
                                  Tally& tally)
{
    ArrayPtr plain = values.storage();
    if (isUuid(*values.type()) && type.isText()) {
        ARROW_ASSIGN_OR_RAISE(plain,
                              uuidTexts(static_cast<const arrow::FixedSizeBinaryArray&>(*plain)));
    }
    return conform(plain, type, tally);
}

bool converts(const Type& from, const Type& to)
{
    const auto isBytes = [](const Type& type) {
        return type.isText() || type.is(TypeKind::Binary);
    };
    if (from.isNumber() && to.isNumber())
        return from.isInteger() || from.kind <= to.kind;
    return from.kind == to.kind || (isBytes(from) && isBytes(to)) ||
           (from.is(TypeKind::Date) && to.is(TypeKind::Timestamp));
}

Result<ArrayPtr> castTo(const ArrayPtr& values, const std::shared_ptr<arrow::DataType>& type)
{
    if (values->type()->Equals(*type))
        return values;
    arrow::compute::CastOptions options;
    options.allow_float_truncate = true;
    options.allow_invalid_utf8 = true;
    return arrow::compute::Cast(*values, type, options);
}

bool hasNanoseconds(const arrow::Array& values)
{
    return values.type_id() == Id::TIMESTAMP &&
           static_cast<const arrow::TimestampType&>(*values.type()).unit() == arrow::TimeUnit::NANO;
}

/// Rounds down, as cutting the printed digits does. Arrow's cast would round towards 1970.
Result<ArrayPtr> cutNanoseconds(const ArrayPtr& values, const Type& type, Tally& tally)
{
    const auto* nanos = values->data()->GetValues<int64_t>(1);
    std::vector<int64_t> micros(values->length());
    int64_t cut = 0;
    for (int64_t row = 0; row < values->length(); ++row) {
        micros[row] = digits::floorDivide(nanos[row], 1000);
        cut += nanos[row] % 1000 != 0 && values->IsValid(row) ? 1 : 0;
    }
    tally.cutTimestamps += cut;
    ARROW_ASSIGN_OR_RAISE(const auto validity, validityOf(*values));
    return arrow::MakeArray(
        arrow::ArrayData::Make(type.toArrow(), values->length(),
                               {validity, arrow::Buffer::FromVector(std::move(micros))}));
}

Result<ArrayPtr> conformPrimitives(ArrayPtr values, const Type& type, Tally& tally)
{
    if (hasNanoseconds(*values))
        return cutNanoseconds(values, type, tally);
    // Arrow wants room for every digit of the integer type, whatever the values are.
    if (arrow::is_integer(values->type_id()) && type.is(TypeKind::Decimal)) {
        ARROW_ASSIGN_OR_RAISE(values, castTo(values, arrow::decimal128(20, 0)));
    }
    ARROW_ASSIGN_OR_RAISE(values, castTo(values, type.toArrow()));
    return fitTexts(values, type);
}

ArrayPtr withChildren(const arrow::Array& values, std::shared_ptr<arrow::DataType> type,
                      const std::vector<ArrayPtr>& children)
{
    const auto data = values.data()->Copy();
    data->type = std::move(type);
    data->child_data.clear();
    for (const ArrayPtr& child : children)
        data->child_data.push_back(child->data());
    return arrow::MakeArray(data);
}

Result<ArrayPtr> conformChild(const arrow::Array& values, int child, const Type& type, Tally& tally)
{
    if (child < 0)
        return arrow::MakeArrayOfNull(type.toArrow(), values.offset() + values.length());
    return conform(arrow::MakeArray(values.data()->child_data[child]), type, tally);
}

Result<ArrayPtr> conformStructs(const arrow::Array& values, const Type& type, Tally& tally)
{
    std::vector<std::string> names;
    for (const auto& field : values.type()->fields())
        names.push_back(field->name());
    ARROW_ASSIGN_OR_RAISE(const std::vector<int> positions, matchNames(type.fieldNames, names));
    std::vector<ArrayPtr> children;
    for (size_t i = 0; i < positions.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(children.emplace_back(),
                              conformChild(values, positions[i], type.children[i], tally));
    }
    return withChildren(values, type.toArrow(), children);
}

Result<ArrayPtr> conformArrays(const ArrayPtr& values, const Type& type, Tally& tally)
{
    ARROW_ASSIGN_OR_RAISE(const auto lists, castTo(values, arrow::list(values->type()->field(0))));
    ARROW_ASSIGN_OR_RAISE(const auto items, conformChild(*lists, 0, type.children[0], tally));
    return withChildren(*lists, type.toArrow(), {items});
}

Result<ArrayPtr> conformMaps(const arrow::Array& values, const Type& type, Tally& tally)
{
    const ArrayPtr entries = arrow::MakeArray(values.data()->child_data[0]);
    ARROW_ASSIGN_OR_RAISE(const auto keys, conformChild(*entries, 0, type.children[0], tally));
    ARROW_ASSIGN_OR_RAISE(const auto items, conformChild(*entries, 1, type.children[1], tally));
    const auto maps = type.toArrow();
    return withChildren(values, maps,
                        {withChildren(*entries, maps->field(0)->type(), {keys, items})});
}

} // namespace

Result<Type> hiveTypeOf(const arrow::DataType& type)
{
    if (const auto kind = plainKindOf(type.id()))
        return Type{*kind};
    if (type.id() == Id::UINT64)
        return Type::decimal(20, 0);
    if (type.id() == Id::DICTIONARY)
        return hiveTypeOf(*static_cast<const arrow::DictionaryType&>(type).value_type());
    if (isUuid(type))
        return Type{TypeKind::String};
    if (type.id() == Id::EXTENSION)
        return hiveTypeOf(*static_cast<const arrow::ExtensionType&>(type).storage_type());
    if (type.id() == Id::STRUCT)
        return structTypeOf(type);
    if (type.id() == Id::MAP) {
        ARROW_ASSIGN_OR_RAISE(const Type entry, structTypeOf(*type.field(0)->type()));
        return Type::map(entry.children[0], entry.children[1]);
    }
    if (arrow::is_list(type.id())) {
        ARROW_ASSIGN_OR_RAISE(Type element, hiveTypeOf(*type.field(0)->type()));
        return Type::array(std::move(element));
    }
    const auto* decimal = dynamic_cast<const arrow::DecimalType*>(&type);
    if (decimal && decimal->precision() <= Type::maxPrecision)
        return Type::decimal(decimal->precision(), decimal->scale());
    return fail("No Hive type can hold {}. Declare the table without this column", type.ToString());
}

Result<std::vector<int>> matchNames(const std::vector<std::string>& wanted,
                                    const std::vector<std::string>& inFile)
{
    constexpr int ambiguous = -2;
    std::unordered_map<std::string, int> byName;
    for (int i = 0; i < std::ssize(inFile); ++i) {
        if (const auto [entry, isNew] = byName.emplace(lowerCase(inFile[i]), i); !isNew)
            entry->second = ambiguous;
    }
    std::vector<int> positions;
    for (const std::string& name : wanted) {
        const auto found = byName.find(lowerCase(name));
        positions.push_back(found == byName.end() ? -1 : found->second);
        if (positions.back() == ambiguous)
            return fail("The file has more than one column named {}, when case is ignored. Write "
                        "it again with distinct names",
                        name);
    }
    return positions;
}

std::vector<int> matchPositions(size_t wanted, size_t inFile)
{
    std::vector<int> positions(wanted, -1);
    for (size_t i = 0; i < std::min(wanted, inFile); ++i)
        positions[i] = static_cast<int>(i);
    return positions;
}

Result<ArrayPtr> conform(const ArrayPtr& values, const Type& type, Tally& tally)
{
    if (values->type_id() == Id::NA)
        return arrow::MakeArrayOfNull(type.toArrow(), values->length());
    if (values->type_id() == Id::EXTENSION)
        return conformExtension(static_cast<const arrow::ExtensionArray&>(*values), type, tally);
    if (const auto* coded = dynamic_cast<const arrow::DictionaryType*>(values->type().get())) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr decoded, castTo(values, coded->value_type()));
        return conform(decoded, type, tally);
    }
    // Only text holds every digit of these.
    if (hasNanoseconds(*values) && type.is(TypeKind::String))
        return castTo(values, type.toArrow());
    ARROW_ASSIGN_OR_RAISE(const Type from, hiveTypeOf(*values->type()));
    if (type.is(TypeKind::String) &&
        (from.isNumber() || from.isTemporal() || from.is(TypeKind::Boolean))) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr typed, conform(values, from, tally));
        return formatValues(typed, from);
    }
    if (!converts(from, type))
        return fail("The file has {} where the table declares {}. Declare the type that the file "
                    "has, and CAST in the query",
                    from.name(), type.name());
    if (type.is(TypeKind::Struct))
        return conformStructs(*values, type, tally);
    if (type.is(TypeKind::Array))
        return conformArrays(values, type, tally);
    if (type.is(TypeKind::Map))
        return conformMaps(*values, type, tally);
    Result<ArrayPtr> result = conformPrimitives(values, type, tally);
    if (result.status().IsInvalid())
        return fail("A value does not fit {} ({}). Declare the column as {}", type.name(),
                    result.status().message(), from.name());
    return result;
}

ColumnChoice::ColumnChoice(const Schema& table, const std::vector<int>& positions,
                           const std::vector<int>& columns)
{
    for (const int column : columns) {
        m_wanted.push_back(table[column]);
        m_positions.push_back(positions[column]);
        if (positions[column] >= 0)
            m_fileColumns.push_back(positions[column]);
    }
    std::ranges::sort(m_fileColumns);
}

Result<Batch> ColumnChoice::arrange(const std::vector<ArrayPtr>& read, int64_t rows,
                                    Tally& tally) const
{
    std::vector<ArrayPtr> arrays;
    for (size_t i = 0; i < m_wanted.size(); ++i) {
        const Column& column = m_wanted[i];
        const auto at = std::ranges::lower_bound(m_fileColumns, m_positions[i]);
        Result<ArrayPtr> values =
            m_positions[i] < 0 ? arrow::MakeArrayOfNull(column.type.toArrow(), rows)
                               : conform(read[at - m_fileColumns.begin()], column.type, tally);
        ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(),
                              about("Column " + column.name, std::move(values)));
    }
    return makeBatch(std::move(arrays), rows);
}

BatchStream ColumnChoice::nullRows(int64_t rows) const
{
    return [choice = *this, rows]() mutable -> Result<Batch> {
        if (rows <= 0)
            return Batch();
        const int64_t count = std::min(rows, batchRows);
        rows -= count;
        Tally unused;
        return choice.arrange({}, count, unused);
    };
}

} // namespace bucketscope

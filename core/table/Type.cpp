#include "core/table/Type.h"

#include "core/base/Text.h"

#include <arrow/type.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace bucketscope {
namespace {

constexpr std::array<std::string_view, 18> kindNames = {
    "void",   "boolean", "tinyint", "smallint", "int",  "bigint",    "decimal", "float", "double",
    "string", "varchar", "char",    "binary",   "date", "timestamp", "array",   "map",   "struct"};

} // namespace

Type Type::array(Type element)
{
    return {.kind = TypeKind::Array, .children = {std::move(element)}};
}

Type Type::map(Type key, Type value)
{
    return {.kind = TypeKind::Map, .children = {std::move(key), std::move(value)}};
}

std::string Type::name() const
{
    if (kind == TypeKind::Decimal)
        return fmt::format("decimal({},{})", precision, scale);
    if (kind == TypeKind::Varchar || kind == TypeKind::Char)
        return fmt::format("{}({})", kindName(kind), precision);
    if (!isNested())
        return std::string(kindName(kind));
    std::vector<std::string> parts;
    parts.reserve(children.size());
    for (size_t i = 0; i < children.size(); ++i)
        parts.push_back((is(TypeKind::Struct) ? fieldNames[i] + ":" : "") + children[i].name());
    return fmt::format("{}<{}>", kindName(kind), joined(parts, ","));
}

std::shared_ptr<arrow::DataType> Type::toArrow() const
{
    switch (kind) {
    case TypeKind::Void:
        return arrow::null();
    case TypeKind::Boolean:
        return arrow::boolean();
    case TypeKind::TinyInt:
        return arrow::int8();
    case TypeKind::SmallInt:
        return arrow::int16();
    case TypeKind::Int:
        return arrow::int32();
    case TypeKind::BigInt:
        return arrow::int64();
    case TypeKind::Decimal:
        return arrow::decimal128(precision, scale);
    case TypeKind::Float:
        return arrow::float32();
    case TypeKind::Double:
        return arrow::float64();
    case TypeKind::String:
    case TypeKind::Varchar:
    case TypeKind::Char:
        return arrow::utf8();
    case TypeKind::Binary:
        return arrow::binary();
    case TypeKind::Date:
        return arrow::date32();
    case TypeKind::Timestamp:
        return arrow::timestamp(arrow::TimeUnit::MICRO);
    case TypeKind::Array:
        return arrow::list(children[0].toArrow());
    case TypeKind::Map:
        return arrow::map(children[0].toArrow(), children[1].toArrow());
    case TypeKind::Struct:
        break;
    }
    arrow::FieldVector fields;
    for (size_t i = 0; i < children.size(); ++i)
        fields.push_back(arrow::field(fieldNames[i], children[i].toArrow()));
    return arrow::struct_(fields);
}

std::string_view kindName(TypeKind kind)
{
    return kindNames[static_cast<size_t>(kind)];
}

std::optional<TypeKind> kindNamed(std::string_view name)
{
    const auto* found = std::ranges::find(kindNames, name);
    if (found == kindNames.end())
        return std::nullopt;
    return static_cast<TypeKind>(found - kindNames.begin());
}

std::optional<int> findColumn(const Schema& schema, std::string_view name)
{
    const auto found = std::ranges::find(schema, name, &Column::name);
    if (found == schema.end())
        return std::nullopt;
    return static_cast<int>(found - schema.begin());
}

std::vector<std::string> columnNames(const Schema& schema)
{
    std::vector<std::string> names(schema.size());
    std::ranges::transform(schema, names.begin(), &Column::name);
    return names;
}

std::vector<Type> columnTypes(const Schema& schema)
{
    std::vector<Type> types(schema.size());
    std::ranges::transform(schema, types.begin(), &Column::type);
    return types;
}

std::shared_ptr<arrow::Schema> toArrow(const Schema& schema)
{
    arrow::FieldVector fields;
    for (const Column& column : schema)
        fields.push_back(arrow::field(column.name, column.type.toArrow()));
    return arrow::schema(std::move(fields));
}

} // namespace bucketscope

#include "core/warehouse/JsonFile.h"

#include "core/sql/Parser.h"

#include <algorithm>

namespace bucketscope {
namespace {

using nlohmann::json;

/// Nested types are spelt out, because files have some that DDL cannot say, such as an empty
/// struct.
json encode(const Type& type)
{
    if (!type.isNested())
        return type.name();
    json children = json::array();
    for (const Type& child : type.children)
        children.push_back(encode(child));
    return {{"kind", kindName(type.kind)}, {"children", children}, {"names", type.fieldNames}};
}

Result<Type> decodeType(const json& content, int depth = 0)
{
    if (content.is_string())
        return content == "void" ? Type() : sql::parseType(content.get<std::string>());
    Type type{.kind = kindNamed(content.at("kind").get<std::string>()).value_or(TypeKind::Void),
              .fieldNames = content.at("names")};
    const size_t children = type.is(TypeKind::Struct) ? type.fieldNames.size()
                            : type.is(TypeKind::Map)  ? 2
                                                      : 1;
    if (constexpr int deepest = 500;
        !type.isNested() || content.at("children").size() != children || depth > deepest)
        return fail("a column's type is damaged");
    for (const json& child : content.at("children")) {
        ARROW_ASSIGN_OR_RAISE(type.children.emplace_back(), decodeType(child, depth + 1));
    }
    return type;
}

json encode(const Schema& columns)
{
    json list = json::array();
    for (const auto& [name, type, comment] : columns)
        list.push_back({{"name", name}, {"type", encode(type)}, {"comment", comment}});
    return list;
}

Result<Schema> decodeColumns(const json& list)
{
    Schema columns;
    for (const json& column : list) {
        ARROW_ASSIGN_OR_RAISE(Type type, decodeType(column.at("type")));
        columns.push_back({column.at("name"), std::move(type), column.at("comment")});
    }
    return columns;
}

} // namespace

Status checkNumbersAreWhole(const json& content)
{
    for (std::vector<const json*> waiting = {&content}; !waiting.empty();) {
        const json& next = *waiting.back();
        waiting.pop_back();
        if (next.is_number_float())
            return fail("{} is not a whole number of 64 bits", next.dump());
        if (next.is_structured())
            std::ranges::transform(next, std::back_inserter(waiting),
                                   [](const json& part) { return &part; });
    }
    return Status::OK();
}

json encodeDefinition(const TableDefinition& table)
{
    json sortColumns = json::array();
    for (const auto& [name, descending] : table.sortColumns)
        sortColumns.push_back({{"name", name}, {"descending", descending}});
    return {{"columns", encode(table.columns)},
            {"partition_columns", encode(table.partitionColumns)},
            {"bucket_columns", table.bucketColumns},
            {"bucket_count", table.bucketCount},
            {"sort_columns", sortColumns},
            {"hash", schemeName(table.hash)},
            {"format", formatName(table.format)},
            {"serde_properties", table.serdeProperties},
            {"table_properties", table.tableProperties},
            {"external", table.external},
            {"location", table.location},
            {"comment", table.comment},
            {"delta", table.delta}};
}

Result<TableDefinition> decodeDefinition(const json& content)
{
    TableDefinition table;
    ARROW_ASSIGN_OR_RAISE(table.columns, decodeColumns(content.at("columns")));
    ARROW_ASSIGN_OR_RAISE(table.partitionColumns, decodeColumns(content.at("partition_columns")));
    content.at("bucket_columns").get_to(table.bucketColumns);
    content.at("bucket_count").get_to(table.bucketCount);
    for (const json& column : content.at("sort_columns"))
        table.sortColumns.push_back({column.at("name"), column.at("descending")});
    ARROW_ASSIGN_OR_RAISE(table.hash, schemeNamed(content.at("hash").get<std::string>()));
    const auto format = formatNamed(content.at("format").get<std::string>());
    if (!format)
        return fail("the format {} is unknown", content.at("format").dump());
    table.format = *format;
    content.at("serde_properties").get_to(table.serdeProperties);
    content.at("table_properties").get_to(table.tableProperties);
    content.at("external").get_to(table.external);
    content.at("location").get_to(table.location);
    content.at("comment").get_to(table.comment);
    table.delta = content.value("delta", false);
    return table;
}

Status writeJson(Storage& storage, const std::string& path, const json& content)
{
    try {
        return storage.writeText(path, content.dump() + "\n");
    } catch (const json::type_error&) {
        return fail("A name, comment or partition value is not UTF-8 text, so it cannot be stored");
    }
}

} // namespace bucketscope

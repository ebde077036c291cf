#include "core/warehouse/TableFile.h"

#include "core/sql/Parser.h"
#include "core/sql/Printer.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/JsonFile.h"

namespace bucketscope {
namespace {

using nlohmann::json;

json encode(const Schema& columns)
{
    json list = json::array();
    for (const auto& [name, type, comment] : columns)
        list.push_back({{"name", name}, {"type", sql::printType(type)}, {"comment", comment}});
    return list;
}

Result<Schema> decodeColumns(const json& list)
{
    Schema columns;
    for (const json& column : list) {
        ARROW_ASSIGN_OR_RAISE(Type type, sql::parseType(column.at("type").get<std::string>()));
        columns.push_back({column.at("name"), std::move(type), column.at("comment")});
    }
    return columns;
}

json encode(const TableDefinition& table)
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
            {"comment", table.comment}};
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
    ARROW_RETURN_NOT_OK(table.validate());
    return table;
}

Result<TableFile> decode(const json& content)
{
    if (const int version = content.at("format_version"); version != TableFile::formatVersion) {
        return fail("it has format version {}, and this Bucketscope reads version {}. Use a newer "
                    "Bucketscope.",
                    version, TableFile::formatVersion);
    }
    TableFile table{.generation = content.at("generation")};
    ARROW_ASSIGN_OR_RAISE(table.definition, decodeDefinition(content.at("definition")));
    content.at("partitions").get_to(table.partitions);
    for (const auto& [path, location] : table.partitions) {
        if (!folders::staysInside(path))
            return fail("partition {} lies outside the table", path);
    }
    for (const json& file : content.at("files")) {
        FileRecord record{file.at(1), file.at(2), std::nullopt, file.at(4)};
        if (!file.at(3).is_null())
            record.rows = file.at(3).get<int64_t>();
        table.files.emplace_hint(table.files.end(), file.at(0), record);
    }
    return table;
}

} // namespace

Result<TableFile> readTableFile(Storage& storage, const std::string& path)
{
    return readJson(storage, path, decode);
}

Status writeTableFile(Storage& storage, const std::string& path, const TableFile& table)
{
    json files = json::array();
    for (const auto& [name, record] : table.files) {
        files.push_back(json::array({name, record.bytes, record.modified,
                                     record.rows ? json(*record.rows) : json(), record.verified}));
    }
    return writeJson(storage, path,
                     {{"format_version", TableFile::formatVersion},
                      {"generation", table.generation},
                      {"definition", encode(table.definition)},
                      {"partitions", table.partitions},
                      {"files", std::move(files)}});
}

} // namespace bucketscope

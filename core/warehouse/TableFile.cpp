#include "core/warehouse/TableFile.h"

#include "core/warehouse/Folders.h"
#include "core/warehouse/JsonFile.h"

namespace bucketscope {
namespace {

using nlohmann::json;

/// Leaves room to add such numbers up.
constexpr int64_t mostOfAnything = int64_t{1} << 42;

Result<TableFile> decode(const json& content)
{
    if (const int64_t version = content.at("format_version"); version != TableFile::formatVersion) {
        return fail("it has format version {}, and this Bucketscope reads version {}. Use a newer "
                    "Bucketscope.",
                    version, TableFile::formatVersion);
    }
    TableFile table{.generation = content.at("generation")};
    if (table.generation < 0 || table.generation > mostOfAnything)
        return fail("its generation is damaged");
    ARROW_ASSIGN_OR_RAISE(table.definition, decodeDefinition(content.at("definition")));
    ARROW_RETURN_NOT_OK(table.definition.validate());
    content.at("partitions").get_to(table.partitions);
    for (const auto& [path, location] : table.partitions) {
        if (!folders::staysInside(path))
            return fail("partition {} lies outside the table", path);
    }
    for (const json& file : content.at("files")) {
        FileRecord record{file.at(1), file.at(2), std::nullopt, file.at(4)};
        if (!file.at(3).is_null())
            record.rows = file.at(3).get<int64_t>();
        if (record.rows && (*record.rows < 0 || *record.rows > mostOfAnything))
            return fail("its count of the rows in {} is damaged", file.at(0).get<std::string>());
        table.files.emplace_hint(table.files.end(), file.at(0), record);
    }
    return table;
}

json encode(const TableFile& table, int64_t generation)
{
    json files = json::array();
    for (const auto& [name, record] : table.files) {
        files.push_back(json::array({name, record.bytes, record.modified,
                                     record.rows ? json(*record.rows) : json(), record.verified}));
    }
    return {{"format_version", TableFile::formatVersion},
            {"generation", generation},
            {"definition", encodeDefinition(table.definition)},
            {"partitions", table.partitions},
            {"files", std::move(files)}};
}

} // namespace

TableDefinition asRead(TableDefinition definition)
{
    for (Column& column : definition.columns) {
        if (definition.format == FileFormat::OpenCsv)
            column.type = {TypeKind::String};
    }
    return definition;
}

Result<TableFile> readTableFile(Storage& storage, const std::string& path)
{
    return readJson(storage, path, decode);
}

Status writeTableFile(Storage& storage, const std::string& path, const TableFile& table)
{
    return writeJson(storage, path, encode(table, table.generation));
}

std::string stateOf(const TableFile& table)
{
    const std::string text = encode(table, 0).dump(-1, ' ', false, json::error_handler_t::replace);
    return fmt::format("{:016x}", std::hash<std::string>()(text));
}

} // namespace bucketscope

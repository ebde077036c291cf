#include "core/warehouse/TableFile.h"

#include "core/warehouse/Folders.h"
#include "core/warehouse/JsonFile.h"

namespace bucketscope {
namespace {

using nlohmann::json;

Result<TableFile> decode(const json& content)
{
    if (const int version = content.at("format_version"); version != TableFile::formatVersion) {
        return fail("it has format version {}, and this Bucketscope reads version {}. Use a newer "
                    "Bucketscope.",
                    version, TableFile::formatVersion);
    }
    TableFile table{.generation = content.at("generation")};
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
        table.files.emplace_hint(table.files.end(), file.at(0), record);
    }
    return table;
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
    json files = json::array();
    for (const auto& [name, record] : table.files) {
        files.push_back(json::array({name, record.bytes, record.modified,
                                     record.rows ? json(*record.rows) : json(), record.verified}));
    }
    return writeJson(storage, path,
                     {{"format_version", TableFile::formatVersion},
                      {"generation", table.generation},
                      {"definition", encodeDefinition(table.definition)},
                      {"partitions", table.partitions},
                      {"files", std::move(files)}});
}

} // namespace bucketscope

#include "core/transfer/Inspection.h"

#include "core/base/Text.h"
#include "core/formats/FileReader.h"
#include "core/formats/ParseFields.h"
#include "core/sql/Parser.h"
#include "core/transfer/Encoders.h"
#include "core/warehouse/Warehouse.h"

#include <nlohmann/json.hpp>

namespace bucketscope {
namespace {

using Json = nlohmann::ordered_json;

std::vector<std::string> sortColumnNames(const TableDefinition& table)
{
    std::vector<std::string> names(table.sortColumns.size());
    std::ranges::transform(table.sortColumns, names.begin(), &SortColumn::name);
    return names;
}

std::string layoutText(const TableSnapshot& table)
{
    const TableDefinition& definition = *table.definition;
    std::string text = fmt::format("{}\n{} in {}, {} of {}\n", table.folder,
                                   counted(table.rows().value_or(0), "row"),
                                   counted(std::ssize(table.files), "file"),
                                   formatBytes(table.bytes()), formatName(definition.format));
    if (!definition.partitionColumns.empty()) {
        text += fmt::format("{} by {}\n", counted(std::ssize(table.partitions), "partition"),
                            joined(columnNames(definition.partitionColumns), ", "));
    }
    if (definition.isBucketed()) {
        text += fmt::format("{} by {}, with the {} hash. TABLESAMPLE counts them from 1.\n",
                            counted(definition.bucketCount, "bucket"),
                            joined(definition.bucketColumns, ", "), schemeName(definition.hash));
    }
    if (!definition.sortColumns.empty())
        text += fmt::format("Sorted by {}\n", joined(sortColumnNames(definition), ", "));
    return text + "\n";
}

} // namespace

Result<TableDefinition> definitionFromDdl(std::string_view script)
{
    for (const sql::Span span : sql::splitScript(script)) {
        const auto statement = sql::parseStatement(script, span);
        if (!statement.ok())
            return fail("{}", sql::describeError(statement.status(), script));
        if (const auto* create = std::get_if<sql::CreateTable>(&*statement)) {
            ARROW_RETURN_NOT_OK(create->definition.validate());
            ARROW_RETURN_NOT_OK(checkFormatSettings(create->definition));
            return create->definition;
        }
    }
    return fail("There is no CREATE TABLE in it. Save the output of SHOW CREATE TABLE.");
}

Result<SnapshotPtr> inspectFolder(const StoragePtr& storage, const std::string& folder,
                                  const std::optional<TableDefinition>& declared, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(
        const OpenTable table,
        openFolder(storage, folder, job,
                   declared ? std::make_shared<TableDefinition>(*declared) : nullptr));
    ARROW_ASSIGN_OR_RAISE(SnapshotPtr counted, countRows(storage, table, job));
    for (const DataFile& file : counted->files) {
        if (!file.problem.empty())
            return fail("{}", file.problem);
    }
    return counted;
}

std::string inspectionJson(const TableSnapshot& table)
{
    const TableDefinition& definition = *table.definition;
    const auto ifBucketed = [&](const Json& value) {
        return definition.isBucketed() ? value : Json();
    };
    Json json = {{"format", formatName(definition.format)},
                 {"columns", Json::array()},
                 {"partition_columns", columnNames(definition.partitionColumns)},
                 {"bucket_columns", definition.bucketColumns},
                 {"sort_columns", sortColumnNames(definition)},
                 {"bucket_count", ifBucketed(definition.bucketCount)},
                 {"hash", ifBucketed(schemeName(definition.hash))},
                 {"rows", table.rows().value_or(0)},
                 {"bytes", table.bytes()},
                 {"files", Json::array()}};
    for (const Column& column : definition.allColumns())
        json["columns"].push_back({{"name", column.name}, {"type", column.type.name()}});
    for (const DataFile& file : table.files) {
        json["files"].push_back({{"path", file.path},
                                 {"bucket", file.bucket ? Json(*file.bucket) : Json()},
                                 {"rows", file.rows.value_or(0)},
                                 {"bytes", file.bytes}});
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Result<std::string> inspectionText(const TableSnapshot& table)
{
    const Type number{TypeKind::BigInt};
    Schema schema = {{"file", {TypeKind::String}}, {"rows", number}, {"bytes", number}};
    if (table.definition->isBucketed())
        schema.insert(schema.begin() + 1, {"bucket", number});
    std::map<std::string, std::vector<std::string>> texts;
    for (const DataFile& file : table.files) {
        texts["file"].push_back(file.path);
        texts["bucket"].push_back(file.bucket ? std::to_string(*file.bucket + 1) : "");
        texts["rows"].push_back(std::to_string(file.rows.value_or(0)));
        texts["bytes"].push_back(std::to_string(file.bytes));
    }
    std::vector<ArrayPtr> columns;
    Tally tally;
    for (const Column& column : schema) {
        const std::vector<Field> fields(texts[column.name].begin(), texts[column.name].end());
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), parseFields(fields, column.type, tally));
    }
    std::string text = layoutText(table);
    const auto append = [&text](std::string_view lines) {
        text += lines;
        return Status::OK();
    };
    const BatchStream rows = streamOf({makeBatch(columns, std::ssize(table.files))});
    ARROW_RETURN_NOT_OK(transfer::writeAligned(schema, rows, append));
    return text;
}

} // namespace bucketscope

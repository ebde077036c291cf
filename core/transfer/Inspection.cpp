#include "core/transfer/Inspection.h"

#include "core/analysis/check/Report.h"
#include "core/base/Text.h"
#include "core/formats/FileReader.h"
#include "core/formats/ParseFields.h"
#include "core/sql/Parser.h"
#include "core/transfer/Encoders.h"
#include "core/warehouse/Warehouse.h"

#include <nlohmann/json.hpp>

#include <algorithm>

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
    std::string text = fmt::format("{}\n{} in {}, {} of {}\n", childPath(table.folder, table.part),
                                   counted(table.knownRows(), "row") +
                                       (table.damagedFiles() > 0 ? " (partial)" : ""),
                                   counted(std::ssize(table.files), "file"),
                                   formatBytes(table.bytes()), definition.provider());
    if (table.delta)
        text += fmt::format("The live files of version {}\n", table.generation);
    if (!definition.partitionColumns.empty()) {
        text += fmt::format("{} by {}\n", counted(table.partitionCount(), "partition"),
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

template <typename T>
Json orNull(const std::optional<T>& value)
{
    return value ? Json(*value) : Json();
}

Json tableJson(const TableSnapshot& table, const std::optional<BucketLayout>& layout)
{
    const TableDefinition& definition = *table.definition;
    Json json = {{"format", definition.provider()},
                 {"columns", Json::array()},
                 {"partition_columns", columnNames(definition.partitionColumns)},
                 {"bucket_columns", layout ? Json(columnNames(layout->key)) : Json()},
                 {"sort_columns", sortColumnNames(definition)},
                 {"bucket_count", layout ? Json(layout->count) : Json()},
                 {"hash", layout ? Json(schemeName(layout->hash)) : Json()},
                 {"rows", table.knownRows()},
                 {"partial", table.damagedFiles() > 0},
                 {"bytes", table.bytes()},
                 {"files", Json::array()}};
    for (const Column& column : definition.allColumns())
        json["columns"].push_back({{"name", column.name}, {"type", column.type.name()}});
    if (table.delta)
        json["version"] = table.generation;
    Json& files = json["files"];
    for (const DataFile& file : table.files) {
        // Field by field, which is several times as fast as a list in braces.
        Json::object_t fields;
        fields.reserve(5);
        fields.emplace_back("path", file.path);
        fields.emplace_back("bucket", orNull(file.bucket));
        fields.emplace_back("rows", orNull(file.rows));
        fields.emplace_back("bytes", file.bytes);
        if (!file.problem.empty())
            fields.emplace_back("error", file.problem);
        files.emplace_back(std::move(fields));
    }
    return json;
}

Json checkJson(const TableCheck& check)
{
    Json json = tableJson(*check.table, check.detected());
    json["confidence"] = confidenceName(check.detection.confidence);
    json["explanation"] = check.detection.explanation;
    json["misplaced_rows"] = check.rows.misplacedRows();
    json["findings"] = Json::array();
    for (const Finding& finding : check.findings) {
        if (finding.severity == Finding::Severity::Fine || finding.kind == Finding::Kind::Even)
            continue;
        json["findings"].push_back({{"kind", kindName(finding.kind)},
                                    {"severity", severityName(finding.severity)},
                                    {"message", finding.message},
                                    {"remedy", finding.remedy},
                                    {"details", finding.details}});
    }
    return json;
}

Result<std::string> inspectionText(const TableSnapshot& table)
{
    const Type number{TypeKind::BigInt};
    Schema schema = {{"file", {TypeKind::String}}, {"rows", number}, {"bytes", number}};
    if (std::ranges::any_of(table.files,
                            [](const DataFile& file) { return file.bucket.has_value(); }))
        schema.insert(schema.begin() + 1, {"bucket", number});
    std::map<std::string, std::vector<std::string>> texts;
    for (const DataFile& file : table.files) {
        texts["file"].push_back(file.path);
        texts["bucket"].push_back(file.bucket ? std::to_string(*file.bucket + 1) : "");
        texts["rows"].push_back(file.rows ? std::to_string(*file.rows) : "");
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
    for (const DataFile& file : table.files)
        text += file.problem.empty() ? "" : fmt::format("Unreadable: {}\n", file.problem);
    return text;
}

/// Adds one table to the inspection's text and page, and returns its JSON.
Result<Json> inspectTable(const Warehouse& warehouse, const TableName& name,
                          const InspectionRequest& request, Inspection& inspection, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, warehouse.openTable(name, job));
    if (request.checksRows) {
        ARROW_ASSIGN_OR_RAISE(const TableCheck check, checkTable(warehouse.storage(), table, job));
        inspection.hasErrors = inspection.hasErrors || check.givesWrongAnswers();
        inspection.output += textReport(check);
        inspection.html = request.html ? htmlReport(check) : "";
        return request.json ? checkJson(check) : Json();
    }
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr counted, countRows(warehouse.storage(), table, job));
    inspection.hasErrors = inspection.hasErrors || counted->damagedFiles() > 0;
    if (request.json)
        return tableJson(*counted, BucketLayout::declaredBy(*counted->definition));
    ARROW_ASSIGN_OR_RAISE(const std::string text, inspectionText(*counted));
    inspection.output += text;
    return Json();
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

Result<Inspection> inspect(const StoragePtr& storage, const InspectionRequest& request,
                           const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(Warehouse warehouse, Warehouse::browse(storage, request.path, job));
    std::vector<TableName> names;
    ARROW_ASSIGN_OR_RAISE(const auto databases, warehouse.databases());
    for (const std::string& database : databases) {
        ARROW_ASSIGN_OR_RAISE(const auto tables, warehouse.tables(database));
        for (const std::string& table : tables)
            names.push_back({database, table});
    }
    Inspection inspection;
    Json json;
    if (warehouse.pathOf(names.front()) == warehouse.root()) {
        warehouse.declare(names.front(), request.declared);
        ARROW_ASSIGN_OR_RAISE(json,
                              inspectTable(warehouse, names.front(), request, inspection, job));
    } else if (request.declared || request.html) {
        return fail("A DDL or a report is for one table, and {} holds {}, such as {}", request.path,
                    counted(std::ssize(names), "table"), warehouse.pathOf(names.front()));
    } else {
        for (const TableName& name : names) {
            const Result<Json> table = inspectTable(warehouse, name, request, inspection, job);
            ARROW_RETURN_NOT_OK(job.check());
            inspection.hasErrors = inspection.hasErrors || !table.ok();
            inspection.output += table.ok()
                                     ? "\n"
                                     : fmt::format("{}\nError: {}\n\n", warehouse.pathOf(name),
                                                   table.status().message());
            json["tables"].push_back({{"name", name.text()}, {"path", warehouse.pathOf(name)}});
            if (request.json)
                json["tables"].back().update(
                    table.ok() ? *table : Json{{"error", table.status().message()}});
        }
    }
    if (request.json)
        inspection.output = json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
    return inspection;
}

} // namespace bucketscope

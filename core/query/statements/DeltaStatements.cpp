#include "core/base/Columns.h"
#include "core/base/Text.h"
#include "core/delta/Vacuum.h"
#include "core/formats/ParseFields.h"
#include "core/query/TableQuery.h"
#include "core/query/bind/Binder.h"
#include "core/query/plan/Planner.h"
#include "core/query/statements/StatementRunner.h"
#include "core/sql/Printer.h"
#include "core/warehouse/delta/DeltaChange.h"
#include "core/warehouse/delta/DeltaTable.h"
#include "core/warehouse/delta/Optimizing.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace bucketscope {
namespace {

std::string jsonOf(const nlohmann::json& value)
{
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Result<Pieces> readColumns(const StoragePtr& storage, const SnapshotPtr& table,
                           const std::vector<int>& columns, const Job& job)
{
    sql::Select select{.from = sql::Source{table->name}};
    for (const int column : columns)
        select.items.push_back({sql::Expr::name(table->definition->columns[column].name)});
    return queryTable(storage, {table}, {.body = std::move(select)}, job);
}

Status checkOnlyPartitions(const sql::Expr& condition, const TableDefinition& table)
{
    if ((condition.kind == sql::Expr::Kind::Name || condition.kind == sql::Expr::Kind::Field) &&
        (findColumn(table.columns, condition.text) || condition.text == "input__file__name")) {
        return sql::failAt(condition.span,
                           "OPTIMIZE rewrites whole partitions, and {} is no partition column",
                           condition.text);
    }
    for (const sql::Expr& argument : condition.arguments)
        ARROW_RETURN_NOT_OK(checkOnlyPartitions(argument, table));
    return Status::OK();
}

/// The partitions of which `SELECT ... WHERE condition` would read a file.
Result<std::vector<int>> partitionsWhere(const TableSnapshot& table,
                                         const std::optional<sql::Expr>& condition,
                                         QueryContext context)
{
    if (condition)
        ARROW_RETURN_NOT_OK(checkOnlyPartitions(*condition, *table.definition));
    context.settings.shortcuts = true;
    context.openTable = [&](const TableName&) {
        return OpenTable{std::make_shared<TableSnapshot>(table)};
    };
    const sql::Query query{.body = sql::Select{.items = {{sql::Expr::star()}},
                                               .from = sql::Source{table.name},
                                               .where = condition}};
    ARROW_ASSIGN_OR_RAISE(Node root, Binder(context).bind(query));
    ARROW_ASSIGN_OR_RAISE(const QueryPlan plan, planQuery(root, context, false));
    std::set<int> partitions;
    for (const ScanPlan& scan : plan.scans) {
        for (size_t i = 0; i < scan.files.size(); ++i) {
            if (scan.files[i].verdict != Verdict::OtherPartition)
                partitions.insert(table.files[i].partition);
        }
    }
    return std::vector(partitions.begin(), partitions.end());
}

/// For partitions that Z-order left in one file each: a target size that would cut them up.
std::string oneFileNote(const TableSnapshot& table, const std::vector<int>& partitions)
{
    std::vector<int64_t> bytes(table.partitions.size());
    for (const DataFile& file : table.files)
        bytes[file.partition] += file.bytes;
    int64_t largest = 0;
    for (const int partition : partitions)
        largest = std::max(largest, bytes[partition]);
    constexpr int64_t wantedFiles = 16;
    const uint64_t kilobytes = std::bit_floor(static_cast<uint64_t>(largest / wantedFiles / 1024));
    const std::string remedy =
        kilobytes == 0 ? "There are too few rows for Z-order to help."
                       : fmt::format("For smaller files: ALTER TABLE {} SET TBLPROPERTIES "
                                     "('delta.targetFileSize'='{}'), and OPTIMIZE again.",
                                     table.name.text(),
                                     kilobytes < 1024 ? fmt::format("{}kb", kilobytes)
                                                      : fmt::format("{}mb", kilobytes / 1024));
    return "With one file to a partition, no more files can be skipped than before. " + remedy;
}

} // namespace

Result<std::unique_ptr<DeltaChange>> StatementRunner::editDelta(const sql::TableRef& table,
                                                                std::string_view statement) const
{
    ARROW_ASSIGN_OR_RAISE(const TableName name, target(table));
    ARROW_ASSIGN_OR_RAISE(const bool isOurs, isOurDeltaTable(m_warehouse, name));
    if (!isOurs) {
        ARROW_ASSIGN_OR_RAISE(const OpenTable other, open(table));
        ARROW_RETURN_NOT_OK(sql::at(table.span, requireDelta(*other.snapshot, statement)));
    }
    return sql::at(table.span, DeltaChange::edit(m_warehouse, name, m_job));
}

Status StatementRunner::execute(const sql::Optimize& optimize)
{
    ARROW_ASSIGN_OR_RAISE(const auto change, editDelta(optimize.table, "OPTIMIZE"));
    const TableSnapshot& table = change->table();
    OptimizeRequest request{.zOrderBy = optimize.zOrderBy,
                            .read = std::bind_front(readColumns, m_context.storage)};
    ARROW_ASSIGN_OR_RAISE(request.partitions, partitionsWhere(table, optimize.where, m_context));
    ARROW_ASSIGN_OR_RAISE(const OptimizeSummary done, optimizeFiles(*change, request, m_job));
    if (optimize.where && request.partitions.empty()) {
        m_result.summary =
            fmt::format("No partition of {} meets the condition.", table.name.text());
        return Status::OK();
    }
    if (done.filesBefore == 0) {
        m_result.summary = request.zOrderBy.empty() ? "There are no small files to merge."
                                                    : "There are no files to order.";
        return Status::OK();
    }
    std::vector<std::string> predicate;
    if (optimize.where)
        predicate.push_back(sql::print(*optimize.where));
    const DeltaOperation operation{
        "OPTIMIZE", {{"predicate", jsonOf(predicate)}, {"zOrderBy", jsonOf(optimize.zOrderBy)}}};
    ARROW_ASSIGN_OR_RAISE(const int64_t version, change->commit(operation, m_job));
    if (!optimize.zOrderBy.empty() && done.filesAfter <= std::ssize(request.partitions))
        m_result.notes.push_back(oneFileNote(table, request.partitions));
    return changed(fmt::format(
        "Rewrote {} of {} as {}{}. That is version {}.", counted(done.filesBefore, "file"),
        table.name.text(), counted(done.filesAfter, "file"),
        optimize.zOrderBy.empty() ? "" : ", Z-ordered by " + joined(optimize.zOrderBy, ", "),
        version));
}

Status StatementRunner::execute(const sql::Vacuum& vacuum)
{
    ARROW_ASSIGN_OR_RAISE(const auto change, editDelta(vacuum.table, "VACUUM"));
    const TableSnapshot& table = change->table();
    const double retention = change->staging().properties.retentionHours;
    const double hours = vacuum.retainHours.value_or(retention);
    if (hours < retention && m_context.settings.checksRetention && !vacuum.dryRun) {
        return fail("The table keeps old files for {:g} hours, since other programs may be reading "
                    "or writing them. If none is, first SET "
                    "spark.databricks.delta.retentionDurationCheck.enabled=false",
                    retention);
    }
    const StoragePtr confined = m_warehouse.confinedStorage();
    Storage& storage = *confined;
    const int64_t now = deltaTimeNow();
    const int64_t cutoff = now - static_cast<int64_t>(std::min<double>(hours * 3'600'000, now));
    ARROW_ASSIGN_OR_RAISE(const auto files,
                          findUnneededFiles(storage, table.folder, *table.delta, cutoff, m_job));
    int64_t bytes = 0;
    TextRows paths;
    for (const Entry& file : files) {
        bytes += file.bytes;
        paths.push_back({file.path});
    }
    const std::string amount =
        fmt::format("{} ({})", counted(std::ssize(files), "file"), formatBytes(bytes));
    if (vacuum.dryRun) {
        m_result.notes.push_back(fmt::format("VACUUM would delete {}.", amount));
        return deliverText({"path"}, paths);
    }
    // A query on an older version may be reading them.
    ARROW_ASSIGN_OR_RAISE(const Lock readers,
                          storage.lock(table.folder, LockMode::Exclusive, m_job));
    m_job.progress->begin("Deleting files", std::ssize(files));
    for (size_t i = 0; i < files.size(); ++i) {
        ARROW_RETURN_NOT_OK(m_job.check());
        ARROW_RETURN_NOT_OK(storage.remove(files[i].path));
        if (i + 1 == files.size() || parentPath(files[i + 1].path) != parentPath(files[i].path))
            ARROW_RETURN_NOT_OK(
                removeEmptyParents(storage, files[i].path, absolutePath(table.folder)));
        m_job.progress->advance(1);
    }
    return changed(
        fmt::format("Deleted {} that no version of the last {:g} hours needs.", amount, hours));
}

Status StatementRunner::execute(const sql::DescribeHistory& describe)
{
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, open(describe.table));
    ARROW_RETURN_NOT_OK(
        sql::at(describe.table.span, requireDelta(*table.snapshot, "DESCRIBE HISTORY")));
    ARROW_ASSIGN_OR_RAISE(const auto versions,
                          DeltaLog(m_context.storage, table.snapshot->folder)
                              .history(describe.limit.value_or(INT64_MAX), m_job));
    const Type text{TypeKind::String};
    const Schema schema = {{"version", {TypeKind::BigInt}},
                           {"timestamp", {TypeKind::Timestamp}},
                           {"operation", text},
                           {"operationparameters", text},
                           {"operationmetrics", text},
                           {"engineinfo", text}};
    std::vector<std::vector<std::string>> texts(schema.size());
    for (const auto& [number, operation] : versions) {
        const std::array row = {
            std::to_string(number),       operation.timeText(),      operation.name,
            jsonOf(operation.parameters), jsonOf(operation.metrics), operation.engine};
        for (size_t i = 0; i < row.size(); ++i)
            texts[i].push_back(row[i]);
    }
    std::vector<ArrayPtr> columns(schema.size());
    for (size_t i = 0; i < schema.size(); ++i) {
        const std::vector<Field> fields(texts[i].begin(), texts[i].end());
        ARROW_ASSIGN_OR_RAISE(columns[i], parseFields(fields, schema[i].type, *m_job.tally));
    }
    return deliver(schema,
                   {streamOf(slicesOf(makeBatch(columns, std::ssize(versions)), batchRows))});
}

} // namespace bucketscope

#include "ui/shell/TableLoading.h"

#include "core/base/s3/S3Path.h"
#include "core/table/StatedColumns.h"

#include <algorithm>

namespace bucketscope::ui {

namespace {

constexpr int64_t fewBytes = 16 << 20;

bool isQuickToCount(const TableSnapshot& table)
{
    return table.bytes() <= fewBytes && table.files.size() <= 500;
}

bool isQuickToCheck(const TableSnapshot& table)
{
    const bool readsRows = table.definition->isBucketed() || table.delta ||
                           table.origin == TableSnapshot::Origin::Files;
    if (isS3Path(table.folder) && (readsRows || !table.isCounted()))
        return isQuickToCount(table);
    return !readsRows || (table.bytes() <= 256 << 20 && table.files.size() <= 5000);
}

} // namespace

Result<Catalog> readCatalog(const Warehouse& warehouse)
{
    Catalog catalog;
    ARROW_ASSIGN_OR_RAISE(catalog.databases, warehouse.databases());
    for (const std::string& database : catalog.databases) {
        ARROW_ASSIGN_OR_RAISE(const auto tables, warehouse.tables(database));
        for (const std::string& table : tables)
            catalog.tables.insert({database, table});
    }
    return catalog;
}

Result<SnapshotPtr> glanceAt(const Warehouse& warehouse, const TableName& name, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(
        const SnapshotPtr table,
        warehouse.openTable(name, job, Survey::Quick).Map([](const OpenTable& opened) {
            return opened.snapshot;
        }));
    return table->isCounted() || !isQuickToCount(*table) ? table : countTable(warehouse, name, job);
}

bool isCountedUnasked(const TableSnapshot& table)
{
    return !isS3Path(table.folder) || isColumnar(table.definition->format) ||
           table.bytes() <= fewBytes;
}

Result<SnapshotPtr> countTable(const Warehouse& warehouse, const TableName& name, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, warehouse.openTable(name, job));
    return countRows(warehouse.storage(), table, job);
}

Result<CheckedTable> checkOrRecall(const Warehouse& warehouse, const SnapshotPtr& table,
                                   bool whateverItsSize, const Job& job)
{
    const StoragePtr& storage = warehouse.storage();
    if (auto check = table->isCounted() ? recallCheck(*storage, table) : std::nullopt)
        return CheckedTable{table, std::make_shared<TableCheck>(std::move(*check))};
    if (!whateverItsSize && !isQuickToCheck(*table))
        return CheckedTable{table};
    ARROW_ASSIGN_OR_RAISE(OpenTable opened, warehouse.openTable(table->name, job));
    ARROW_ASSIGN_OR_RAISE(opened.snapshot, countRows(storage, opened, job));
    ARROW_ASSIGN_OR_RAISE(TableCheck check, checkTable(storage, opened, job));
    return CheckedTable{opened.snapshot, std::make_shared<TableCheck>(std::move(check))};
}

bool isNews(const TableSnapshot& known, const TableSnapshot& fresh)
{
    const auto isKnown = [](const DataFile& old, const DataFile& file) {
        return old.location == file.location && old.bytes == file.bytes &&
               old.modified == file.modified && (old.rows || !file.rows) &&
               (file.problem.empty() || file.problem == old.problem);
    };
    return known.generation != fresh.generation || known.origin != fresh.origin ||
           *known.definition != *fresh.definition ||
           !std::ranges::equal(known.partitions, fresh.partitions, {}, &Partition::path,
                               &Partition::path) ||
           !std::ranges::equal(known.files, fresh.files, isKnown);
}

} // namespace bucketscope::ui

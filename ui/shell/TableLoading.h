#pragma once

#include "core/analysis/check/TableCheck.h"
#include "core/warehouse/Warehouse.h"

#include <set>

/// The steps by which a Workspace gets to know its tables, the cheapest first. Any thread may run
/// them.
namespace bucketscope::ui {

struct Catalog {
    std::vector<std::string> databases;
    std::set<TableName> tables;
};

Result<Catalog> readCatalog(const Warehouse& warehouse);

/// Lists the files. Their rows are counted only if that is remembered or takes a moment.
Result<SnapshotPtr> glanceAt(const Warehouse& warehouse, const TableName& name, const Job& job);
/// False if that would download a lot. Its check then counts it.
bool isCountedUnasked(const TableSnapshot& table);
/// With every file's columns and count.
Result<SnapshotPtr> countTable(const Warehouse& warehouse, const TableName& name, const Job& job);

struct CheckedTable {
    SnapshotPtr snapshot;
    /// Null if the table is too large to check unasked.
    std::shared_ptr<const TableCheck> check;
};

Result<CheckedTable> checkOrRecall(const Warehouse& warehouse, const SnapshotPtr& table,
                                   bool whateverItsSize, const Job& job);

/// Whether `fresh` tells anything that `known` does not.
bool isNews(const TableSnapshot& known, const TableSnapshot& fresh);

} // namespace bucketscope::ui

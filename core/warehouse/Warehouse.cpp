#include "core/warehouse/Warehouse.h"

#include "core/table/FileName.h"
#include "core/warehouse/Catalog.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/StoredTable.h"

#include <algorithm>

namespace bucketscope {
namespace {

constexpr std::string_view databaseSuffix = ".db";

Result<bool> holds(Storage& storage, const std::string& folder, std::string_view name)
{
    ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(childPath(folder, name)));
    return entry.isFile();
}

/// The names of the folders in `parent` that hold `marker`.
Result<std::vector<std::string>> foldersHolding(Storage& storage, const std::string& parent,
                                                std::string_view marker)
{
    std::vector<std::string> names;
    ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(parent));
    for (const Entry& entry : entries) {
        std::string name = baseName(entry.path);
        // A folder that we may not look into is not one of ours.
        if (entry.isFolder() && !isHiddenName(name) &&
            holds(storage, entry.path, marker).ValueOr(false))
            names.push_back(std::move(name));
    }
    return names;
}

Result<std::optional<std::string>> findHome(Storage& storage, const std::string& databaseFolder,
                                            const std::string& table)
{
    for (const std::string& parent :
         {databaseFolder, childPath(databaseFolder, folders::external)}) {
        const std::string home = childPath(parent, table);
        ARROW_ASSIGN_OR_RAISE(const bool found, holds(storage, home, folders::tableFile));
        if (found)
            return std::optional(home);
    }
    return std::nullopt;
}

Result<OpenTable> openHome(Storage& storage, const std::string& root, const std::string& home,
                           const TableName& name, bool readOnly, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(Lock lock, storage.lock(home, LockMode::Shared, job));
    ARROW_ASSIGN_OR_RAISE(StoredTable table, StoredTable::read(storage, root, home));
    table.writable = table.writable && !readOnly;
    ARROW_ASSIGN_OR_RAISE(SnapshotPtr snapshot, table.snapshot(storage, name, job));
    return OpenTable{std::move(snapshot), std::move(lock)};
}

} // namespace

Result<Warehouse> Warehouse::open(StoragePtr storage, const std::string& folder)
{
    Warehouse warehouse(std::move(storage));
    warehouse.m_root = absolutePath(folder);
    ARROW_ASSIGN_OR_RAISE(const Entry root, warehouse.m_storage->stat(warehouse.m_root));
    if (root.isFile())
        return fail("{} is a file, and a warehouse is a folder", folder);
    if (!root.exists())
        ARROW_RETURN_NOT_OK(warehouse.m_storage->makeFolder(warehouse.m_root));
    recoverWarehouse(warehouse);
    return warehouse;
}

Result<std::vector<std::string>> Warehouse::databases() const
{
    std::vector<std::string> names = {"default"};
    if (m_root.empty())
        return names;
    ARROW_ASSIGN_OR_RAISE(const auto found,
                          foldersHolding(*m_storage, m_root, folders::databaseFile));
    for (const std::string& folder : found) {
        if (folder.ends_with(databaseSuffix))
            names.push_back(folder.substr(0, folder.size() - databaseSuffix.size()));
    }
    std::ranges::sort(names);
    return names;
}

Result<std::vector<std::string>> Warehouse::tables(const std::string& database) const
{
    ARROW_RETURN_NOT_OK(checkDatabase(database));
    std::vector<std::string> names;
    if (m_root.empty())
        return names;
    const std::string folder = databaseFolder(database);
    for (const std::string& parent : {folder, childPath(folder, folders::external)}) {
        ARROW_ASSIGN_OR_RAISE(const auto found,
                              foldersHolding(*m_storage, parent, folders::tableFile));
        std::ranges::copy_if(found, std::back_inserter(names), [](const std::string& name) {
            return checkObjectName("table", name).ok();
        });
    }
    std::ranges::sort(names);
    return names;
}

Result<bool> Warehouse::hasDatabase(const std::string& database) const
{
    if (database == "default")
        return true;
    if (m_root.empty() || !checkObjectName("database", database).ok())
        return false;
    return holds(*m_storage, databaseFolder(database), folders::databaseFile);
}

Result<bool> Warehouse::hasTable(const TableName& name) const
{
    ARROW_ASSIGN_OR_RAISE(const bool inDatabase, hasDatabase(name.database));
    if (!inDatabase || m_root.empty() || !checkObjectName("table", name.table).ok())
        return false;
    ARROW_ASSIGN_OR_RAISE(const auto home,
                          findHome(*m_storage, databaseFolder(name.database), name.table));
    return home.has_value();
}

Status Warehouse::checkDatabase(const std::string& database) const
{
    ARROW_ASSIGN_OR_RAISE(const bool exists, hasDatabase(database));
    if (exists)
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto names, databases());
    return fail("There is no database named {}.{}", database, didYouMean(database, names));
}

Result<OpenTable> Warehouse::openTable(const TableName& name, const Job& job) const
{
    ARROW_ASSIGN_OR_RAISE(const std::string home, homeOf(name));
    return openHome(*m_storage, m_root, home, name, false, job);
}

std::string Warehouse::databaseFolder(const std::string& database) const
{
    return database == "default" ? m_root
                                 : childPath(m_root, database + std::string(databaseSuffix));
}

Result<std::string> Warehouse::homeOf(const TableName& name) const
{
    ARROW_ASSIGN_OR_RAISE(const bool exists, hasTable(name));
    if (exists) {
        ARROW_ASSIGN_OR_RAISE(const auto home,
                              findHome(*m_storage, databaseFolder(name.database), name.table));
        if (home)
            return *home;
    }
    ARROW_ASSIGN_OR_RAISE(const auto neighbours, tables(name.database));
    std::string hint = didYouMean(name.table, neighbours);
    ARROW_ASSIGN_OR_RAISE(const auto others, databases());
    for (const std::string& database : others) {
        if (hasTable({database, name.table}).ValueOr(false))
            hint = fmt::format(" Did you mean {}.{}?", database, name.table);
    }
    return fail("There is no table named {} in database {}.{}", name.table, name.database, hint);
}

Result<OpenTable> openFolder(Storage& storage, const std::string& folder, const Job& job)
{
    const std::string path = absolutePath(folder);
    ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(path));
    if (!entry.isFolder())
        return fail("There is no folder at {}", folder);
    const std::string parent = parentPath(path);
    ARROW_ASSIGN_OR_RAISE(const auto home, findHome(storage, parent, baseName(path)));
    if (home) {
        const std::string root = parent.ends_with(databaseSuffix) ? parentPath(parent) : parent;
        ARROW_ASSIGN_OR_RAISE(OpenTable table,
                              openHome(storage, root, *home, {"", baseName(path)}, true, job));
        if (table.snapshot->folder == path)
            return table;
    }
    return fail("{} is not the folder of a Bucketscope table: it has no {}. To query other files, "
                "declare them with CREATE EXTERNAL TABLE ... LOCATION.",
                folder, folders::tableFile);
}

} // namespace bucketscope

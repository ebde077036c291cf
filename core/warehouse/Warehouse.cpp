#include "core/warehouse/Warehouse.h"

#include "core/base/s3/Remote.h"
#include "core/base/s3/S3Path.h"
#include "core/table/FileName.h"
#include "core/warehouse/Catalog.h"
#include "core/warehouse/ConfinedStorage.h"
#include "core/warehouse/Discovery.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/ForeignTable.h"
#include "core/warehouse/StoredTable.h"
#include "core/warehouse/delta/DeltaTable.h"

#include <algorithm>
#include <set>

namespace bucketscope {
namespace {

using folders::databaseSuffix;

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

Result<OpenTable> openHome(const StoragePtr& storage, const std::string& root,
                           const std::string& home, const TableName& name, bool readOnly,
                           const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(Lock lock, storage->lock(home, LockMode::Shared, job));
    ARROW_ASSIGN_OR_RAISE(StoredTable table, StoredTable::read(*storage, root, home));
    if (!isS3Path(home))
        ARROW_RETURN_NOT_OK(remote::listAhead(*storage, table.place.data));
    table.writable = table.writable && !readOnly;
    const auto readLog = [&](const TableSnapshot& outline) {
        return readDeltaTable(storage, outline, {}, job);
    };
    ARROW_ASSIGN_OR_RAISE(SnapshotPtr snapshot, table.file.definition.delta
                                                    ? table.outline(name).Map(readLog)
                                                    : table.snapshot(*storage, name, job));
    return OpenTable{std::move(snapshot), std::move(lock)};
}

/// Our definition of the table whose data is in `folder`, if there is one.
Result<std::optional<OpenTable>> openOurs(const StoragePtr& storage, const std::string& folder,
                                          const Job& job)
{
    const std::string parent = parentPath(folder);
    // The top of a bucket has no folder above it to look from.
    const auto home = holds(*storage, folder, folders::tableFile).ValueOr(false)
                          ? std::optional(folder)
                          : findHome(*storage, parent, baseName(folder)).ValueOr(std::nullopt);
    if (!home)
        return std::nullopt;
    const std::string root = parent.ends_with(databaseSuffix) ? parentPath(parent) : parent;
    ARROW_ASSIGN_OR_RAISE(OpenTable table,
                          openHome(storage, root, *home, {"", baseName(folder)}, true, job));
    return table.snapshot->folder == folder ? std::optional(std::move(table)) : std::nullopt;
}

OpenTable narrowed(OpenTable table, const std::string& part)
{
    if (part.empty())
        return table;
    auto narrow = std::make_shared<TableSnapshot>(*table.snapshot);
    narrow->part = part;
    narrow->partitions.clear();
    std::erase_if(narrow->files, [&](const DataFile& file) {
        return file.path != part && !folders::isInside(file.path, part);
    });
    for (DataFile& file : narrow->files) {
        const Partition& partition = table.snapshot->partitions[file.partition];
        if (narrow->partitions.empty() || narrow->partitions.back().path != partition.path)
            narrow->partitions.push_back(partition);
        file.partition = static_cast<int>(narrow->partitions.size()) - 1;
    }
    return {std::move(narrow), std::move(table.lock)};
}

} // namespace

Result<Warehouse> Warehouse::browse(StoragePtr storage, const std::string& path, const Job& job)
{
    Warehouse warehouse(std::move(storage));
    warehouse.m_root = absolutePath(path);
    ARROW_ASSIGN_OR_RAISE(auto found, discoverTables(*warehouse.m_storage, warehouse.m_root, job));
    warehouse.m_browsed =
        std::make_shared<const std::map<TableName, std::string>>(std::move(found));
    return warehouse;
}

Result<Warehouse> Warehouse::openOrBrowse(StoragePtr storage, const std::string& path,
                                          const Job& job)
{
    if (isS3Path(path))
        return browse(std::move(storage), path, job);
    ARROW_ASSIGN_OR_RAISE(const bool isOurs, isOurWarehouse(*storage, absolutePath(path)));
    return isOurs ? open(std::move(storage), path) : browse(std::move(storage), path, job);
}

std::string Warehouse::pathOf(const TableName& name) const
{
    return m_browsed && m_browsed->contains(name) ? m_browsed->at(name) : "";
}

void Warehouse::declare(const TableName& name, std::shared_ptr<const TableDefinition> definition)
{
    m_declared[name] = std::move(definition);
}

StoragePtr Warehouse::confinedStorage() const
{
    return confinedTo(m_root, m_storage);
}

Status Warehouse::checkWritable() const
{
    if (m_browsed)
        return fail(
            "{} is open read-only. Open a Bucketscope warehouse to create or change tables.",
            m_root);
    return m_root.empty() ? fail("There is no warehouse to write to. Name its folder with -w.")
                          : Status::OK();
}

Result<Warehouse> Warehouse::open(StoragePtr storage, const std::string& folder)
{
    ARROW_RETURN_NOT_OK(remote::checkLocal(folder));
    Warehouse warehouse(std::move(storage));
    warehouse.m_root = absolutePath(folder);
    ARROW_ASSIGN_OR_RAISE(const Entry root, warehouse.m_storage->stat(warehouse.m_root));
    if (root.isFile())
        return fail("{} is a file, and a warehouse is a folder", folder);
    if (!root.exists()) {
        ARROW_RETURN_NOT_OK(warehouse.m_storage->makeFolder(warehouse.m_root));
        // We may be allowed to write in a folder that we may not open.
        std::ignore = warehouse.m_storage->syncUpTo(parentPath(warehouse.m_root), "/");
    }
    recoverWarehouse(warehouse);
    return warehouse;
}

Result<std::vector<std::string>> Warehouse::databases() const
{
    std::vector<std::string> names = {"default"};
    if (m_browsed) {
        std::set<std::string> all = {"default"};
        for (const auto& [name, path] : *m_browsed)
            all.insert(name.database);
        return std::vector(all.begin(), all.end());
    }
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
    if (m_browsed) {
        for (const auto& [name, path] : *m_browsed) {
            if (name.database == database)
                names.push_back(name.table);
        }
    }
    if (m_browsed || m_root.empty())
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
    if (m_browsed) {
        const auto first = m_browsed->lower_bound({database, ""});
        return first != m_browsed->end() && first->first.database == database;
    }
    if (m_root.empty() || !checkObjectName("database", database).ok())
        return false;
    return holds(*m_storage, databaseFolder(database), folders::databaseFile);
}

Result<bool> Warehouse::hasTable(const TableName& name) const
{
    if (m_browsed)
        return m_browsed->contains(name);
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

Result<OpenTable> Warehouse::openTable(const TableName& name, const Job& job, Survey survey) const
{
    ARROW_ASSIGN_OR_RAISE(const std::string home, homeOf(name));
    if (!m_browsed)
        return openHome(m_storage, m_root, home, name, false, job);
    const auto declared = m_declared.find(name);
    ARROW_ASSIGN_OR_RAISE(OpenTable table,
                          openFolder(m_storage, home, job,
                                     declared == m_declared.end() ? nullptr : declared->second,
                                     survey));
    auto named = std::make_shared<TableSnapshot>(*table.snapshot);
    named->name = name;
    return OpenTable{std::move(named), std::move(table.lock)};
}

std::string Warehouse::databaseFolder(const std::string& database) const
{
    return database == "default" ? m_root
                                 : childPath(m_root, database + std::string(databaseSuffix));
}

Result<std::string> Warehouse::homeOf(const TableName& name) const
{
    ARROW_ASSIGN_OR_RAISE(const bool exists, hasTable(name));
    if (exists && m_browsed)
        return m_browsed->at(name);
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

Result<OpenTable> openFolder(const StoragePtr& storage, const std::string& path, const Job& job,
                             const std::shared_ptr<const TableDefinition>& declared, Survey survey)
{
    ARROW_ASSIGN_OR_RAISE(const TablePath place, locateTable(*storage, absolutePath(path)));
    ARROW_RETURN_NOT_OK(remote::listAhead(*storage, childPath(place.folder, place.part)));
    const Job wide = remote::widened(job, place.folder);
    ARROW_ASSIGN_OR_RAISE(auto ours, openOurs(storage, place.folder, wide));
    if (ours && !declared)
        return narrowed(std::move(*ours), place.part);
    ARROW_ASSIGN_OR_RAISE(SnapshotPtr table,
                          readForeignTable(storage, place, declared, survey, wide));
    return OpenTable{std::move(table), ours ? ours->lock : nullptr};
}

} // namespace bucketscope

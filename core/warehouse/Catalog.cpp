#include "core/warehouse/Catalog.h"

#include "core/base/Text.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/JsonFile.h"
#include "core/warehouse/StoredTable.h"

namespace bucketscope {
namespace {

/// Keeps other processes from adding or removing names.
Result<Lock> lockNames(const Warehouse& warehouse, const Job& job)
{
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    return warehouse.storage()->lock(warehouse.root(), LockMode::Exclusive, job);
}

std::string transientFolder(const Warehouse& warehouse)
{
    return childPath(warehouse.root(), std::string(folders::transientPrefix) + uniqueToken());
}

/// Waits until no one reads or writes the table, and keeps it so.
Result<std::vector<Lock>> lockWholly(Storage& storage, const std::string& home, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Lock writer, lockForWriting(storage, home, job));
    ARROW_ASSIGN_OR_RAISE(const Lock readers, storage.lock(home, LockMode::Exclusive, job));
    return std::vector{writer, readers};
}

Status removeIfEmpty(Storage& storage, const std::string& folder)
{
    ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(folder));
    return entries.empty() ? storage.remove(folder) : Status::OK();
}

Status deleteHome(const Warehouse& warehouse, const std::string& home)
{
    Storage& storage = *warehouse.storage();
    // A table whose definition is damaged can still be dropped.
    const Result<StoredTable> table = StoredTable::read(storage, warehouse.root(), home);
    const std::string doomed = transientFolder(warehouse);
    ARROW_RETURN_NOT_OK(storage.renameIfAbsent(home, doomed));
    ARROW_RETURN_NOT_OK(storage.sync(parentPath(home)));
    if (table.ok() && table->writable && !table->file.definition.external)
        ARROW_RETURN_NOT_OK(storage.remove(table->place.data == home ? doomed : table->place.data));
    return storage.remove(doomed);
}

/// Deletes the tables of a database that was dropped. Does nothing in any other folder.
Status clearDroppedDatabase(const Warehouse& warehouse, const std::string& folder)
{
    Storage& storage = *warehouse.storage();
    ARROW_ASSIGN_OR_RAISE(const Entry marker,
                          storage.stat(childPath(folder, folders::droppedDatabase)));
    if (!marker.exists() || !folders::isInside(absolutePath(folder), warehouse.root()))
        return Status::OK();
    const std::string external = childPath(folder, folders::external);
    for (const std::string& parent : {folder, external}) {
        ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(parent));
        for (const Entry& entry : entries) {
            ARROW_ASSIGN_OR_RAISE(const Entry definition,
                                  storage.stat(childPath(entry.path, folders::tableFile)));
            if (definition.exists())
                ARROW_RETURN_NOT_OK(deleteHome(warehouse, entry.path));
        }
    }
    ARROW_RETURN_NOT_OK(removeIfEmpty(storage, external));
    ARROW_RETURN_NOT_OK(storage.remove(marker.path));
    return removeIfEmpty(storage, folder);
}

Status addDatabase(const Warehouse& warehouse, const std::string& name, const std::string& comment)
{
    ARROW_RETURN_NOT_OK(checkObjectName("database", name));
    Storage& storage = *warehouse.storage();
    const std::string folder = warehouse.databaseFolder(name);
    ARROW_RETURN_NOT_OK(clearDroppedDatabase(warehouse, folder));
    const std::string draft = transientFolder(warehouse);
    ARROW_RETURN_NOT_OK(writeJson(storage, draft, {{"comment", comment}}));
    ARROW_RETURN_NOT_OK(storage.makeFolder(folder));
    ARROW_RETURN_NOT_OK(storage.rename(draft, childPath(folder, folders::databaseFile)));
    ARROW_RETURN_NOT_OK(storage.sync(folder));
    return storage.sync(warehouse.root());
}

Status recoverTable(const Warehouse& warehouse, const TableName& name)
{
    Storage& storage = *warehouse.storage();
    ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, name));
    ARROW_ASSIGN_OR_RAISE(const Entry staging, storage.stat(childPath(home, folders::staging)));
    if (!staging.exists() || !folders::isInside(absolutePath(staging.path), warehouse.root()))
        return Status::OK();
    std::stop_source noWaiting;
    noWaiting.request_stop();
    ARROW_ASSIGN_OR_RAISE(const auto locks, lockWholly(storage, home, {noWaiting.get_token()}));
    ARROW_ASSIGN_OR_RAISE(StoredTable table, StoredTable::read(storage, warehouse.root(), home));
    return table.recover(storage);
}

Status clearLeftovers(const Warehouse& warehouse)
{
    Storage& storage = *warehouse.storage();
    ARROW_ASSIGN_OR_RAISE(const Lock names, storage.tryLock(warehouse.root(), LockMode::Exclusive));
    if (!names)
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(warehouse.root()));
    for (const Entry& entry : entries) {
        if (entry.path.ends_with(folders::databaseSuffix))
            ARROW_RETURN_NOT_OK(clearDroppedDatabase(warehouse, entry.path));
        if (!baseName(entry.path).starts_with(folders::transientPrefix))
            continue;
        ARROW_ASSIGN_OR_RAISE(const Lock unused, storage.tryLock(entry.path, LockMode::Exclusive));
        if (unused)
            ARROW_RETURN_NOT_OK(storage.remove(entry.path));
    }
    return Status::OK();
}

} // namespace

Status createDatabase(const Warehouse& warehouse, const std::string& name,
                      const std::string& comment, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Lock names, lockNames(warehouse, job));
    ARROW_ASSIGN_OR_RAISE(const bool exists, warehouse.hasDatabase(name));
    return exists ? fail("Database {} already exists", name)
                  : addDatabase(warehouse, name, comment);
}

Result<std::string> databaseComment(const Warehouse& warehouse, const std::string& name)
{
    ARROW_RETURN_NOT_OK(warehouse.checkDatabase(name));
    if (name == "default" || warehouse.isBrowsed())
        return name == "default" ? "Default Hive database" : "";
    return readJson<std::string>(*warehouse.storage(),
                                 childPath(warehouse.databaseFolder(name), folders::databaseFile),
                                 [](const nlohmann::json& content) -> Result<std::string> {
                                     return content.at("comment").get<std::string>();
                                 });
}

Status dropDatabase(const Warehouse& warehouse, const std::string& name, bool withTables,
                    const Job& job)
{
    if (name == "default")
        return fail("The default database cannot be dropped");
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    Storage& storage = *warehouse.storage();
    ARROW_ASSIGN_OR_RAISE(const auto tables, warehouse.tables(name));
    if (!tables.empty() && !withTables) {
        return fail("Database {} still holds {}. Drop them first, or add CASCADE.", name,
                    counted(std::ssize(tables), "table"));
    }
    std::vector<std::vector<Lock>> locks;
    for (const std::string& table : tables) {
        ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, {name, table}));
        ARROW_ASSIGN_OR_RAISE(locks.emplace_back(), lockWholly(storage, home, job));
    }
    ARROW_ASSIGN_OR_RAISE(const Lock names, lockNames(warehouse, job));
    ARROW_ASSIGN_OR_RAISE(const auto tablesNow, warehouse.tables(name));
    if (tablesNow != tables)
        return fail("Database {} was changed by someone else just now. Try again.", name);
    const std::string folder = warehouse.databaseFolder(name);
    ARROW_RETURN_NOT_OK(storage.rename(childPath(folder, folders::databaseFile),
                                       childPath(folder, folders::droppedDatabase)));
    ARROW_RETURN_NOT_OK(storage.sync(folder));
    return clearDroppedDatabase(warehouse, folder);
}

Result<std::string> writableHome(const Warehouse& warehouse, const TableName& name)
{
    ARROW_ASSIGN_OR_RAISE(std::string home, warehouse.homeOf(name));
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    if (!folders::isInside(absolutePath(home), warehouse.root())) {
        return fail("Table {} is a link to a folder outside the warehouse, so it is read-only",
                    name.text());
    }
    return home;
}

Status dropTable(const Warehouse& warehouse, const TableName& name, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, name));
    ARROW_ASSIGN_OR_RAISE(const auto locks, lockWholly(*warehouse.storage(), home, job));
    // An external table's files outlive it, so they must be as its last commit left them.
    auto table = StoredTable::read(*warehouse.storage(), warehouse.root(), home);
    if (table.ok())
        ARROW_RETURN_NOT_OK(table->recover(*warehouse.storage()));
    return deleteHome(warehouse, home);
}

Status renameTable(const Warehouse& warehouse, const TableName& from, const TableName& to,
                   const Job& job)
{
    ARROW_RETURN_NOT_OK(warehouse.checkDatabase(to.database));
    ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, from));
    ARROW_ASSIGN_OR_RAISE(const auto locks, lockWholly(*warehouse.storage(), home, job));
    return installHome(warehouse, home, to, baseName(parentPath(home)) != folders::external, job);
}

Result<NewHome> makeNewHome(const Warehouse& warehouse, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Lock names, lockNames(warehouse, job));
    NewHome home{transientFolder(warehouse)};
    ARROW_RETURN_NOT_OK(warehouse.storage()->makeFolder(home.folder));
    ARROW_ASSIGN_OR_RAISE(home.lock, warehouse.storage()->lock(home.folder, LockMode::Shared, job));
    return home;
}

Status checkNameIsFree(const Warehouse& warehouse, const TableName& name, bool holdsData)
{
    ARROW_RETURN_NOT_OK(checkObjectName("database", name.database));
    ARROW_RETURN_NOT_OK(checkObjectName("table", name.table));
    ARROW_ASSIGN_OR_RAISE(const bool exists, warehouse.hasTable(name));
    if (exists)
        return fail("Table {} already exists", name.text());
    if (!holdsData || warehouse.root().empty())
        return Status::OK();
    const std::string folder = childPath(warehouse.databaseFolder(name.database), name.table);
    ARROW_ASSIGN_OR_RAISE(const auto entries, warehouse.storage()->list(folder));
    if (entries.empty() ||
        (entries.size() == 1 && baseName(entries[0].path) == folders::ownedMarker))
        return Status::OK();
    return fail("{} already holds files, which a managed table would take over and could delete. "
                "Pick another name, or read them with CREATE EXTERNAL TABLE.",
                folder);
}

Status installHome(const Warehouse& warehouse, const std::string& home, const TableName& name,
                   bool holdsData, const Job& job)
{
    Storage& storage = *warehouse.storage();
    ARROW_ASSIGN_OR_RAISE(const Lock names, lockNames(warehouse, job));
    ARROW_RETURN_NOT_OK(checkNameIsFree(warehouse, name, holdsData));
    ARROW_ASSIGN_OR_RAISE(const bool hasDatabase, warehouse.hasDatabase(name.database));
    if (!hasDatabase)
        ARROW_RETURN_NOT_OK(addDatabase(warehouse, name.database, ""));
    const std::string database = warehouse.databaseFolder(name.database);
    const std::string parent = holdsData ? database : childPath(database, folders::external);
    const std::string target = childPath(parent, name.table);
    // What may be in the way is a folder that checkNameIsFree() found to hold nothing.
    ARROW_RETURN_NOT_OK(holdsData ? storage.remove(target) : storage.makeFolder(parent));
    ARROW_RETURN_NOT_OK(storage.renameIfAbsent(home, target));
    ARROW_RETURN_NOT_OK(storage.sync(parent));
    return holdsData ? Status::OK() : storage.sync(database);
}

Result<Lock> lockForWriting(Storage& storage, const std::string& home, const Job& job)
{
    const std::string path = childPath(home, folders::writerLock);
    // A copy of the table's folder may have left out hidden files.
    ARROW_ASSIGN_OR_RAISE(const Entry file, storage.stat(path));
    if (!file.exists())
        ARROW_RETURN_NOT_OK(storage.writeText(path, ""));
    job.progress->begin("Waiting for others to finish with the table", 0);
    return storage.lock(path, LockMode::Exclusive, job);
}

void recoverWarehouse(const Warehouse& warehouse)
{
    std::ignore = clearLeftovers(warehouse);
    const std::vector<std::string> none;
    for (const std::string& database : warehouse.databases().ValueOr(none)) {
        for (const std::string& table : warehouse.tables(database).ValueOr(none))
            std::ignore = recoverTable(warehouse, {database, table});
    }
}

} // namespace bucketscope

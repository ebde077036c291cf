#include "core/warehouse/Catalog.h"

#include "core/warehouse/Folders.h"
#include "core/warehouse/JsonFile.h"
#include "core/warehouse/StoredTable.h"
#include "core/warehouse/Trash.h"

namespace bucketscope {
namespace {

/// That of the definitions of tables with a LOCATION is made for the first, and may outlast the
/// last.
Status removeEmptyExternalFolders(const Warehouse& warehouse)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const auto databases, warehouse.databases());
    for (const std::string& database : databases) {
        ARROW_RETURN_NOT_OK(removeIfEmpty(
            *storage, childPath(warehouse.databaseFolder(database), folders::external)));
    }
    return Status::OK();
}

Status clearLeftovers(const Warehouse& warehouse)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const Lock names,
                          storage->tryLock(warehouse.root(), LockMode::Exclusive));
    if (!names)
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto entries, storage->list(warehouse.root()));
    for (const Entry& entry : entries) {
        if (!baseName(entry.path).starts_with(folders::transientPrefix))
            continue;
        ARROW_ASSIGN_OR_RAISE(const Lock unused, storage->tryLock(entry.path, LockMode::Exclusive));
        if (unused)
            ARROW_RETURN_NOT_OK(storage->remove(entry.path));
    }
    ARROW_RETURN_NOT_OK(finishDrops(warehouse));
    return removeEmptyExternalFolders(warehouse);
}

} // namespace

Result<Lock> lockNames(const Warehouse& warehouse, const Job& job)
{
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    ARROW_ASSIGN_OR_RAISE(Lock names,
                          warehouse.storage()->lock(warehouse.root(), LockMode::Exclusive, job));
    // A name is not free until its drop is finished.
    ARROW_RETURN_NOT_OK(finishDrops(warehouse));
    return names;
}

std::string transientFolder(const Warehouse& warehouse)
{
    return childPath(warehouse.root(), std::string(folders::transientPrefix) + uniqueToken());
}

Result<std::vector<Lock>> lockWholly(Storage& storage, const std::string& home, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Lock writer, lockForWriting(storage, home, job));
    ARROW_ASSIGN_OR_RAISE(const Lock readers, storage.lock(home, LockMode::Exclusive, job));
    return std::vector{writer, readers};
}

Status addDatabase(const Warehouse& warehouse, const std::string& name, const std::string& comment)
{
    ARROW_RETURN_NOT_OK(checkObjectName("database", name));
    const StoragePtr storage = warehouse.confinedStorage();
    const std::string folder = warehouse.databaseFolder(name);
    const std::string draft = transientFolder(warehouse);
    const std::string file = childPath(draft, folders::databaseFile);
    ARROW_ASSIGN_OR_RAISE(const Entry existing, storage->stat(folder));
    ARROW_RETURN_NOT_OK(storage->makeFolder(draft));
    ARROW_RETURN_NOT_OK(writeJson(*storage, file, {{"comment", comment}}));
    ARROW_RETURN_NOT_OK(storage->sync(draft));
    ARROW_RETURN_NOT_OK(existing.exists()
                            ? storage->rename(file, childPath(folder, folders::databaseFile))
                            : storage->renameIfAbsent(draft, folder));
    ARROW_RETURN_NOT_OK(storage->syncUpTo(folder, warehouse.root()));
    return storage->remove(draft);
}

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
    return readDatabaseComment(*warehouse.storage(),
                               childPath(warehouse.databaseFolder(name), folders::databaseFile));
}

Result<std::string> readDatabaseComment(Storage& storage, const std::string& file)
{
    return readJson<std::string>(storage, file,
                                 [](const nlohmann::json& content) -> Result<std::string> {
                                     return content.at("comment").get<std::string>();
                                 });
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

Status renameTable(const Warehouse& warehouse, const TableName& from, const TableName& to,
                   const Job& job)
{
    ARROW_RETURN_NOT_OK(warehouse.checkDatabase(to.database));
    ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, from));
    ARROW_ASSIGN_OR_RAISE(const auto locks, lockWholly(*warehouse.confinedStorage(), home, job));
    ARROW_ASSIGN_OR_RAISE(const Lock names, lockNames(warehouse, job));
    return placeHome(warehouse, home, to, baseName(parentPath(home)) != folders::external);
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

Status placeHome(const Warehouse& warehouse, const std::string& home, const TableName& name,
                 bool holdsData)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_RETURN_NOT_OK(checkNameIsFree(warehouse, name, holdsData));
    ARROW_ASSIGN_OR_RAISE(const bool hasDatabase, warehouse.hasDatabase(name.database));
    if (!hasDatabase)
        ARROW_RETURN_NOT_OK(addDatabase(warehouse, name.database, ""));
    const std::string database = warehouse.databaseFolder(name.database);
    const std::string parent = holdsData ? database : childPath(database, folders::external);
    const std::string target = childPath(parent, name.table);
    // What may be in the way is a folder that checkNameIsFree() found to hold nothing.
    ARROW_RETURN_NOT_OK(holdsData ? storage->remove(target) : storage->makeFolder(parent));
    if (!holdsData)
        ARROW_RETURN_NOT_OK(storage->sync(database));
    ARROW_RETURN_NOT_OK(storage->renameIfAbsent(home, target));
    return storage->sync(parent);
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

Status recoverTable(const Warehouse& warehouse, const TableName& name)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, name));
    ARROW_ASSIGN_OR_RAISE(const Entry staging, storage->stat(childPath(home, folders::staging)));
    if (!staging.exists())
        return Status::OK();
    std::stop_source noWaiting;
    noWaiting.request_stop();
    ARROW_ASSIGN_OR_RAISE(const auto locks, lockWholly(*storage, home, {noWaiting.get_token()}));
    ARROW_ASSIGN_OR_RAISE(StoredTable table, StoredTable::read(*storage, warehouse.root(), home));
    return table.recover(*storage);
}

void recoverWarehouse(const Warehouse& warehouse)
{
    std::ignore = clearLeftovers(warehouse);
    const std::vector<std::string> none;
    for (const std::string& database : warehouse.databases().ValueOr(none)) {
        for (const std::string& table : warehouse.tables(database).ValueOr(none))
            std::ignore = recoverTable(warehouse, {database, table});
    }
    boundTrash(warehouse);
}

} // namespace bucketscope

#include "core/warehouse/Dropping.h"

#include "core/base/Text.h"
#include "core/warehouse/Catalog.h"
#include "core/warehouse/ConfinedStorage.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/StoredTable.h"
#include "core/warehouse/Trash.h"

namespace bucketscope {
namespace {

Result<bool> exists(Storage& storage, const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(path));
    return entry.exists();
}

Status moveDurably(Storage& storage, const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(storage.renameIfAbsent(from, to));
    ARROW_RETURN_NOT_OK(storage.sync(parentPath(to)));
    return storage.sync(parentPath(from));
}

Result<int64_t> bytesBelow(Storage& storage, const std::string& folder, const Job& job)
{
    ARROW_RETURN_NOT_OK(job.check());
    ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(folder));
    int64_t bytes = 0;
    for (const Entry& entry : entries) {
        bytes += entry.bytes;
        if (entry.isFolder() && !lastLink(folder, entry.path)) {
            ARROW_ASSIGN_OR_RAISE(const int64_t below, bytesBelow(storage, entry.path, job));
            bytes += below;
        }
    }
    return bytes;
}

/// Adds a table, whose locks the caller holds, to the entry.
Status addTable(const Warehouse& warehouse, const std::string& home, TrashEntry& entry,
                const Job& job)
{
    const StoragePtr storage = warehouse.confinedStorage();
    TrashEntry::DroppedTable& dropped = entry.tables.emplace_back();
    dropped.name = baseName(home);
    dropped.holdsData = baseName(parentPath(home)) != folders::external;
    // A table whose definition is damaged can still be dropped.
    auto table = StoredTable::read(*storage, warehouse.root(), home);
    if (table.status().IsIOError())
        return table.status();
    if (table.ok()) {
        // An external table's files outlive it, so they must be as its last commit left them.
        if (Status recovered = table->recover(*storage); recovered.IsIOError())
            return recovered;
        if (table->writable && !table->file.definition.external && table->place.data != home)
            dropped.dataFolder = table->place.data.substr(warehouse.root().size() + 1);
        if (entry.kind == TrashEntry::Kind::DropTable && purgesAtOnce(table->file.definition))
            entry.purge = true;
    }
    if (entry.purge)
        return Status::OK();
    const bool dataIsApart = !dropped.dataFolder.empty();
    ARROW_ASSIGN_OR_RAISE(const int64_t bytes,
                          bytesBelow(*storage, dataIsApart ? table->place.data : home, job));
    entry.bytes += bytes;
    return Status::OK();
}

/// What a drop moves into its entry first. That move is the commit.
std::string firstArrival(const TrashEntry& entry)
{
    return entry.kind == TrashEntry::Kind::DropTable && !entry.tables.empty()
               ? entry.homeOf(entry.tables[0])
               : childPath(entry.folder, folders::databaseFile);
}

Status takeTablesOfDatabase(const Warehouse& warehouse, const TrashEntry& entry)
{
    const StoragePtr storage = warehouse.confinedStorage();
    // Then it was an undo that was interrupted.
    ARROW_ASSIGN_OR_RAISE(const bool isBack, warehouse.hasDatabase(entry.name.database));
    if (isBack)
        return Status::OK();
    const std::string folder = warehouse.databaseFolder(entry.name.database);
    const std::string external = childPath(folder, folders::external);
    for (const TrashEntry::DroppedTable& table : entry.tables) {
        const std::string home = childPath(table.holdsData ? folder : external, table.name);
        ARROW_ASSIGN_OR_RAISE(const bool isThere,
                              exists(*storage, childPath(home, folders::tableFile)));
        if (isThere)
            ARROW_RETURN_NOT_OK(moveDurably(*storage, home, entry.homeOf(table)));
    }
    return Status::OK();
}

Status takeDataFolders(const Warehouse& warehouse, const TrashEntry& entry)
{
    const StoragePtr storage = warehouse.confinedStorage();
    for (const TrashEntry::DroppedTable& table : entry.tables) {
        if (table.dataFolder.empty())
            continue;
        const std::string data = childPath(warehouse.root(), table.dataFolder);
        ARROW_ASSIGN_OR_RAISE(const bool isDropped, exists(*storage, entry.homeOf(table)));
        ARROW_ASSIGN_OR_RAISE(const bool isTaken, exists(*storage, entry.dataOf(table)));
        ARROW_ASSIGN_OR_RAISE(const bool isOurs,
                              exists(*storage, childPath(data, folders::ownedMarker)));
        if (isDropped && !isTaken && isOurs)
            ARROW_RETURN_NOT_OK(moveDurably(*storage, data, entry.dataOf(table)));
    }
    return Status::OK();
}

Status finishDrop(const Warehouse& warehouse, const TrashEntry& entry)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const bool isCommitted, exists(*storage, firstArrival(entry)));
    if (!isCommitted)
        return deleteTrashFolder(*storage, entry.folder);
    ARROW_RETURN_NOT_OK(storage->sync(entry.folder));
    const bool isDatabase = entry.kind == TrashEntry::Kind::DropDatabase;
    if (isDatabase)
        ARROW_RETURN_NOT_OK(takeTablesOfDatabase(warehouse, entry));
    ARROW_RETURN_NOT_OK(takeDataFolders(warehouse, entry));
    const std::string database = warehouse.databaseFolder(entry.name.database);
    ARROW_RETURN_NOT_OK(removeIfEmpty(*storage, childPath(database, folders::external)));
    if (isDatabase) {
        ARROW_RETURN_NOT_OK(removeIfEmpty(*storage, database));
        ARROW_RETURN_NOT_OK(storage->sync(warehouse.root()));
    }
    if (entry.purge)
        return deleteTrashFolder(*storage, entry.folder);
    ARROW_RETURN_NOT_OK(storage->rename(childPath(entry.folder, TrashEntry::unfinishedLabelName),
                                        childPath(entry.folder, TrashEntry::labelName)));
    return storage->sync(entry.folder);
}

Status commitDrop(const Warehouse& warehouse, TrashEntry entry, const std::string& first)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(entry.folder, nextTrashFolder(*storage, warehouse.root()));
    ARROW_RETURN_NOT_OK(storage->makeFolder(entry.folder));
    ARROW_RETURN_NOT_OK(
        entry.write(*storage, childPath(entry.folder, TrashEntry::unfinishedLabelName)));
    ARROW_RETURN_NOT_OK(storage->syncUpTo(entry.folder, parentPath(entry.folder)));
    ARROW_RETURN_NOT_OK(moveDurably(*storage, first, firstArrival(entry)));
    // It has happened. Whoever next takes the lock on names finishes it, if we cannot.
    std::ignore = finishDrop(warehouse, entry);
    return Status::OK();
}

/// Writes nothing, so it works on a full disk.
Status deleteHome(const Warehouse& warehouse, const std::string& home)
{
    const StoragePtr storage = warehouse.confinedStorage();
    const std::string doomed = transientFolder(warehouse);
    ARROW_RETURN_NOT_OK(moveDurably(*storage, home, doomed));
    return storage->remove(doomed);
}

} // namespace

Status dropTable(const Warehouse& warehouse, const TableName& name, const Job& job, bool purge)
{
    ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, name));
    ARROW_ASSIGN_OR_RAISE(const auto locks, lockWholly(*warehouse.confinedStorage(), home, job));
    TrashEntry entry{.kind = TrashEntry::Kind::DropTable, .name = name, .purge = purge};
    ARROW_RETURN_NOT_OK(addTable(warehouse, home, entry, job));
    if (entry.purge && entry.tables[0].dataFolder.empty())
        return deleteHome(warehouse, home);
    ARROW_ASSIGN_OR_RAISE(Lock names, lockNames(warehouse, job));
    if (const Status dropped = commitDrop(warehouse, entry, home); !dropped.ok()) {
        std::ignore = finishDrops(warehouse);
        return entry.purge ? dropped
                           : dropped.WithMessage(dropped.message(),
                                                 ". On a full disk, DROP TABLE ... PURGE deletes "
                                                 "the files at once, with no undo.");
    }
    names.reset();
    boundTrash(warehouse);
    return Status::OK();
}

Status dropDatabase(const Warehouse& warehouse, const std::string& name, bool withTables,
                    const Job& job)
{
    if (name == "default")
        return fail("The default database cannot be dropped");
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    ARROW_ASSIGN_OR_RAISE(const auto tables, warehouse.tables(name));
    if (!tables.empty() && !withTables) {
        return fail("Database {} still holds {}. Drop them first, or add CASCADE.", name,
                    counted(std::ssize(tables), "table"));
    }
    TrashEntry entry{.kind = TrashEntry::Kind::DropDatabase, .name = {name, ""}};
    std::vector<std::vector<Lock>> locks;
    for (const std::string& table : tables) {
        ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, {name, table}));
        ARROW_ASSIGN_OR_RAISE(locks.emplace_back(),
                              lockWholly(*warehouse.confinedStorage(), home, job));
        ARROW_RETURN_NOT_OK(addTable(warehouse, home, entry, job));
    }
    ARROW_ASSIGN_OR_RAISE(Lock names, lockNames(warehouse, job));
    ARROW_ASSIGN_OR_RAISE(const auto tablesNow, warehouse.tables(name));
    if (tablesNow != tables)
        return fail("Database {} was changed by someone else just now. Try again.", name);
    ARROW_RETURN_NOT_OK(commitDrop(
        warehouse, entry, childPath(warehouse.databaseFolder(name), folders::databaseFile)));
    names.reset();
    boundTrash(warehouse);
    return Status::OK();
}

Status finishDrops(const Warehouse& warehouse)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const auto all, trashFolders(*storage, warehouse.root()));
    for (const Entry& folder : all) {
        ARROW_ASSIGN_OR_RAISE(const bool isWhole,
                              exists(*storage, childPath(folder.path, TrashEntry::labelName)));
        if (isWhole)
            continue;
        const std::string label = childPath(folder.path, TrashEntry::unfinishedLabelName);
        ARROW_ASSIGN_OR_RAISE(const bool hasLabel, exists(*storage, label));
        const auto entry = hasLabel ? TrashEntry::read(*storage, label) : fail("It has no label");
        // A label is synced before anything moves in, so one that is torn has nothing behind it.
        const Status finished = entry.ok()                   ? finishDrop(warehouse, *entry)
                                : entry.status().IsIOError() ? entry.status()
                                                             : storage->remove(folder.path);
        // What is refused now always will be, and must not hold up other changes.
        if (finished.IsIOError())
            return finished;
    }
    return Status::OK();
}

Status removeIfEmpty(Storage& storage, const std::string& folder)
{
    ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(folder));
    if (!entry.isFolder())
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(folder));
    return entries.empty() ? storage.remove(folder) : Status::OK();
}

} // namespace bucketscope

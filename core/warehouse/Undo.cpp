#include "core/warehouse/Undo.h"

#include "core/base/Text.h"
#include "core/warehouse/Catalog.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/Transaction.h"

#include <algorithm>

namespace bucketscope {
namespace {

/// `name`, or else name_restored, name_restored_2...
Result<TableName> freeName(const Warehouse& warehouse, const TableName& name, bool holdsData,
                           int attempt = 0)
{
    constexpr int mostAttempts = 1000;
    for (;; ++attempt) {
        TableName candidate = name;
        if (attempt > 0) {
            candidate.table = fmt::format("{:.100}_restored{}", name.table,
                                          attempt > 1 ? fmt::format("_{}", attempt) : "");
        }
        const Status isFree = checkNameIsFree(warehouse, candidate, holdsData);
        if (isFree.ok())
            return candidate;
        if (!isFree.IsInvalid() || attempt == mostAttempts)
            return isFree;
    }
}

Status restoreDatabase(const Warehouse& warehouse, const TrashEntry& entry)
{
    ARROW_ASSIGN_OR_RAISE(const bool exists, warehouse.hasDatabase(entry.name.database));
    if (exists || entry.kind != TrashEntry::Kind::DropDatabase)
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(
        const std::string comment,
        readDatabaseComment(*warehouse.storage(), childPath(entry.folder, folders::databaseFile)));
    return addDatabase(warehouse, entry.name.database, comment);
}

Status restoreDataFolder(const Warehouse& warehouse, const TrashEntry& entry,
                         const TrashEntry::DroppedTable& table)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const Entry kept, storage->stat(entry.dataOf(table)));
    if (!kept.exists())
        return Status::OK();
    const std::string folder = childPath(warehouse.root(), table.dataFolder);
    if (parentPath(folder) != warehouse.root())
        ARROW_RETURN_NOT_OK(storage->makeFolder(parentPath(folder)));
    ARROW_RETURN_NOT_OK(storage->syncUpTo(parentPath(folder), warehouse.root()));
    const Status moved = storage->renameIfAbsent(kept.path, folder);
    if (moved.IsAlreadyExists()) {
        return fail("The LOCATION of {}, {}, is in use again. Drop the table that is there, or "
                    "move that folder, and then restore this one from the trash.",
                    table.name, folder);
    }
    ARROW_RETURN_NOT_OK(moved);
    return storage->sync(parentPath(folder));
}

Result<Undone> restoreTables(const Warehouse& warehouse, const TrashEntry& entry)
{
    ARROW_RETURN_NOT_OK(restoreDatabase(warehouse, entry));
    const bool isDatabase = entry.kind == TrashEntry::Kind::DropDatabase;
    Undone undone{entry.name,
                  isDatabase ? fmt::format("Restored database {}.", entry.name.database) : ""};
    for (const TrashEntry::DroppedTable& table : entry.tables) {
        ARROW_ASSIGN_OR_RAISE(const Entry home, warehouse.storage()->stat(entry.homeOf(table)));
        if (!home.exists())
            continue;
        const TableName old{entry.name.database, table.name};
        ARROW_ASSIGN_OR_RAISE(undone.table, freeName(warehouse, old, table.holdsData));
        ARROW_RETURN_NOT_OK(restoreDataFolder(warehouse, entry, table));
        ARROW_RETURN_NOT_OK(placeHome(warehouse, home.path, undone.table, table.holdsData));
        if (undone.table != old) {
            undone.summary += fmt::format(" The name {} is taken, so the table is back as {}.",
                                          old.text(), undone.table.text());
        } else if (!isDatabase) {
            undone.summary = fmt::format("Restored table {}.", old.text());
        }
    }
    undone.summary = std::string(trimmed(undone.summary));
    return undone;
}

Result<Undone> undoDrop(const Warehouse& warehouse, const TrashEntry& entry, const Job& job)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const Lock names, lockNames(warehouse, job));
    // Under this name, recovery takes back a data folder that left without its table.
    ARROW_RETURN_NOT_OK(storage->rename(childPath(entry.folder, TrashEntry::labelName),
                                        childPath(entry.folder, TrashEntry::unfinishedLabelName)));
    ARROW_RETURN_NOT_OK(storage->sync(entry.folder));
    Result<Undone> undone = restoreTables(warehouse, entry);
    std::ignore = undone.ok() ? deleteTrashFolder(*storage, entry.folder) : finishDrops(warehouse);
    return undone;
}

/// Null if the table is no longer as the change left it.
Result<Transaction::Ptr> revertInPlace(const Warehouse& warehouse, const TrashEntry& entry,
                                       const Journal& change, const TableFile& earlier,
                                       const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const bool exists, warehouse.hasTable(entry.name));
    if (!exists)
        return nullptr;
    ARROW_ASSIGN_OR_RAISE(auto transaction, Transaction::edit(warehouse, entry.name, job));
    if (stateOf(transaction->tableFile()) != entry.stateAfter)
        return nullptr;
    std::vector<std::string> added(change.moves.size());
    std::ranges::transform(change.moves, added.begin(), &Journal::Move::to);
    ARROW_RETURN_NOT_OK(transaction->revertTo(earlier, added));
    return transaction;
}

/// A new table with just the partitions that lost files.
Result<Transaction::Ptr> revertAsCopy(const Warehouse& warehouse, const TrashEntry& entry,
                                      const Journal& change, TableFile earlier, const Job& job)
{
    const std::set<std::string> retired(change.retiredFiles.begin(), change.retiredFiles.end());
    std::erase_if(earlier.files, [&](const auto& file) { return !retired.contains(file.first); });
    std::erase_if(earlier.partitions, [&](const auto& partition) {
        const auto first = retired.lower_bound(partition.first + "/");
        return first == retired.end() || !folders::isInside(*first, partition.first);
    });
    earlier.definition.external = false;
    earlier.definition.location.clear();
    ARROW_ASSIGN_OR_RAISE(const TableName name, freeName(warehouse, entry.name, true, 1));
    ARROW_ASSIGN_OR_RAISE(auto transaction,
                          Transaction::create(warehouse, name, earlier.definition, job));
    ARROW_RETURN_NOT_OK(transaction->revertTo(std::move(earlier), {}));
    return transaction;
}

Result<Undone> undoChangeOfFiles(const Warehouse& warehouse, const TrashEntry& entry,
                                 const Job& job)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const auto change, Journal::read(*storage, entry.folder));
    if (!change)
        return fail("{} is damaged: it has no journal", entry.folder);
    ARROW_ASSIGN_OR_RAISE(
        const TableFile earlier,
        readTableFile(*storage, childPath(entry.folder, TrashEntry::earlierTableFile)));
    ARROW_ASSIGN_OR_RAISE(auto transaction, revertInPlace(warehouse, entry, *change, earlier, job));
    if (!transaction) {
        ARROW_ASSIGN_OR_RAISE(transaction, revertAsCopy(warehouse, entry, *change, earlier, job));
    }
    job.progress->begin("Restoring files", 0);
    for (size_t i = 0; i < change->retiredFiles.size(); ++i) {
        ARROW_RETURN_NOT_OK(job.check());
        const std::string& path = change->retiredFiles[i];
        ARROW_ASSIGN_OR_RAISE(const Entry file,
                              storage->stat(Journal::retiredPath(entry.folder, i)));
        if (!file.isFile())
            return fail("{} cannot be restored: {} is missing from the trash", path, file.path);
        ARROW_RETURN_NOT_OK(transaction->bringBack(file, path, job));
    }
    ARROW_RETURN_NOT_OK(transaction->commit(job));
    std::ignore = deleteTrashFolder(*storage, entry.folder);
    const TableName& name = transaction->table().name;
    if (name == entry.name)
        return Undone{name, fmt::format("Undid {}.", entry.text())};
    return Undone{name, fmt::format("{} has changed since, so it stays as it is. The rows that it "
                                    "lost are in the new table {}.",
                                    entry.name.text(), name.text())};
}

} // namespace

std::optional<TrashEntry> lastChange(std::span<const TrashEntry> trash)
{
    const auto found = std::ranges::find_if(
        trash, [](const TrashEntry& entry) { return entry.kind != TrashEntry::Kind::Undo; });
    return found == trash.end() ? std::nullopt : std::optional(*found);
}

Result<Undone> undo(const Warehouse& warehouse, const TrashEntry& entry, const Job& job)
{
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    Storage& storage = *warehouse.storage();
    const Result<Lock> inUse = storage.lock(entry.folder, LockMode::Exclusive, job);
    ARROW_ASSIGN_OR_RAISE(const Entry label,
                          storage.stat(childPath(entry.folder, TrashEntry::labelName)));
    if (!label.exists())
        return fail("The files from {} are no longer in the trash", entry.text());
    ARROW_RETURN_NOT_OK(inUse);
    return entry.isDrop() ? undoDrop(warehouse, entry, job)
                          : undoChangeOfFiles(warehouse, entry, job);
}

} // namespace bucketscope

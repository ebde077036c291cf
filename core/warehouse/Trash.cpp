#include "core/warehouse/Trash.h"

#include "core/base/Text.h"
#include "core/warehouse/Catalog.h"
#include "core/warehouse/ConfinedStorage.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/JsonFile.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace bucketscope {
namespace {

using nlohmann::json;

struct KindWords {
    std::string_view stored;
    std::string_view shown;
};
/// In the order of TrashEntry::Kind.
constexpr std::array<KindWords, 7> kindWords = {{{"overwrite", "overwriting"},
                                                 {"truncate", "emptying"},
                                                 {"drop partition", "dropping partitions of"},
                                                 {"rewrite", "rewriting"},
                                                 {"undo", "the undo in"},
                                                 {"drop table", "dropping"},
                                                 {"drop database", "dropping database"}}};

Result<TrashEntry> decode(const json& content)
{
    const auto kind =
        std::ranges::find(kindWords, content.at("kind").get<std::string>(), &KindWords::stored);
    if (kind == kindWords.end())
        return fail("the kind of change {} is unknown", content.at("kind").dump());
    TrashEntry entry{.kind = static_cast<TrashEntry::Kind>(kind - kindWords.begin()),
                     .name = {content.at("database"), content.at("table")},
                     .bytes = std::clamp<int64_t>(content.at("bytes"), 0, int64_t{1} << 50),
                     .stateAfter = content.at("state_after"),
                     .purge = content.at("purge")};
    ARROW_RETURN_NOT_OK(checkObjectName("database", entry.name.database));
    if (entry.kind != TrashEntry::Kind::DropDatabase)
        ARROW_RETURN_NOT_OK(checkObjectName("table", entry.name.table));
    for (const json& table : content.at("tables")) {
        entry.tables.push_back({table.at(0), table.at(1), table.at(2)});
        ARROW_RETURN_NOT_OK(checkObjectName("table", entry.tables.back().name));
        if (!folders::staysInside(entry.tables.back().dataFolder))
            return fail("'{}' lies outside the warehouse", entry.tables.back().dataFolder);
    }
    return entry;
}

/// An entry's name starts with its time.
int64_t timeOf(const std::string& folder)
{
    const std::string name = baseName(folder);
    return std::clamp<int64_t>(toNumber<int64_t>(name.substr(0, name.find('-'))).value_or(0), 0,
                               INT64_MAX - 1);
}

Status deleteUnlessInUse(Storage& storage, const std::string& folder)
{
    ARROW_ASSIGN_OR_RAISE(const Lock unused, storage.tryLock(folder, LockMode::Exclusive));
    return unused ? deleteTrashFolder(storage, folder) : Status::OK();
}

Status keepWithin(const Warehouse& warehouse, const TrashBound& bound)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const Lock names,
                          storage->tryLock(warehouse.root(), LockMode::Exclusive));
    if (!names)
        return Status::OK();
    ARROW_RETURN_NOT_OK(finishDrops(warehouse));
    const int64_t oldest = nanosecondsNow() - std::chrono::nanoseconds(bound.age).count();
    int entries = 0;
    int64_t bytes = 0;
    ARROW_ASSIGN_OR_RAISE(const auto all, trashFolders(*storage, warehouse.root()));
    for (const Entry& folder : all | std::views::reverse) {
        const auto entry =
            TrashEntry::read(*storage, childPath(folder.path, TrashEntry::labelName));
        bytes += entry.ok() ? entry->bytes : 0;
        ++entries;
        if (timeOf(folder.path) < oldest || entries > bound.entries ||
            (entries > 1 && bytes > bound.bytes))
            ARROW_RETURN_NOT_OK(deleteUnlessInUse(*storage, folder.path));
    }
    return Status::OK();
}

} // namespace

std::string TrashEntry::text() const
{
    return fmt::format("{} {}", kindWords[static_cast<size_t>(kind)].shown,
                       name.table.empty() ? name.database : name.text());
}

std::string TrashEntry::timeText() const
{
    const std::time_t seconds = time / 1'000'000'000;
    std::tm local{};
    ::localtime_r(&seconds, &local);
    return fmt::format("{:%F %T}", local);
}

std::string TrashEntry::homeOf(const DroppedTable& table) const
{
    return childPath(folder, "table-" + table.name);
}

std::string TrashEntry::dataOf(const DroppedTable& table) const
{
    return childPath(folder, "data-" + table.name);
}

Result<TrashEntry> TrashEntry::read(Storage& storage, const std::string& label)
{
    ARROW_ASSIGN_OR_RAISE(TrashEntry entry, readJson(storage, label, decode));
    entry.folder = parentPath(label);
    entry.time = timeOf(entry.folder);
    return entry;
}

Status TrashEntry::write(Storage& storage, const std::string& label) const
{
    json dropped = json::array();
    for (const DroppedTable& table : tables)
        dropped.push_back(json::array({table.name, table.holdsData, table.dataFolder}));
    return writeJson(storage, label,
                     {{"kind", kindWords[static_cast<size_t>(kind)].stored},
                      {"database", name.database},
                      {"table", name.table},
                      {"bytes", bytes},
                      {"state_after", stateAfter},
                      {"tables", std::move(dropped)},
                      {"purge", purge}});
}

std::string TrashBound::text() const
{
    return fmt::format("The trash keeps the last {} for {}, up to {} in all. The newest is kept "
                       "whatever its size.",
                       counted(entries, "change"), counted(age.count(), "day"), formatBytes(bytes));
}

bool purgesAtOnce(const TableDefinition& table)
{
    return lowerCase(table.property("auto.purge").value_or("")) == "true";
}

Result<std::vector<TrashEntry>> listTrash(const Warehouse& warehouse)
{
    std::vector<TrashEntry> entries;
    if (!warehouse.checkWritable().ok())
        return entries;
    Storage& storage = *warehouse.storage();
    ARROW_ASSIGN_OR_RAISE(const auto all, trashFolders(storage, warehouse.root()));
    for (const Entry& folder : all | std::views::reverse) {
        ARROW_ASSIGN_OR_RAISE(const Entry label,
                              storage.stat(childPath(folder.path, TrashEntry::labelName)));
        if (!label.exists())
            continue;
        Result<TrashEntry> entry = TrashEntry::read(storage, label.path);
        if (entry.ok())
            entries.push_back(std::move(*entry));
        else if (entry.status().IsIOError())
            return entry.status();
    }
    return entries;
}

void boundTrash(const Warehouse& warehouse, const TrashBound& bound)
{
    // It is tried again after the next change, and at the next open.
    std::ignore = keepWithin(warehouse, bound);
}

Result<int64_t> emptyTrash(const Warehouse& warehouse, const Job& job)
{
    const StoragePtr storage = warehouse.confinedStorage();
    ARROW_ASSIGN_OR_RAISE(const Lock names, lockNames(warehouse, job));
    ARROW_ASSIGN_OR_RAISE(const auto all, trashFolders(*storage, warehouse.root()));
    job.progress->begin("Emptying the trash", std::ssize(all));
    int64_t bytes = 0;
    for (const Entry& folder : all) {
        ARROW_RETURN_NOT_OK(job.check());
        const auto entry =
            TrashEntry::read(*storage, childPath(folder.path, TrashEntry::labelName));
        ARROW_RETURN_NOT_OK(deleteUnlessInUse(*storage, folder.path));
        bytes += entry.ok() ? entry->bytes : 0;
        job.progress->advance(1);
    }
    return bytes;
}

Result<std::vector<Entry>> trashFolders(Storage& storage, const std::string& root)
{
    const std::string trash = childPath(root, folders::trash);
    ARROW_ASSIGN_OR_RAISE(const Entry top, storage.stat(trash));
    if (!top.isFolder() || lastLink(root, trash))
        return std::vector<Entry>();
    ARROW_ASSIGN_OR_RAISE(auto all, storage.list(trash));
    std::erase_if(
        all, [&](const Entry& entry) { return !entry.isFolder() || lastLink(trash, entry.path); });
    return all;
}

Result<std::string> nextTrashFolder(Storage& storage, const std::string& root)
{
    const std::string trash = childPath(root, folders::trash);
    ARROW_ASSIGN_OR_RAISE(const Entry top, storage.stat(trash));
    if (top.isFile() || lastLink(root, trash))
        ARROW_RETURN_NOT_OK(storage.remove(trash));
    ARROW_RETURN_NOT_OK(storage.makeFolder(trash));
    ARROW_RETURN_NOT_OK(storage.sync(root));
    // The order must hold when the clock is put back.
    ARROW_ASSIGN_OR_RAISE(const auto all, trashFolders(storage, root));
    const int64_t time = std::max(nanosecondsNow(), all.empty() ? 0 : timeOf(all.back().path) + 1);
    return childPath(trash, fmt::format("{:019}-{}", time, uniqueToken()));
}

Status moveToTrash(Storage& storage, const std::string& root, const std::string& folder)
{
    ARROW_ASSIGN_OR_RAISE(const std::string target, nextTrashFolder(storage, root));
    ARROW_RETURN_NOT_OK(storage.renameIfAbsent(folder, target));
    ARROW_RETURN_NOT_OK(storage.sync(parentPath(target)));
    return storage.sync(parentPath(folder));
}

Status deleteTrashFolder(Storage& storage, const std::string& folder)
{
    // With a label, a half-deleted entry would pass for a whole one.
    ARROW_RETURN_NOT_OK(storage.remove(childPath(folder, TrashEntry::labelName)));
    ARROW_RETURN_NOT_OK(storage.remove(childPath(folder, TrashEntry::unfinishedLabelName)));
    ARROW_RETURN_NOT_OK(storage.sync(folder));
    return storage.remove(folder);
}

} // namespace bucketscope

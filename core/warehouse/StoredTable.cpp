#include "core/warehouse/StoredTable.h"

#include "core/base/Parallel.h"
#include "core/base/s3/S3Path.h"
#include "core/table/FileName.h"
#include "core/warehouse/FolderMemory.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/Listing.h"
#include "core/warehouse/delta/Abandoned.h"

#include <algorithm>
#include <ranges>

namespace bucketscope {
namespace {

/// By each file's path within the table.
using FilesByPath = std::map<std::string, Entry>;

Result<FilesByPath> listPartition(Storage& storage, const std::string& data,
                                  const Partition& partition)
{
    const std::string folder =
        partition.location.empty() ? childPath(data, partition.path) : partition.location;
    ARROW_ASSIGN_OR_RAISE(auto entries, listDataFiles(storage, folder));
    FilesByPath listing;
    for (Entry& entry : entries) {
        std::string path = childPath(partition.path, entry.path.substr(folder.size() + 1));
        listing.emplace_hint(listing.end(), std::move(path), std::move(entry));
    }
    return listing;
}

void applyPending(const Journal::Pending& pending, const std::vector<Partition>& partitions,
                  std::vector<FilesByPath>& listings)
{
    const auto listingOf = [&](std::string path) -> FilesByPath* {
        do {
            path = parentPath(path);
            const auto found = std::ranges::lower_bound(partitions, path, {}, &Partition::path);
            if (found != partitions.end() && found->path == path)
                return &listings[found - partitions.begin()];
        } while (!path.empty());
        return nullptr;
    };
    for (const std::string& path : pending.stale) {
        if (FilesByPath* listing = listingOf(path))
            listing->erase(path);
    }
    for (const auto& [path, entry] : pending.waiting) {
        if (FilesByPath* listing = listingOf(path))
            (*listing)[path] = entry;
    }
}

/// Of a table with a LOCATION.
Result<bool> ownsDataFolder(Storage& storage, const StoredTable& table)
{
    const auto marker = storage.stat(childPath(table.place.data, folders::ownedMarker));
    ARROW_RETURN_NOT_OK(marker);
    if (marker->exists() || !table.unfinished || !table.unfinished->makesDataFolder())
        return marker->exists();
    ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(table.place.data));
    return entries.empty();
}

} // namespace

Result<PartitionValues> partitionValuesOf(const std::string& path, const Schema& columns)
{
    PartitionValues values;
    for (const auto level : std::views::split(path, '/')) {
        const auto folder = parsePartitionFolder({level.begin(), level.end()});
        if (folder)
            values.push_back(folder->value);
    }
    if (values.size() != columns.size())
        return fail("Partition {} does not fit the table's partition columns", path);
    return values;
}

Result<StoredTable> StoredTable::read(Storage& storage, const std::string& root,
                                      const std::string& home)
{
    StoredTable table{.place = {home, home, root}, .writable = true};
    std::string path = childPath(home, folders::tableFile);
    // A newer Bucketscope's journal is best explained by the format version of its table.
    if (const Status read = Journal::read(storage, table.place.staged()).Value(&table.unfinished);
        !read.ok())
        return readTableFile(storage, path).status() & read;
    if (table.unfinished) {
        ARROW_ASSIGN_OR_RAISE(const Entry next,
                              storage.stat(table.place.staged(folders::tableFile)));
        if (next.exists())
            path = next.path;
    }
    ARROW_ASSIGN_OR_RAISE(table.file, readTableFile(storage, path));

    if (const std::string& location = table.file.definition.location; !location.empty()) {
        table.place.data =
            absolutePath(isRelativePath(location) ? childPath(root, location) : location);
        ARROW_ASSIGN_OR_RAISE(table.writable, ownsDataFolder(storage, table));
    }
    table.writable = table.writable && folders::isInside(absolutePath(table.place.data), root);
    return table;
}

Result<TableSnapshot> StoredTable::outline(const TableName& name) const
{
    auto definition = std::make_shared<TableDefinition>(file.definition);
    if (!definition->location.empty())
        definition->location = place.data;
    TableSnapshot table{name, definition, place.data, file.generation, !writable};
    if (definition->partitionColumns.empty())
        table.partitions.emplace_back();
    for (const auto& [path, location] : file.partitions) {
        ARROW_ASSIGN_OR_RAISE(auto values, partitionValuesOf(path, definition->partitionColumns));
        table.partitions.push_back({path, std::move(values), location});
    }
    return table;
}

Result<SnapshotPtr> StoredTable::snapshot(Storage& storage, const TableName& name,
                                          const Job& job) const
{
    ARROW_ASSIGN_OR_RAISE(TableSnapshot table, outline(name));
    std::vector<FilesByPath> listings(table.partitions.size());
    ARROW_RETURN_NOT_OK(parallelFor(listings.size(), job, [&](size_t i) {
        return listPartition(storage, place.data, table.partitions[i]).Value(&listings[i]);
    }));
    if (unfinished) {
        ARROW_ASSIGN_OR_RAISE(const auto pending, unfinished->pending(storage, place));
        applyPending(pending, table.partitions, listings);
    }
    for (int partition = 0; partition < std::ssize(listings); ++partition) {
        for (auto& [path, entry] : listings[partition]) {
            DataFile data{path, std::move(entry.path), partition, entry.bytes, entry.modified};
            data.changed = entry.changed;
            if (file.definition.isBucketed())
                data.bucket = claimedBucket(baseName(path));
            if (const auto known = file.files.find(path); known != file.files.end() &&
                                                          known->second.bytes == data.bytes &&
                                                          known->second.modified == data.modified) {
                data.rows = known->second.rows;
                data.verified = known->second.verified && data.bucket &&
                                *data.bucket < file.definition.bucketCount;
            }
            table.files.push_back(std::move(data));
        }
    }
    const bool isAllOurs = std::ranges::all_of(table.files, [&](const DataFile& data) {
        return data.rows && (data.verified || !file.definition.isBucketed());
    });
    if (!isAllOurs)
        FolderMemory(storage, table).recall(table);
    return std::make_shared<const TableSnapshot>(std::move(table));
}

Status StoredTable::recover(Storage& storage)
{
    if (!unfinished)
        return clearStaging(storage, place.home);
    const bool touchesData = !unfinished->newFolders.empty() || !unfinished->moves.empty() ||
                             !unfinished->retiredFiles.empty() ||
                             !unfinished->droppedFolders.empty();
    if (touchesData && !writable)
        return fail("The journal in {} would change a read-only folder", place.staged());
    ARROW_RETURN_NOT_OK(unfinished->publish(storage, place));
    unfinished.reset();
    return Status::OK();
}

} // namespace bucketscope

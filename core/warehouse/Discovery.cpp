#include "core/warehouse/Discovery.h"

#include "core/base/Text.h"
#include "core/table/FileName.h"
#include "core/table/PartitionPath.h"
#include "core/warehouse/Acid.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/Listing.h"

#include <algorithm>
#include <array>

namespace bucketscope {
namespace {

using Tables = std::map<TableName, std::string>;

/// A folder that engines make inside a table.
bool isTableLevel(const std::string& name)
{
    return parsePartitionFolder(name) || AcidFolder::parse(name) ||
           name.starts_with("HIVE_UNION_SUBDIR_");
}

bool hasDataExtension(const std::string& name)
{
    return std::ranges::any_of(std::array{".parquet", ".orc", ".csv", ".tsv", ".csv.gz"},
                               [&](const char* end) { return lowerCase(name).ends_with(end); });
}

/// Whether the folder is one table, rather than a holder of tables or of nothing.
bool isTable(const std::vector<Entry>& entries)
{
    bool hasFiles = false;
    bool hasOtherFolders = false;
    bool hasNumberedFolders = false;
    for (const Entry& entry : entries) {
        const std::string name = baseName(entry.path);
        if (name == folders::tableFile || name == folders::ownedMarker || name == "_SUCCESS" ||
            !refuseTableFormat(entry).ok())
            return true;
        if (isHiddenName(name))
            continue;
        if (entry.isFolder() ? isTableLevel(name) : namedBy(name) != NamedBy::Person)
            return true;
        hasFiles = hasFiles || entry.isFile();
        // As in 2024/03/01, or Iceberg's two folders.
        const bool isPlainLevel =
            toNumber<int>(name) || name == "metadata" || (name == "data" && entries.size() > 1);
        hasNumberedFolders = hasNumberedFolders || (entry.isFolder() && isPlainLevel);
        hasOtherFolders = hasOtherFolders || (entry.isFolder() && !isPlainLevel);
    }
    return (hasFiles || hasNumberedFolders) && !hasOtherFolders;
}

/// `sales-2024.csv` is sales_2024, which SQL can name without quotes.
std::string nameFor(const Entry& entry)
{
    std::string name = lowerCase(baseName(entry.path));
    if (entry.isFile() || name.ends_with(folders::databaseSuffix))
        name.resize(std::min(name.find('.', 1), name.size()));
    std::ranges::replace_if(name, [](char c) { return c >= 0 && std::isalnum(c) == 0; }, '_');
    return name.empty() ? "table" : name;
}

void add(Tables& tables, const std::string& database, const std::string& name,
         const std::string& path)
{
    for (int twin = 1;
         !tables
              .emplace(TableName{database, twin == 1 ? name : fmt::format("{}_{}", name, twin)},
                       path)
              .second;)
        ++twin;
}

/// A folder of tables is a database, and only the top folder may also hold databases.
Status addTablesIn(Storage& storage, const std::vector<Entry>& entries, const std::string& database,
                   bool isTop, Tables& tables, const Job& job)
{
    for (const Entry& entry : entries) {
        ARROW_RETURN_NOT_OK(job.check());
        const std::string name = baseName(entry.path);
        if (isHiddenName(name) || (entry.isFile() && !hasDataExtension(name)))
            continue;
        // A folder that cannot be listed is shown as a table, which says why when it is opened.
        const auto inside = entry.isFolder() ? storage.list(entry.path) : std::vector<Entry>();
        if (entry.isFile() || !inside.ok() ||
            (!name.ends_with(folders::databaseSuffix) && isTable(*inside)))
            add(tables, database, nameFor(entry), entry.path);
        else if (isTop)
            ARROW_RETURN_NOT_OK(addTablesIn(storage, *inside, nameFor(entry), false, tables, job));
    }
    return Status::OK();
}

Result<Entry> existing(Storage& storage, const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(Entry entry, storage.stat(path));
    if (!entry.exists())
        return fail("There is no folder or file at {}", path);
    return entry;
}

} // namespace

Result<Tables> discoverTables(Storage& storage, const std::string& path, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Entry top, existing(storage, path));
    ARROW_ASSIGN_OR_RAISE(const auto entries,
                          top.isFolder() ? storage.list(path) : std::vector<Entry>());
    const bool isDatabase = top.isFolder() && path.ends_with(folders::databaseSuffix);
    Tables tables;
    if (top.isFile() || (!isDatabase && isTable(entries))) {
        ARROW_ASSIGN_OR_RAISE(const TablePath place, locateTable(storage, path));
        const bool standsAlone = top.isFile() && namedBy(baseName(path)) == NamedBy::Person;
        add(tables, "default", nameFor(standsAlone ? top : Entry{place.folder}), path);
        return tables;
    }
    ARROW_RETURN_NOT_OK(
        addTablesIn(storage, entries, isDatabase ? nameFor(top) : "default", true, tables, job));
    if (tables.empty())
        return fail("{} holds no table: no Parquet, ORC, text or CSV files were found in it", path);
    return tables;
}

Result<bool> isOurWarehouse(Storage& storage, const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(const Entry top, existing(storage, path));
    if (!top.isFolder() || path.ends_with(folders::databaseSuffix))
        return false;
    ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(path));
    const auto holds = [&](const Entry& folder, std::string_view name) {
        return folder.isFolder() &&
               storage.stat(childPath(folder.path, name)).ValueOr(Entry()).exists();
    };
    const bool isEmptyPartition = entries.empty() && isTableLevel(baseName(path));
    return (entries.empty() && !isEmptyPartition) ||
           std::ranges::any_of(entries, [&](const Entry& entry) {
               const std::string name = baseName(entry.path);
               return name == folders::external || name == folders::trash ||
                      name.starts_with(folders::transientPrefix) ||
                      holds(entry, folders::tableFile) || holds(entry, folders::databaseFile);
           });
}

Result<TablePath> locateTable(Storage& storage, const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(const Entry entry, existing(storage, path));
    TablePath place{entry.isFile() ? parentPath(path) : path};
    while (isTableLevel(baseName(place.folder)))
        place.folder = parentPath(place.folder);
    if (place.folder != path)
        place.part = path.substr(childPath(place.folder, "x").size() - 1);
    return place;
}

} // namespace bucketscope

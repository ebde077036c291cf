#include "core/warehouse/ForeignTable.h"

#include "core/base/Text.h"
#include "core/delta/DeltaLog.h"
#include "core/formats/ParseFields.h"
#include "core/table/FileName.h"
#include "core/table/StatedColumns.h"
#include "core/warehouse/Acid.h"
#include "core/warehouse/Inference.h"
#include "core/warehouse/Listing.h"
#include "core/warehouse/TableFile.h"
#include "core/warehouse/delta/DeltaTable.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace bucketscope {
namespace {

/// The files of the table or of its part, unless the table is of a format that we refuse.
Result<std::vector<Entry>> listFiles(Storage& storage, const TablePath& place, const Job& job)
{
    const std::string path = childPath(place.folder, place.part);
    ARROW_ASSIGN_OR_RAISE(const Entry opened, storage.stat(path));
    if (opened.isFile())
        return std::vector{opened};
    // A part of such a table is as misleading as the whole. Iceberg's files are in `data`.
    const bool mayBeIceberg = baseName(place.folder) == "data";
    for (const std::string& folder :
         {place.folder, childPath(parentPath(place.folder), "metadata")}) {
        if (folder != place.folder && !mayBeIceberg)
            continue;
        for (const Entry& entry : storage.list(folder).ValueOr(std::vector<Entry>()))
            ARROW_RETURN_NOT_OK(refuseTableFormat(entry));
    }
    return listAllFiles(storage, path, job);
}

/// A single file is read for what it holds, live or not.
Result<bool> isInDeltaTable(const StoragePtr& storage, const TablePath& place)
{
    ARROW_ASSIGN_OR_RAISE(const Entry opened, storage->stat(childPath(place.folder, place.part)));
    return opened.isFile() ? false : DeltaLog(storage, place.folder).exists();
}

struct Levels {
    std::string path; ///< As far as the last `key=value` level.
    std::vector<PartitionFolder> folders;
};

Levels levelsOf(const std::string& folder)
{
    Levels levels;
    for (const auto range : std::views::split(folder, '/')) {
        if (auto level = parsePartitionFolder({range.begin(), range.end()})) {
            levels.folders.push_back(std::move(*level));
            levels.path.assign(folder.begin(), range.end());
        }
    }
    return levels;
}

/// Fills in the partitions and files, and returns the partition columns. A file that lacks a level
/// has NULL there.
Result<Schema> arrangeFiles(TableSnapshot& table, std::vector<Entry> entries,
                            const TableDefinition* declared)
{
    Schema columns = declared ? declared->partitionColumns : Schema();
    std::map<std::string, std::pair<Levels, std::vector<DataFile>>> partitions;
    const size_t prefix = childPath(table.folder, "x").size() - 1;
    std::string folder = "/";
    std::vector<DataFile>* files = nullptr;
    for (Entry& entry : entries) {
        std::string path = entry.path.substr(prefix);
        if (parentPath(path) != folder) {
            folder = parentPath(path);
            const Levels levels = levelsOf(folder);
            files = &partitions.try_emplace(levels.path, levels, std::vector<DataFile>())
                         .first->second.second;
        }
        DataFile file{std::move(path), std::move(entry.path), 0, entry.bytes, entry.modified};
        file.changed = entry.changed;
        if (!declared || declared->isBucketed())
            file.bucket = claimedBucket(baseName(file.path));
        files->push_back(std::move(file));
    }
    for (auto& [path, contents] : partitions) {
        Partition& partition = table.partitions.emplace_back(path);
        for (const auto& [column, value] : contents.first.folders) {
            if (!findColumn(columns, column) && declared)
                return fail("The folder {} is a partition, and the DDL has no partition column {}",
                            path, column);
            if (!findColumn(columns, column))
                columns.push_back({column, {TypeKind::String}});
            partition.values.resize(columns.size());
            partition.values[*findColumn(columns, column)] = value;
        }
        if (declared && contents.first.folders.size() < columns.size() &&
            (!path.empty() || partitions.size() == 1)) {
            return fail("The DDL has the table partitioned, and {} lies in no folder for each of "
                        "those columns",
                        contents.second.front().path);
        }
        for (DataFile& file : contents.second) {
            file.partition = static_cast<int>(table.partitions.size()) - 1;
            table.files.push_back(std::move(file));
        }
    }
    if (table.partitions.empty() && columns.empty())
        table.partitions.emplace_back();
    for (Partition& partition : table.partitions)
        partition.values.resize(columns.size());
    return columns;
}

bool isDocument(const std::string& name)
{
    const std::string lower = lowerCase(name);
    const auto isNamed = [&](std::string_view stem) {
        return lower == stem || lower == std::string(stem) + ".txt";
    };
    return isNamed("readme") || isNamed("license") || isNamed("notes") ||
           std::ranges::any_of(std::array{".md", ".html", ".sql", ".hql", ".ddl", ".py", ".sh"},
                               [&](const char* end) { return lower.ends_with(end); });
}

/// Files that lie in a table's folder without being its data would silently add to its rows.
void markStrays(TableSnapshot& table, bool isPartitioned)
{
    const auto isBelowItsFolder = [&](const DataFile& file) {
        const std::string folder = parentPath(file.path);
        const std::string name = baseName(folder);
        return folder != table.partitions[file.partition].path && !AcidFolder::parse(name) &&
               !name.starts_with("HIVE_UNION_SUBDIR_") && !toNumber<int>(name);
    };
    const bool allAreBelow = std::ranges::all_of(table.files, isBelowItsFolder);
    for (DataFile& file : table.files) {
        std::string_view why;
        if (table.files.size() > 1 && isDocument(baseName(file.path)))
            why = "is no data file";
        else if (isPartitioned && table.partitions[file.partition].path.empty())
            why = "lies outside the partition folders";
        else if (!allAreBelow && isBelowItsFolder(file))
            why = "lies in a folder that is no partition";
        if (!why.empty())
            file.problem = fmt::format("{} {}. Move it out of the table, or start its name with _.",
                                       file.location, why);
    }
}

/// Some writers keep a partition column in the files too. The folder's value stands.
void dropRepeatedColumns(TableDefinition& definition)
{
    const auto isRepeated = [&](const Column& column) {
        return findColumn(definition.partitionColumns, column.name).has_value();
    };
    const bool goesByName = isColumnar(definition.format);
    if (goesByName && !std::ranges::all_of(definition.columns, isRepeated))
        std::erase_if(definition.columns, isRepeated);
    for (Column& column : definition.columns) {
        if (isRepeated(column))
            column.name += "_in_file";
    }
}

/// The DDL of another table would give NULLs and nonsense without a word.
Status checkFit(const TableDefinition& declared, const TableSnapshot& table)
{
    const auto isInAFile = [&](const std::string& name) {
        return std::ranges::any_of(table.fileColumns, [&](const Schema& columns) {
            return findColumn(columns, name) || (!columns.empty() && hasPlaceholderNames(columns));
        });
    };
    for (size_t i = 0; i < declared.partitionColumns.size(); ++i) {
        const Column& column = declared.partitionColumns[i];
        for (const Partition& partition : table.partitions) {
            Tally tally;
            const std::vector<Field> value = {partition.values[i] ? Field(*partition.values[i])
                                                                  : Field()};
            ARROW_RETURN_NOT_OK(parseFields(value, column.type, tally));
            if (tally.nullified > 0)
                return fail("The folder {} does not fit the DDL, in which {} is {}", partition.path,
                            column.name, column.type.name());
        }
    }
    if (table.fileColumns.empty())
        return Status::OK();
    if (!isColumnar(declared.format))
        return fail("The DDL says that the table is {}, and {} holds Parquet or ORC files",
                    formatName(declared.format), table.folder);
    for (const std::string& key : declared.bucketColumns) {
        if (!isInAFile(key))
            return fail("No file in {} has the DDL's bucket key, {}. Is it another table's?",
                        table.folder, key);
    }
    if (std::ranges::none_of(columnNames(declared.columns), isInAFile))
        return fail("The files in {} have none of the DDL's columns. Is it another table's?",
                    table.folder);
    return Status::OK();
}

} // namespace

Result<SnapshotPtr> readForeignTable(const StoragePtr& storage, const TablePath& place,
                                     const std::shared_ptr<const TableDefinition>& declared,
                                     Survey survey, const Job& job)
{
    TableSnapshot table{.name = {"", baseName(place.folder)},
                        .folder = place.folder,
                        .readOnly = true,
                        .origin =
                            declared ? TableSnapshot::Origin::Ddl : TableSnapshot::Origin::Files,
                        .part = place.part};
    job.progress->begin("Listing files", 0);
    ARROW_ASSIGN_OR_RAISE(const bool isDelta, isInDeltaTable(storage, place));
    if (isDelta && declared && !declared->delta)
        return fail("{} is a Delta table, whose log defines it. It needs no DDL.", place.folder);
    if (isDelta) {
        table.definition = std::make_shared<TableDefinition>(
            TableDefinition{.external = true, .location = table.folder});
        return readDeltaTable(storage, table, {}, job);
    }
    if (declared && declared->delta)
        return fail("The DDL is of a Delta table, and {} has no _delta_log", place.folder);
    ARROW_ASSIGN_OR_RAISE(auto entries, listFiles(*storage, place, job));
    ARROW_ASSIGN_OR_RAISE(Schema partitionColumns,
                          arrangeFiles(table, std::move(entries), declared.get()));
    table.acid = AcidTable::select(table);

    markStrays(table, !partitionColumns.empty());

    FolderMemory memory(*storage, table);
    ARROW_ASSIGN_OR_RAISE(const FileShapes shapes,
                          surveyFiles(storage, table, memory, survey, job));
    if (shapes.learntAny)
        memory.save(*storage, table);
    TableDefinition definition;
    if (declared) {
        ARROW_RETURN_NOT_OK(checkFit(*declared, table));
        definition = asRead(*declared);
    } else {
        ARROW_ASSIGN_OR_RAISE(definition, inferDefinition(storage, table, shapes, memory, job));
        definition.partitionColumns = std::move(partitionColumns);
        dropRepeatedColumns(definition);
    }
    definition.external = true;
    definition.location = table.folder;
    table.definition = std::make_shared<TableDefinition>(std::move(definition));
    memory.recall(table);
    return std::make_shared<const TableSnapshot>(std::move(table));
}

} // namespace bucketscope

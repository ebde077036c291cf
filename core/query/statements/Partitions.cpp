#include "core/base/Text.h"
#include "core/query/statements/PartitionSpecs.h"
#include "core/query/statements/StatementRunner.h"
#include "core/warehouse/Listing.h"
#include "core/warehouse/Transaction.h"

namespace bucketscope {
namespace {

/// As in Hive, a relative location lies in the table's folder. Empty stays empty.
Result<std::string> partitionFolder(const TableSnapshot& table, const std::string& location)
{
    const bool isRelative = !location.starts_with('/') && location.find(':') == std::string::npos;
    return location.empty() ? location
                            : localPath(isRelative ? childPath(table.folder, location) : location);
}

} // namespace

Status StatementRunner::execute(const sql::AddPartitions& add)
{
    return alter(add.table, [&](Transaction& change) -> Result<std::string> {
        int64_t added = 0;
        for (const auto& [spec, location] : add.partitions) {
            ARROW_ASSIGN_OR_RAISE(const std::string path,
                                  namedPartition(*change.table().definition, spec));
            if (change.hasPartition(path)) {
                if (!add.ifNotExists)
                    return fail("Partition {} already exists", path);
                continue;
            }
            ARROW_ASSIGN_OR_RAISE(const std::string folder,
                                  partitionFolder(change.table(), location));
            ARROW_RETURN_NOT_OK(change.addPartition(path, folder));
            ++added;
        }
        return fmt::format("Added {}.", counted(added, "partition"));
    });
}

Status StatementRunner::execute(const sql::DropPartitions& drop)
{
    return alter(drop.table, [&](Transaction& change) -> Result<std::string> {
        if (drop.purge)
            change.skipTrash();
        ARROW_ASSIGN_OR_RAISE(const auto paths, partitionsToDrop(change.table(), drop));
        for (const std::string& path : paths)
            change.dropPartition(path);
        return fmt::format("Dropped {}.{}", counted(std::ssize(paths), "partition"),
                           change.table().definition->external ? " An external table's files stay."
                                                               : "");
    });
}

Status StatementRunner::execute(const sql::RenamePartition& rename)
{
    return alter(rename.table, [&](Transaction& change) -> Result<std::string> {
        ARROW_ASSIGN_OR_RAISE(const std::string from,
                              namedPartition(*change.table().definition, rename.from));
        ARROW_ASSIGN_OR_RAISE(const std::string to,
                              namedPartition(*change.table().definition, rename.to));
        if (!change.hasPartition(from))
            return fail("There is no partition {}", from);
        if (change.hasPartition(to))
            return fail("Partition {} already exists", to);
        ARROW_RETURN_NOT_OK(change.renamePartition(from, to));
        return fmt::format("Renamed partition {} to {}.", from, to);
    });
}

Status StatementRunner::execute(const sql::SetPartitionLocation& set)
{
    return alter(set.table, [&](Transaction& change) -> Result<std::string> {
        ARROW_ASSIGN_OR_RAISE(const std::string path,
                              namedPartition(*change.table().definition, set.partition));
        if (!change.hasPartition(path))
            return fail("There is no partition {}", path);
        ARROW_ASSIGN_OR_RAISE(const std::string folder,
                              partitionFolder(change.table(), set.location));
        change.forgetPartition(path);
        ARROW_RETURN_NOT_OK(change.addPartition(path, folder));
        return fmt::format("Partition {} now reads {}. No file was moved.", path, folder);
    });
}

Status StatementRunner::execute(const sql::RepairTable& repair)
{
    return alter(repair.table, [&](Transaction& change) -> Result<std::string> {
        const TableSnapshot& table = change.table();
        ARROW_ASSIGN_OR_RAISE(const auto paths,
                              listPartitionFolders(*m_context.storage, table.folder,
                                                   table.definition->partitionColumns, m_job));
        std::set<std::string> pointedAt;
        for (const Partition& partition : table.partitions)
            pointedAt.insert(partition.location);
        int64_t added = 0;
        for (const std::string& path : paths) {
            if (change.hasPartition(path) || pointedAt.contains(childPath(table.folder, path)))
                continue;
            ARROW_RETURN_NOT_OK(change.addPartition(path));
            ++added;
        }
        return fmt::format("Found {}.", counted(added, "new partition"));
    });
}

Status StatementRunner::execute(const sql::Truncate& truncate)
{
    return alter(truncate.table, [&](Transaction& change) -> Result<std::string> {
        const TableSnapshot& table = change.table();
        if (table.definition->external)
            return fail("{} is an external table, so TRUNCATE may not delete its files",
                        table.name.text());
        ARROW_ASSIGN_OR_RAISE(const auto partitions, existingPartitions(table, truncate.partition));
        for (const Partition& partition : partitions)
            ARROW_RETURN_NOT_OK(change.openPartition(partition.path, true));
        return fmt::format(
            "Emptied {}{}.",
            truncate.partition.empty() ? "" : counted(std::ssize(partitions), "partition") + " of ",
            table.name.text());
    });
}

} // namespace bucketscope

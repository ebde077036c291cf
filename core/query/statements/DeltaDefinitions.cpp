#include "core/base/Text.h"
#include "core/query/statements/PartitionSpecs.h"
#include "core/query/statements/StatementRunner.h"
#include "core/warehouse/delta/DeltaChange.h"
#include "core/warehouse/delta/DeltaTable.h"

namespace bucketscope {
namespace {

// Each makes its statement's change, and returns what the history will call it.

Result<DeltaOperation> perform(const sql::SetTableProperties& set, DeltaChange& change)
{
    if (set.ofSerde)
        return fail("A Delta table has no SERDEPROPERTIES. Use TBLPROPERTIES.");
    ARROW_RETURN_NOT_OK(DeltaProperties::checkKeys(set.properties));
    DeltaMetadata metadata = change.table().delta->metadata;
    for (const auto& [key, value] : set.properties) {
        if (key == "bucketing_version" || lowerCase(key) == "external")
            return fail("{} cannot be set on a Delta table", key);
        (key == "comment" ? metadata.description : metadata.configuration[key]) = value;
    }
    ARROW_RETURN_NOT_OK(change.setMetadata(std::move(metadata)));
    return DeltaOperation{"SET TBLPROPERTIES", set.properties};
}

Result<DeltaOperation> perform(const sql::AddColumns& add, DeltaChange& change)
{
    DeltaMetadata metadata = change.table().delta->metadata;
    ARROW_ASSIGN_OR_RAISE(metadata.schema, withDeltaColumns(metadata.schema, add.columns));
    ARROW_RETURN_NOT_OK(change.setMetadata(std::move(metadata)));
    return DeltaOperation{"ADD COLUMNS", {{"columns", joined(columnNames(add.columns), ", ")}}};
}

Result<DeltaOperation> perform(const sql::Truncate& truncate, DeltaChange& change)
{
    ARROW_ASSIGN_OR_RAISE(const auto partitions,
                          existingPartitions(change.table(), truncate.partition));
    std::set<std::string> paths;
    for (const Partition& partition : partitions)
        paths.insert(partition.path);
    if (truncate.partition.empty())
        paths = {""};
    change.empty(std::move(paths));
    return DeltaOperation{"TRUNCATE"};
}

Result<DeltaOperation> perform(const sql::DropPartitions& drop, DeltaChange& change)
{
    ARROW_ASSIGN_OR_RAISE(auto paths, partitionsToDrop(change.table(), drop));
    if (drop.purge)
        return fail("A Delta table's old files stay until VACUUM, so leave out PURGE");
    change.empty(std::move(paths));
    return DeltaOperation{"DELETE"};
}

Result<DeltaOperation> restore(const TableSnapshot& old, DeltaChange& change)
{
    const DeltaState& now = *change.table().delta;
    ARROW_RETURN_NOT_OK(old.delta->checkWritable());
    for (const DataFile& file : old.files) {
        if (!file.problem.empty())
            return fail("Version {} cannot be restored: {}", old.generation, file.problem);
        if (!now.files.contains(file.path))
            change.addAgain(old.delta->files.at(file.path));
    }
    for (const DataFile& file : change.table().files) {
        if (!old.delta->files.contains(file.path))
            change.remove(file);
    }
    change.expectNoOtherCommit();
    if (old.delta->metadata != now.metadata)
        ARROW_RETURN_NOT_OK(change.setMetadata(old.delta->metadata));
    return DeltaOperation{"RESTORE", {{"version", std::to_string(old.generation)}}};
}

} // namespace

Status StatementRunner::execute(const sql::Restore& statement)
{
    ARROW_ASSIGN_OR_RAISE(const auto change, editDelta(statement.table, "RESTORE"));
    ARROW_ASSIGN_OR_RAISE(
        const SnapshotPtr old,
        readDeltaTableAsOf(m_context.storage, change->table(), statement.to, m_job));
    ARROW_ASSIGN_OR_RAISE(const DeltaOperation operation, restore(*old, *change));
    ARROW_ASSIGN_OR_RAISE(const int64_t version, change->commit(operation, m_job));
    return changed(fmt::format("Restored {} to version {}. That is version {}.", old->name.text(),
                               old->generation, version));
}

Result<bool> StatementRunner::runOnDelta(const sql::Statement& statement)
{
    const auto run = [this](const auto* particular, std::string_view done) -> Result<bool> {
        const Result<TableName> name = target(particular->table);
        ARROW_ASSIGN_OR_RAISE(const bool isDelta,
                              name.ok() ? isOurDeltaTable(m_warehouse, *name) : false);
        if (!isDelta)
            return false;
        ARROW_ASSIGN_OR_RAISE(const auto change, DeltaChange::edit(m_warehouse, *name, m_job));
        ARROW_ASSIGN_OR_RAISE(const DeltaOperation operation, perform(*particular, *change));
        ARROW_ASSIGN_OR_RAISE(const int64_t version, change->commit(operation, m_job));
        ARROW_RETURN_NOT_OK(
            changed(fmt::format("{} {}. That is version {}.", done, name->text(), version)));
        return true;
    };
    if (const auto* set = std::get_if<sql::SetTableProperties>(&statement))
        return run(set, "Set the properties of");
    if (const auto* add = std::get_if<sql::AddColumns>(&statement))
        return run(add, "Added columns to");
    if (const auto* drop = std::get_if<sql::DropPartitions>(&statement))
        return run(drop, "Dropped partitions of");
    if (const auto* truncate = std::get_if<sql::Truncate>(&statement))
        return run(truncate, truncate->partition.empty() ? "Emptied" : "Emptied partitions of");
    return false;
}

} // namespace bucketscope

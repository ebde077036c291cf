#include "core/base/Text.h"
#include "core/query/statements/PartitionSpecs.h"
#include "core/query/statements/StatementRunner.h"
#include "core/warehouse/Catalog.h"
#include "core/warehouse/Transaction.h"
#include "core/warehouse/Writing.h"

namespace bucketscope {

Status StatementRunner::execute(const sql::CreateDatabase& create)
{
    ARROW_ASSIGN_OR_RAISE(const bool exists, m_warehouse.hasDatabase(create.name));
    if (exists && create.ifNotExists) {
        m_result.summary = fmt::format("Database {} already exists.", create.name);
        return Status::OK();
    }
    ARROW_RETURN_NOT_OK(createDatabase(m_warehouse, create.name, create.comment, m_job));
    return changed(fmt::format("Created database {}.", create.name));
}

Status StatementRunner::execute(const sql::DropDatabase& drop)
{
    ARROW_ASSIGN_OR_RAISE(const bool exists, m_warehouse.hasDatabase(drop.name));
    if (!exists && drop.ifExists) {
        m_result.summary = fmt::format("There is no database {} to drop.", drop.name);
        return Status::OK();
    }
    ARROW_RETURN_NOT_OK(dropDatabase(m_warehouse, drop.name, drop.cascade, m_job));
    if (m_session.m_database == drop.name)
        m_session.m_database = "default";
    return changed(fmt::format("Dropped database {}.", drop.name));
}

Status StatementRunner::execute(const sql::CreateTable& create)
{
    ARROW_ASSIGN_OR_RAISE(const TableName name, m_session.changeable(create.table.name));
    ARROW_RETURN_NOT_OK(sql::at(create.table.span, m_warehouse.checkDatabase(name.database)));
    ARROW_ASSIGN_OR_RAISE(const bool exists, m_warehouse.hasTable(name));
    if (exists && create.ifNotExists) {
        m_result.summary = fmt::format("Table {} already exists.", name.text());
        return Status::OK();
    }
    ARROW_RETURN_NOT_OK(sql::at(create.table.span, checkNameIsFree(m_warehouse, name, false)));
    if (create.asSelect)
        return createAsSelect(name, create);

    TableDefinition definition = create.definition;
    if (create.like) {
        ARROW_ASSIGN_OR_RAISE(const OpenTable model, open(*create.like));
        definition = *model.snapshot->definition;
        definition.external = create.definition.external;
        definition.location = create.definition.location;
        definition.comment.clear();
    } else if (definition.hash == HashScheme::Spark && !definition.location.empty()) {
        definition.external = true; // As a LOCATION makes it in Spark.
    }
    ARROW_RETURN_NOT_OK(createTable(m_warehouse, name, definition, {}, {}, m_job));
    if (!definition.location.empty()) {
        const auto created = m_session.openTable(name, m_job);
        if (created.ok() && created->snapshot->readOnly) {
            m_result.notes.push_back(
                fmt::format("The table reads {} and cannot be written to: Bucketscope writes only "
                            "to folders that it creates in the warehouse.",
                            created->snapshot->folder));
        } else if (!created.ok()) {
            m_result.notes.push_back(created.status().message());
        }
    }
    return changed(fmt::format("Created table {}.", name.text()));
}

Status StatementRunner::execute(const sql::DropTable& drop)
{
    ARROW_ASSIGN_OR_RAISE(const TableName name, m_session.changeable(drop.table.name));
    // Hive drops a missing table without complaint, and tutorials start with that.
    if (const Result<std::string> home = m_warehouse.homeOf(name); home.status().IsInvalid()) {
        if (!drop.ifExists)
            m_result.notes.push_back(home.status().message());
        m_result.summary = "Nothing was dropped.";
        return Status::OK();
    }
    ARROW_RETURN_NOT_OK(dropTable(m_warehouse, name, m_job, drop.purge));
    return changed(fmt::format("Dropped table {}.", name.text()));
}

Status StatementRunner::execute(const sql::RenameTable& rename)
{
    ARROW_ASSIGN_OR_RAISE(const TableName from, target(rename.table));
    ARROW_ASSIGN_OR_RAISE(const TableName to, m_session.changeable(rename.to));
    ARROW_RETURN_NOT_OK(renameTable(m_warehouse, from, to, m_job));
    return changed(fmt::format("Renamed {} to {}.", from.text(), to.text()));
}

Status StatementRunner::execute(const sql::AddColumns& add)
{
    return alter(add.table, [&](Transaction& change) -> Result<std::string> {
        TableDefinition definition = *change.table().definition;
        definition.columns.insert(definition.columns.end(), add.columns.begin(), add.columns.end());
        // The column that was last would lose the rest of its line, and with it its hash.
        const bool rereadFiles =
            definition.property("serialization.last.column.takes.rest").has_value();
        ARROW_RETURN_NOT_OK(change.redefine(definition, rereadFiles));
        if (!add.cascade && !definition.partitionColumns.empty()) {
            m_result.notes.emplace_back(
                "The new columns apply to every partition, as with CASCADE. Without CASCADE, Hive "
                "shows NULL in those that already exist, whatever their files hold.");
        }
        return fmt::format("Added {}.", counted(std::ssize(add.columns), "column"));
    });
}

Status StatementRunner::execute(const sql::SetTableProperties& set)
{
    return alter(set.table, [&](Transaction& change) -> Result<std::string> {
        TableDefinition definition = *change.table().definition;
        for (const auto& [key, value] : set.properties) {
            if (key == "bucketing_version" || lowerCase(key) == "external") {
                return fail("{} cannot be changed in place. Create a table as you want it, and "
                            "INSERT the rows.",
                            key);
            }
            if (set.ofSerde)
                definition.serdeProperties[key] = value;
            else if (key == "comment")
                definition.comment = value;
            else
                definition.tableProperties[key] = value;
        }
        const bool rereadFiles = set.properties.size() > set.properties.count("comment");
        ARROW_RETURN_NOT_OK(change.redefine(definition, rereadFiles));
        return "Set the table's properties.";
    });
}

Status StatementRunner::execute(const sql::SetBuckets& set)
{
    return alter(set.table, [&](Transaction& change) -> Result<std::string> {
        TableDefinition definition = *change.table().definition;
        definition.bucketColumns = set.layout.bucketColumns;
        definition.bucketCount = set.layout.bucketCount;
        definition.sortColumns = set.layout.sortColumns;
        ARROW_RETURN_NOT_OK(change.redefine(definition, definition != *change.table().definition));
        m_result.notes.push_back(fmt::format(
            "As in Hive, no file was changed. Queries will not rely on the buckets of today's "
            "files until you rewrite them: INSERT OVERWRITE TABLE {0} SELECT * FROM {0}",
            change.table().name.text()));
        return "Set the table's buckets.";
    });
}

Status StatementRunner::execute(const sql::Analyze& analyze)
{
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, open(analyze.table));
    ARROW_RETURN_NOT_OK(matchingPartitions(*table.snapshot, analyze.partition));
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr all, countRows(m_context.storage, table, m_job));
    for (const DataFile& file : all->files) {
        if (!file.problem.empty())
            return fail("{}", file.problem);
    }
    m_result.summary =
        fmt::format("{} has {} in {}. Queries need no other statistics here.", all->name.text(),
                    counted(all->knownRows(), "row"), counted(std::ssize(all->files), "file"));
    return Status::OK();
}

Status StatementRunner::alter(const sql::TableRef& table,
                              const std::function<Result<std::string>(Transaction&)>& change)
{
    ARROW_ASSIGN_OR_RAISE(const TableName name, target(table));
    ARROW_ASSIGN_OR_RAISE(const auto transaction, Transaction::edit(m_warehouse, name, m_job));
    ARROW_ASSIGN_OR_RAISE(std::string summary, change(*transaction));
    ARROW_RETURN_NOT_OK(transaction->commit(m_job));
    return changed(std::move(summary));
}

} // namespace bucketscope

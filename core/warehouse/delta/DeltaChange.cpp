#include "core/warehouse/delta/DeltaChange.h"

#include "core/base/EarlySync.h"
#include "core/delta/Vacuum.h"
#include "core/formats/FormatOptions.h"
#include "core/warehouse/Catalog.h"
#include "core/warehouse/ConfinedStorage.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/TableFile.h"
#include "core/warehouse/delta/Abandoned.h"
#include "core/warehouse/delta/DeltaTable.h"

#include <algorithm>

namespace bucketscope {
namespace {

std::string newUuid()
{
    const std::string digits = uniqueToken() + uniqueToken();
    return fmt::format("{}-{}-4{}-8{}-{}", digits.substr(0, 8), digits.substr(8, 4),
                       digits.substr(13, 3), digits.substr(17, 3), digits.substr(20));
}

Result<DeltaMetadata> metadataOf(const TableDefinition& table)
{
    ARROW_RETURN_NOT_OK(table.validate());
    if (!table.serdeProperties.empty()) {
        return fail("A Delta table takes no OPTIONS. Choose its compression with TBLPROPERTIES "
                    "('parquet.compression'='zstd').");
    }
    ARROW_RETURN_NOT_OK(DeltaProperties::checkKeys(table.tableProperties));
    DeltaMetadata metadata{.id = newUuid(),
                           .description = table.comment,
                           .partitionColumns = columnNames(table.partitionColumns),
                           .configuration = table.tableProperties,
                           .created = deltaTimeNow()};
    ARROW_ASSIGN_OR_RAISE(metadata.schema, withDeltaColumns("", table.declaredColumns()));
    return metadata;
}

int64_t bytesOf(const std::vector<DeltaFile>& files)
{
    int64_t bytes = 0;
    for (const DeltaFile& file : files)
        bytes += file.bytes;
    return bytes;
}

} // namespace

Result<bool> isOurDeltaTable(const Warehouse& warehouse, const TableName& name)
{
    ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, name));
    return DeltaLog(warehouse.storage(), home).exists();
}

DeltaChange::DeltaChange(Warehouse warehouse, Lock lock)
    : m_warehouse(std::move(warehouse)), m_lock(std::move(lock)), m_id(newUuid())
{
}

DeltaChange::~DeltaChange()
{
    // What cannot be deleted now is deleted when the warehouse is next opened.
    const StoragePtr storage = m_warehouse.confinedStorage();
    if (baseName(m_litter) == folders::staging)
        std::ignore = clearStaging(*storage, parentPath(m_litter));
    else if (!m_litter.empty())
        std::ignore = storage->remove(m_litter);
}

Result<DeltaChange::Ptr> DeltaChange::edit(const Warehouse& warehouse, const TableName& name,
                                           const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, name));
    ARROW_ASSIGN_OR_RAISE(Lock lock, lockForWriting(*warehouse.confinedStorage(), home, job));
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, warehouse.openTable(name, job));
    ARROW_RETURN_NOT_OK(requireDelta(*table.snapshot, "This statement"));
    if (table.snapshot->readOnly) {
        return fail("Table {} is read-only at {}: Bucketscope writes only to folders that it "
                    "created. Copy it with CREATE TABLE ... USING DELTA AS SELECT.",
                    name.text(), table.snapshot->folder);
    }
    ARROW_RETURN_NOT_OK(table.snapshot->delta->checkWritable());
    auto change = std::make_unique<DeltaChange>(warehouse, std::move(lock));
    change->m_litter = childPath(home, folders::staging);
    ARROW_RETURN_NOT_OK(change->begin(table.snapshot));
    return change;
}

Result<DeltaChange::Ptr> DeltaChange::create(const Warehouse& warehouse, const TableName& name,
                                             const TableDefinition& definition, const Job& job)
{
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    ARROW_RETURN_NOT_OK(checkNameIsFree(warehouse, name, true));
    DeltaState state;
    ARROW_ASSIGN_OR_RAISE(state.metadata, metadataOf(definition));
    ARROW_ASSIGN_OR_RAISE(state.schema, readDeltaSchema(state.protocol, state.metadata));
    ARROW_ASSIGN_OR_RAISE(NewHome home, makeNewHome(warehouse, job));
    auto change = std::make_unique<DeltaChange>(warehouse, std::move(home.lock));
    change->m_litter = home.folder;
    change->m_commit = {.protocol = state.protocol, .metadata = state.metadata};
    const TableSnapshot outline{name, std::make_shared<TableDefinition>(), home.folder};
    ARROW_ASSIGN_OR_RAISE(TableSnapshot table, snapshotOfState(outline, std::move(state)));
    ARROW_RETURN_NOT_OK(compressionOf(*table.definition));
    ARROW_RETURN_NOT_OK(change->begin(std::make_shared<TableSnapshot>(std::move(table))));

    // Our own file only marks the folder as a table of this warehouse. The log defines it.
    Storage& storage = *change->m_staging.storage;
    ARROW_RETURN_NOT_OK(writeTableFile(storage, childPath(home.folder, folders::tableFile),
                                       {.definition = definition}));
    ARROW_RETURN_NOT_OK(storage.writeText(childPath(home.folder, folders::writerLock), ""));
    ARROW_RETURN_NOT_OK(storage.makeFolder(childPath(home.folder, DeltaLog::folderName)));
    return change;
}

Status DeltaChange::begin(SnapshotPtr table)
{
    m_table = std::move(table);
    m_staging = {confinedTo(m_table->folder, m_warehouse.storage()),
                 childPath(m_table->folder, folders::staging), m_table->delta->schema.stored};
    ARROW_ASSIGN_OR_RAISE(m_staging.properties, DeltaProperties::of(*m_table->definition));
    ARROW_RETURN_NOT_OK(clearStaging(*m_staging.storage, m_table->folder));
    return m_staging.storage->makeFolder(m_staging.folder);
}

void DeltaChange::add(const PartitionValues& partition, const StagedFiles& files)
{
    const Schema& columns = m_staging.stored->partitionColumns;
    DeltaFile file{.hasTrueBounds = true};
    for (size_t i = 0; i < columns.size(); ++i) {
        auto& value = file.partitionValues[columns[i].name];
        if (partition[i])
            value = toLoggedValue(*partition[i], columns[i].type);
    }
    for (const StagedFile& staged : files) {
        const std::string path =
            childPath(DeltaFile::folderOf(partitionPath(columns, partition)),
                      fmt::format("part-{:05}-{}-c000.parquet", m_moves.size(), m_id));
        file.uri = DeltaFile::uriOf(path);
        file.bytes = staged.bytes;
        file.statistics = staged.statistics;
        m_commit.added.push_back(file);
        m_moves.emplace_back(staged.path, childPath(m_table->folder, path));
    }
}

void DeltaChange::addAgain(const DeltaFile& file)
{
    m_commit.added.push_back(file);
}

void DeltaChange::remove(const DataFile& file)
{
    m_commit.removed.push_back(m_table->delta->files.at(file.path));
}

bool DeltaChange::isEmptied(const std::string& partition) const
{
    return m_emptied.contains("") || m_emptied.contains(partition);
}

void DeltaChange::empty(std::set<std::string> partitions)
{
    m_emptied = std::move(partitions);
    for (const DataFile& file : m_table->files) {
        if (isEmptied(m_table->partitions[file.partition].path))
            remove(file);
    }
}

Status DeltaChange::setMetadata(DeltaMetadata metadata)
{
    ARROW_ASSIGN_OR_RAISE(const DeltaSchema schema,
                          readDeltaSchema(m_table->delta->protocol, metadata));
    ARROW_RETURN_NOT_OK(DeltaProperties::of(schema.table));
    ARROW_RETURN_NOT_OK(compressionOf(schema.table));
    m_commit.metadata = std::move(metadata);
    return Status::OK();
}

void DeltaChange::complete(DeltaOperation operation)
{
    operation.time = deltaTimeNow();
    operation.engine = "Bucketscope/" BUCKETSCOPE_VERSION;
    operation.metrics.insert({{"numAddedFiles", std::to_string(m_commit.added.size())},
                              {"numAddedBytes", std::to_string(bytesOf(m_commit.added))},
                              {"numRemovedFiles", std::to_string(m_commit.removed.size())},
                              {"numRemovedBytes", std::to_string(bytesOf(m_commit.removed))}});
    for (auto* files : {&m_commit.added, &m_commit.removed}) {
        for (DeltaFile& file : *files) {
            file.time = *operation.time;
            file.changesData = m_changesData;
        }
    }
    m_commit.operation = std::move(operation);
}

/// Once this returns, the files survive a power cut under the names that the commit gives.
Status DeltaChange::placeFiles(const Job& job)
{
    Storage& storage = *m_staging.storage;
    std::vector<std::string> staged(m_moves.size());
    std::ranges::transform(m_moves, staged.begin(), [](const auto& move) { return move.first; });
    ARROW_RETURN_NOT_OK(syncAll(storage, staged, job));
    std::set<std::string> changed = {m_table->folder};
    for (const auto& [from, to] : m_moves) {
        std::string folder = parentPath(to);
        if (!changed.contains(folder))
            ARROW_RETURN_NOT_OK(storage.makeFolder(folder));
        while (changed.insert(folder).second)
            folder = parentPath(folder);
        ARROW_RETURN_NOT_OK(storage.renameIfAbsent(from, to));
    }
    return syncAll(storage, {changed.begin(), changed.end()}, job);
}

Status DeltaChange::checkAgainst(const DeltaCommit& other) const
{
    if (m_isAlone)
        return fail("this statement would undo it");
    if (other.protocol || other.metadata)
        return fail("changed the table's definition");
    std::set<std::string> removed;
    for (const DeltaFile& file : m_commit.removed)
        removed.insert(file.path());
    for (const DeltaFile& file : other.removed) {
        if (removed.contains(file.path()))
            return fail("removed {}, which this statement replaces", file.path());
    }
    DeltaState added{.schema = m_table->delta->schema};
    for (const DeltaFile& file : other.added)
        added.files[file.path()] = file;
    ARROW_ASSIGN_OR_RAISE(const TableSnapshot theirs, snapshotOfState(*m_table, std::move(added)));
    for (const DataFile& file : theirs.files) {
        if (isEmptied(theirs.partitions[file.partition].path))
            return fail("added {}, where this statement replaces all rows", file.path);
    }
    return Status::OK();
}

Result<int64_t> DeltaChange::commit(DeltaOperation operation, const Job& job)
{
    if (m_staging.properties.appendOnly && m_changesData && !m_commit.removed.empty()) {
        return fail("Table {} has 'delta.appendOnly'='true', so no row may be taken from it",
                    m_table->name.text());
    }
    job.progress->begin("Committing", 0);
    Storage& storage = *m_staging.storage;
    complete(std::move(operation));
    ARROW_ASSIGN_OR_RAISE(const std::string text, printDeltaCommit(m_commit));
    const std::string draft = childPath(m_staging.folder, deltaDraftName);
    ARROW_RETURN_NOT_OK(storage.writeText(draft, text));
    ARROW_RETURN_NOT_OK(storage.syncUpTo(m_staging.folder, m_table->folder));
    ARROW_RETURN_NOT_OK(placeFiles(job));

    const DeltaLog log(m_staging.storage, m_table->folder);
    Result<int64_t> version = log.commit(draft, m_table->generation,
                                         std::bind_front(&DeltaChange::checkAgainst, this), job);
    ARROW_RETURN_NOT_OK(version);
    if (m_table->generation >= 0) {
        ARROW_RETURN_NOT_OK(about("The change was made, but may not survive a power cut",
                                  storage.sync(log.folder())));
        return version;
    }
    ARROW_RETURN_NOT_OK(storage.sync(log.folder()));
    ARROW_RETURN_NOT_OK(storage.remove(m_staging.folder));
    ARROW_ASSIGN_OR_RAISE(const Lock names, lockNames(m_warehouse, job));
    ARROW_RETURN_NOT_OK(placeHome(m_warehouse, m_table->folder, m_table->name, true));
    return version;
}

} // namespace bucketscope

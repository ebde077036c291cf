#include "core/warehouse/Transaction.h"

#include "core/formats/FileReader.h"
#include "core/hash/BucketHash.h"
#include "core/warehouse/Catalog.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/Listing.h"

#include <algorithm>
#include <ranges>

namespace bucketscope {
namespace {

/// The definition as the table will have it, if it can work.
Result<TableDefinition> accepted(TableDefinition definition)
{
    definition = asRead(std::move(definition));
    ARROW_RETURN_NOT_OK(definition.validate());
    for (const int index : definition.bucketIndices()) {
        const Column& key = definition.columns[index];
        ARROW_RETURN_NOT_OK(
            about("Bucket key " + key.name, checkHashable(definition.hash, key.type)));
    }
    if (definition.property("transactional").value_or("false") == "true")
        return fail("Transactional (ACID) tables are not supported. Leave out 'transactional'.");
    ARROW_RETURN_NOT_OK(checkFormatSettings(definition));
    return definition;
}

/// A name that the file system refuses must fail the statement, not its publishing.
Status checkNameLengths(const std::string& path)
{
    constexpr size_t longestName = 255;
    constexpr size_t longestPath = 3000;
    const bool fits = std::ranges::all_of(std::views::split(path, '/'),
                                          [](auto name) { return name.size() <= longestName; });
    if (fits && path.size() <= longestPath)
        return Status::OK();
    return fail("'{:.60}...' is too long for a folder or file name, which may have {} bytes. "
                "Partition by a column with shorter values.",
                path, longestName);
}

void eraseBelow(std::map<std::string, FileRecord>& files, const std::string& folder)
{
    if (folder.empty())
        files.clear();
    else // '0' is the character after '/'.
        files.erase(files.lower_bound(folder + "/"), files.lower_bound(folder + "0"));
}

} // namespace

Transaction::Transaction(Warehouse warehouse, StoredTable stored, Lock lock)
    : m_warehouse(std::move(warehouse)), m_storage(m_warehouse.confinedStorage()),
      m_stored(std::move(stored)), m_lock(std::move(lock))
{
}

Transaction::~Transaction()
{
    // What cannot be deleted now is deleted when the warehouse is next opened.
    if (!m_litter.empty())
        std::ignore = storage()->remove(m_litter);
}

Result<Transaction::Ptr> Transaction::edit(const Warehouse& warehouse, const TableName& name,
                                           const Job& job)
{
    const StoragePtr confined = warehouse.confinedStorage();
    Storage& storage = *confined;
    ARROW_ASSIGN_OR_RAISE(const std::string home, writableHome(warehouse, name));
    ARROW_ASSIGN_OR_RAISE(Lock lock, lockForWriting(storage, home, job));
    ARROW_ASSIGN_OR_RAISE(StoredTable stored, StoredTable::read(storage, warehouse.root(), home));
    if (const TableDefinition& table = stored.file.definition; table.delta) {
        return table.external ? fail("Table {} is read-only: Bucketscope writes only to folders "
                                     "that it created",
                                     name.text())
                              : fail("This statement is not supported on a Delta table such as {}. "
                                     "Use INSERT, TRUNCATE, OPTIMIZE or RESTORE.",
                                     name.text());
    }
    Lock readers;
    if (stored.unfinished) {
        ARROW_ASSIGN_OR_RAISE(readers, storage.lock(home, LockMode::Exclusive, job));
    }
    ARROW_RETURN_NOT_OK(stored.recover(storage));
    auto transaction = std::make_unique<Transaction>(warehouse, std::move(stored), std::move(lock));
    transaction->m_litter = transaction->m_stored.place.staged();
    ARROW_RETURN_NOT_OK(transaction->begin(name));
    return transaction;
}

Result<Transaction::Ptr> Transaction::create(const Warehouse& warehouse, const TableName& name,
                                             TableDefinition definition, const Job& job)
{
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    ARROW_ASSIGN_OR_RAISE(definition, accepted(std::move(definition)));
    ARROW_RETURN_NOT_OK(checkNameIsFree(warehouse, name, false));
    ARROW_ASSIGN_OR_RAISE(definition.location, storedLocation(warehouse, name, definition));
    const bool holdsData = definition.location.empty();
    ARROW_RETURN_NOT_OK(checkNameIsFree(warehouse, name, holdsData));
    ARROW_ASSIGN_OR_RAISE(NewHome home, makeNewHome(warehouse, job));
    StoredTable stored{.place = {home.folder, home.folder, warehouse.root()},
                       .file = {.definition = std::move(definition)},
                       .writable = holdsData};
    auto transaction =
        std::make_unique<Transaction>(warehouse, std::move(stored), std::move(home.lock));
    transaction->m_isNew = true;
    transaction->m_litter = home.folder;
    ARROW_RETURN_NOT_OK(transaction->begin(name));
    return transaction;
}

Status Transaction::begin(const TableName& name)
{
    ARROW_ASSIGN_OR_RAISE(m_before, m_stored.outline(name));
    return storage()->makeFolder(m_stored.place.staged());
}

bool Transaction::hasPartition(const std::string& path) const
{
    return path.empty() || m_stored.file.partitions.contains(path);
}

Status Transaction::checkWritable(const std::string& partition) const
{
    if (m_isNew && !m_stored.writable)
        return fail("A table with EXTERNAL or LOCATION cannot be filled as it is created");
    const auto found = m_stored.file.partitions.find(partition);
    const bool liesElsewhere = found != m_stored.file.partitions.end() && !found->second.empty();
    if (m_stored.writable && !liesElsewhere)
        return Status::OK();
    return fail("Table {} is read-only at {}: Bucketscope writes only to folders that it created "
                "in the warehouse. Copy files into that folder yourself, or create the table with "
                "no LOCATION, or with a new folder inside the warehouse.",
                m_before.name.text(), liesElsewhere ? found->second : m_stored.place.data);
}

Status Transaction::redefine(const TableDefinition& definition, bool rereadFiles)
{
    const std::string location = m_stored.file.definition.location;
    ARROW_ASSIGN_OR_RAISE(m_stored.file.definition, accepted(definition));
    m_stored.file.definition.location = location;
    if (rereadFiles)
        m_stored.file.files.clear();
    return Status::OK();
}

Status Transaction::replaceAll(TableDefinition definition)
{
    for (const Partition& partition : m_before.partitions) {
        ARROW_RETURN_NOT_OK(openPartition(partition.path, true));
        if (!partition.path.empty())
            m_journal.droppedFolders.push_back(partition.path);
    }
    ARROW_RETURN_NOT_OK(checkWritable());
    m_stored.file.partitions.clear();
    definition.external = m_stored.file.definition.external;
    ARROW_RETURN_NOT_OK(redefine(definition, true));
    describeAs(TrashEntry::Kind::Rewrite);
    return m_stored.outline(m_before.name).Value(&m_before);
}

Status Transaction::addPartition(const std::string& path, const std::string& location)
{
    if (hasPartition(path))
        return Status::OK();
    ARROW_RETURN_NOT_OK(checkNameLengths(path));
    const bool isUsual = location.empty() || location == childPath(m_stored.place.data, path);
    m_stored.file.partitions[path] = isUsual ? "" : location;
    if (isUsual && m_stored.writable)
        m_journal.newFolders.push_back(path);
    return Status::OK();
}

void Transaction::dropPartition(const std::string& path)
{
    if (!m_stored.file.definition.external && checkWritable(path).ok())
        m_journal.droppedFolders.push_back(path);
    forgetPartition(path);
}

void Transaction::forgetPartition(const std::string& path)
{
    m_stored.file.partitions.erase(path);
    eraseBelow(m_stored.file.files, path);
}

Result<std::vector<Entry>> Transaction::filesOf(const std::string& partition) const
{
    const std::string folder = childPath(m_stored.place.data, partition);
    ARROW_ASSIGN_OR_RAISE(auto files, listDataFiles(*storage(), folder));
    for (Entry& file : files)
        file.path.erase(0, folder.size() + 1);
    return files;
}

Status Transaction::renamePartition(const std::string& from, const std::string& to)
{
    if (m_stored.file.definition.external || !checkWritable(from).ok()) {
        // The files are not ours to move, so the new name points at them.
        const std::string location = m_stored.file.partitions[from];
        dropPartition(from);
        return addPartition(to, location.empty() ? childPath(m_stored.place.data, from) : location);
    }
    ARROW_ASSIGN_OR_RAISE(const auto taken, openPartition(to, false));
    if (!taken.empty())
        return fail("The folder {} already holds files", childPath(m_stored.place.data, to));
    ARROW_ASSIGN_OR_RAISE(const auto files, filesOf(from));
    for (const Entry& file : files) {
        const Journal::Move move{childPath(from, file.path), childPath(to, file.path), false};
        if (const auto known = m_stored.file.files.find(move.from);
            known != m_stored.file.files.end())
            m_stored.file.files[move.to] = known->second;
        if (parentPath(move.to) != to)
            m_journal.newFolders.push_back(parentPath(move.to));
        m_journal.moves.push_back(move);
    }
    dropPartition(from);
    return Status::OK();
}

Result<std::set<std::string>> Transaction::openPartition(const std::string& path, bool overwrite)
{
    ARROW_RETURN_NOT_OK(checkWritable(path));
    ARROW_RETURN_NOT_OK(addPartition(path));
    ARROW_ASSIGN_OR_RAISE(const auto files, filesOf(path));
    std::set<std::string> taken;
    for (const Entry& file : files) {
        const std::string inTable = childPath(path, file.path);
        if (overwrite)
            m_retired[inTable] = file.bytes;
        else if (!m_retired.contains(inTable))
            taken.insert(file.path);
    }
    if (overwrite)
        eraseBelow(m_stored.file.files, path);
    return taken;
}

std::string Transaction::newStagedPath()
{
    return m_stored.place.staged(fmt::format("new-{}", m_stagedFiles++));
}

Status Transaction::addFile(const std::string& staged, const std::string& path, int64_t rows,
                            bool verified)
{
    ARROW_RETURN_NOT_OK(checkNameLengths(path));
    // The system gives files of one moment one time, so two of one size could be swapped unseen.
    constexpr int64_t microsecond = 1000;
    m_lastStamp = std::max(nanosecondsNow() / microsecond * microsecond, m_lastStamp + microsecond);
    ARROW_RETURN_NOT_OK(storage()->setModified(staged, m_lastStamp));
    ARROW_ASSIGN_OR_RAISE(const Entry entry, storage()->stat(staged));
    m_stored.file.files[path] = {entry.bytes, entry.modified, rows, verified};
    m_journal.moves.push_back({baseName(staged), path});
    return Status::OK();
}

Status Transaction::retireIfThere(const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(const Entry file, storage()->stat(childPath(m_stored.place.data, path)));
    if (file.isFile())
        m_retired[path] = file.bytes;
    return Status::OK();
}

Status Transaction::revertTo(TableFile earlier, const std::vector<std::string>& added)
{
    ARROW_RETURN_NOT_OK(checkWritable());
    for (const std::string& path : added)
        ARROW_RETURN_NOT_OK(retireIfThere(path));
    for (const auto& [path, location] : m_stored.file.partitions) {
        if (location.empty() && !earlier.partitions.contains(path))
            m_journal.droppedFolders.push_back(path);
    }
    for (const auto& [path, location] : earlier.partitions) {
        if (location.empty() && !hasPartition(path))
            m_journal.newFolders.push_back(path);
    }
    earlier.generation = m_stored.file.generation;
    earlier.definition.external = m_stored.file.definition.external;
    earlier.definition.location = m_stored.file.definition.location;
    m_stored.file = std::move(earlier);
    describeAs(TrashEntry::Kind::Undo);
    return Status::OK();
}

Status Transaction::bringBack(const Entry& source, const std::string& path, const Job& job)
{
    const std::string staged = newStagedPath();
    // Memory sticks and shared folders often have no links.
    if (!storage()->link(source.path, staged).ok()) {
        ARROW_RETURN_NOT_OK(storage()->copyFile(source.path, staged, job));
        ARROW_RETURN_NOT_OK(storage()->setModified(staged, source.modified));
    }
    if (!hasPartition(parentPath(path)))
        m_journal.newFolders.push_back(parentPath(path));
    m_journal.moves.push_back({baseName(staged), path});
    return retireIfThere(path);
}

} // namespace bucketscope

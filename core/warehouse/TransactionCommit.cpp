#include "core/base/s3/S3Path.h"
#include "core/warehouse/Catalog.h"
#include "core/warehouse/ConfinedStorage.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/Transaction.h"

namespace bucketscope {
namespace {

bool holdsPartition(const TableFile& table, const std::string& folder)
{
    const auto below = table.partitions.lower_bound(folder + "/");
    return table.partitions.contains(folder) ||
           (below != table.partitions.end() && folders::isInside(below->first, folder));
}

TrashEntry::Kind likelyKind(const Journal& journal)
{
    if (!journal.droppedFolders.empty())
        return TrashEntry::Kind::DropPartition;
    return journal.moves.empty() ? TrashEntry::Kind::Truncate : TrashEntry::Kind::Overwrite;
}

} // namespace

Status Transaction::retireDroppedFolders()
{
    std::erase_if(m_journal.droppedFolders,
                  [this](const auto& folder) { return holdsPartition(m_stored.file, folder); });
    std::set<std::string> moved;
    for (const Journal::Move& move : m_journal.moves) {
        if (!move.staged)
            moved.insert(move.from);
    }
    for (const std::string& folder : m_journal.droppedFolders) {
        // Dropping a link leaves what it points to.
        if (!m_usesTrash || lastLink(m_stored.place.data, childPath(m_stored.place.data, folder)))
            continue;
        ARROW_ASSIGN_OR_RAISE(const auto files, filesOf(folder));
        for (const Entry& file : files) {
            if (const std::string path = childPath(folder, file.path); !moved.contains(path))
                m_retired[path] = file.bytes;
        }
    }
    return Status::OK();
}

Status Transaction::prepareTrashEntry(const Job& job)
{
    const TablePlace& place = m_stored.place;
    TrashEntry entry{.kind = m_kind.value_or(likelyKind(m_journal)),
                     .name = m_before.name,
                     .stateAfter = stateOf(m_stored.file)};
    for (const auto& [path, bytes] : m_retired)
        entry.bytes += bytes;
    ARROW_RETURN_NOT_OK(storage()->copyFile(childPath(place.home, folders::tableFile),
                                            place.staged(TrashEntry::earlierTableFile), job));
    return entry.write(*storage(), place.staged(TrashEntry::labelName));
}

Status Transaction::commit(const Job& job)
{
    Storage& files = *storage();
    const TablePlace& place = m_stored.place;
    job.progress->begin("Committing", 0);
    ++m_stored.file.generation;
    ARROW_RETURN_NOT_OK(writeTableFile(files, place.staged(folders::tableFile), m_stored.file));
    if (m_isNew)
        return commitNewTable(job);

    m_usesTrash = m_usesTrash && !purgesAtOnce(m_stored.file.definition);
    ARROW_RETURN_NOT_OK(retireDroppedFolders());
    for (const auto& [path, bytes] : m_retired)
        m_journal.retiredFiles.push_back(path);
    const bool fillsTrash = m_usesTrash && !m_retired.empty();
    if (fillsTrash)
        ARROW_RETURN_NOT_OK(prepareTrashEntry(job));

    ARROW_ASSIGN_OR_RAISE(Lock readers, files.lock(place.home, LockMode::Exclusive, job));
    ARROW_RETURN_NOT_OK(job.check());
    // From here on the journal may be on disk, and then the staged files are the table's.
    m_litter.clear();
    if (Status written = m_journal.write(files, place); !written.ok()) {
        if (Journal::withdraw(files, place).ok())
            m_litter = place.staged();
        return written;
    }
    // The change has happened. Readers follow the journal until someone finishes publishing it.
    std::ignore = m_journal.publish(files, place);
    readers.reset();
    if (fillsTrash)
        boundTrash(m_warehouse);
    return Status::OK();
}

Status Transaction::commitNewTable(const Job& job)
{
    Storage& files = *storage();
    const TablePlace& place = m_stored.place;
    const std::string& location = m_stored.file.definition.location;
    ARROW_RETURN_NOT_OK(files.writeText(childPath(place.home, folders::writerLock), ""));
    ARROW_RETURN_NOT_OK(m_journal.publish(files, place));
    ARROW_ASSIGN_OR_RAISE(Lock names, lockNames(m_warehouse, job));
    ARROW_RETURN_NOT_OK(job.check());

    // A folder of its own is left to a journal, so that it is made if and only if the table is.
    bool needsFolder = !location.empty() && isRelativePath(location);
    if (needsFolder) {
        ARROW_ASSIGN_OR_RAISE(const Entry data, files.stat(childPath(place.root, location)));
        needsFolder = !data.exists();
    }
    if (needsFolder) {
        const Journal journal{.moves = {{"marker", std::string(folders::ownedMarker)}}};
        ARROW_RETURN_NOT_OK(files.makeFolder(place.staged()));
        ARROW_RETURN_NOT_OK(files.writeText(place.staged("marker"), ""));
        ARROW_RETURN_NOT_OK(journal.write(files, place));
    }
    ARROW_RETURN_NOT_OK(placeHome(m_warehouse, place.home, m_before.name, location.empty()));
    m_lock.reset();
    if (needsFolder)
        std::ignore = recoverTable(m_warehouse, m_before.name);
    return Status::OK();
}

} // namespace bucketscope

#pragma once

#include "core/warehouse/Location.h"
#include "core/warehouse/StoredTable.h"
#include "core/warehouse/Trash.h"
#include "core/warehouse/Warehouse.h"

#include <set>

namespace bucketscope {

/// One all-or-nothing change to one table, whose only writer it is. Nothing shows until commit(),
/// and destroying it first leaves the warehouse as it was.
class Transaction {
public:
    using Ptr = std::unique_ptr<Transaction>;
    static Result<Ptr> edit(const Warehouse& warehouse, const TableName& name, const Job& job);
    static Result<Ptr> create(const Warehouse& warehouse, const TableName& name,
                              TableDefinition definition, const Job& job);

    Transaction(Warehouse warehouse, StoredTable stored, Lock lock);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    /// It changes nothing outside the warehouse.
    const StoragePtr& storage() const { return m_storage; }
    /// The table before the change, without its files.
    const TableSnapshot& table() const { return m_before; }
    bool hasPartition(const std::string& path) const;
    /// Refuses a table, or a partition, whose folder we did not create.
    Status checkWritable(const std::string& partition = "") const;

    /// `rereadFiles` when the change makes the same files give other rows or buckets.
    Status redefine(const TableDefinition& definition, bool rereadFiles);
    /// Retires all the files and partitions, and gives the table another definition, which table()
    /// shows from now on. Whether it is external, and its location, stay.
    Status replaceAll(TableDefinition definition);
    /// Does nothing if the table has it. An unpartitioned table has the partition "".
    Status addPartition(const std::string& path, const std::string& location = "");
    /// Retires its files too, unless the table is external or they lie elsewhere.
    void dropPartition(const std::string& path);
    /// Its files stay.
    void forgetPartition(const std::string& path);
    Status renamePartition(const std::string& from, const std::string& to);

    /// Adds the partition if it is new, and retires its files when overwriting. Returns the names
    /// that new files must avoid.
    Result<std::set<std::string>> openPartition(const std::string& path, bool overwrite);
    /// Where to write a new file. Any thread may ask.
    std::string newStagedPath();
    /// `staged` is closed and synced. `path` is within the table.
    Status addFile(const std::string& staged, const std::string& path, int64_t rows, bool verified);

    /// For an undo: the table file, and going back to an earlier one without the files `added`.
    const TableFile& tableFile() const { return m_stored.file; }
    Status revertTo(TableFile earlier, const std::vector<std::string>& added);
    /// Puts the file at `source`, with its time, at `path` within the table. The source stays.
    Status bringBack(const Entry& source, const std::string& path, const Job& job);

    /// Retired files go to the trash, under a name for the change that is otherwise guessed.
    void describeAs(TrashEntry::Kind kind) { m_kind = kind; }
    void skipTrash() { m_usesTrash = false; }

    /// Waits for readers, so the caller must no longer hold the table open.
    Status commit(const Job& job);

private:
    Status begin(const TableName& name);
    Status commitNewTable(const Job& job);
    /// Their paths are relative to the partition.
    Result<std::vector<Entry>> filesOf(const std::string& partition) const;
    Status retireIfThere(const std::string& path);
    Status retireDroppedFolders();
    Status prepareTrashEntry(const Job& job);

    Warehouse m_warehouse;
    StoragePtr m_storage;
    StoredTable m_stored; ///< As it will be.
    Lock m_lock;
    TableSnapshot m_before;
    Journal m_journal;
    std::map<std::string, int64_t> m_retired; ///< Paths and sizes.
    std::optional<TrashEntry::Kind> m_kind;
    bool m_usesTrash = true;
    std::atomic<int64_t> m_stagedFiles = 0;
    int64_t m_lastStamp = 0;
    bool m_isNew = false;
    std::string m_litter; ///< What to delete if there is no commit.
};

} // namespace bucketscope

#pragma once

#include "core/warehouse/StoredTable.h"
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

    const StoragePtr& storage() const { return m_warehouse.storage(); }
    /// The table before the change, without its files.
    const TableSnapshot& table() const { return m_before; }
    bool hasPartition(const std::string& path) const;
    /// Refuses a table, or a partition, whose folder we did not create.
    Status checkWritable(const std::string& partition = "") const;

    /// `rereadFiles` when the change makes the same files give other rows or buckets.
    Status redefine(const TableDefinition& definition, bool rereadFiles);
    /// Does nothing if the table has it. An unpartitioned table has the partition "".
    Status addPartition(const std::string& path, const std::string& location = "");
    /// Deletes its files too, unless the table is external or they lie elsewhere.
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

    /// Waits for readers, so the caller must no longer hold the table open.
    Status commit(const Job& job);

private:
    Status begin(const TableName& name);
    Status commitNewTable(const Job& job);
    Result<std::vector<std::string>> filesOf(const std::string& partition) const;

    Warehouse m_warehouse;
    StoredTable m_stored; ///< As it will be.
    Lock m_lock;
    TableSnapshot m_before;
    Journal m_journal;
    std::atomic<int64_t> m_stagedFiles = 0;
    bool m_isNew = false;
    std::string m_litter; ///< What to delete if there is no commit.
};

/// A LOCATION or INPATH as an absolute local path. Refuses other file systems by name.
Result<std::string> localPath(const std::string& location);

} // namespace bucketscope

#pragma once

#include "core/delta/DataWriter.h"
#include "core/delta/DeltaLog.h"
#include "core/warehouse/Warehouse.h"

#include <set>

namespace bucketscope {

/// Whether the table is a Delta table that we created.
Result<bool> isOurDeltaTable(const Warehouse& warehouse, const TableName& name);

/// One commit to a Delta table that we created. Nothing shows until commit(), and destroying it
/// first leaves the warehouse as it was.
///
/// Our writers take turns. Other programs know nothing of our locks, so a commit never replaces
/// another, and is checked against those that got in first.
class DeltaChange {
public:
    using Ptr = std::unique_ptr<DeltaChange>;
    static Result<Ptr> edit(const Warehouse& warehouse, const TableName& name, const Job& job);
    static Result<Ptr> create(const Warehouse& warehouse, const TableName& name,
                              const TableDefinition& definition, const Job& job);

    DeltaChange(Warehouse warehouse, Lock lock);
    DeltaChange(const DeltaChange&) = delete;
    DeltaChange& operator=(const DeltaChange&) = delete;
    ~DeltaChange();

    /// The table before the change. A new one has the generation -1.
    const TableSnapshot& table() const { return *m_table; }
    const Staging& staging() const { return m_staging; }

    void add(const PartitionValues& partition, const StagedFiles& files);
    /// Takes back a file that an older version had.
    void addAgain(const DeltaFile& file);
    /// It stays on disk until VACUUM.
    void remove(const DataFile& file);
    /// Removes the files of the partitions with these paths, and fails the commit if another writer
    /// adds rows there meanwhile. The path "" stands for all.
    void empty(std::set<std::string> partitions);
    /// The same rows are in other files, which append-only tables allow and streams pass over.
    void onlyRearrange() { m_changesData = false; }
    /// For a change that says what the whole table will be.
    void expectNoOtherCommit() { m_isAlone = true; }
    Status setMetadata(DeltaMetadata metadata);

    /// Returns the new version. The operation gets its time, and the counts of files and bytes.
    Result<int64_t> commit(DeltaOperation operation, const Job& job);

private:
    Status begin(SnapshotPtr table);
    Status placeFiles(const Job& job);
    Status checkAgainst(const DeltaCommit& other) const;
    void complete(DeltaOperation operation);
    bool isEmptied(const std::string& partition) const;

    Warehouse m_warehouse;
    Lock m_lock;
    SnapshotPtr m_table;
    Staging m_staging;
    DeltaCommit m_commit;
    bool m_changesData = true;
    bool m_isAlone = false;
    std::set<std::string> m_emptied;
    /// Makes the names of this change's files its own.
    std::string m_id;
    /// From where in staging, to where in the table.
    std::vector<std::pair<std::string, std::string>> m_moves;
    std::string m_litter;
};

} // namespace bucketscope

#pragma once

#include "core/base/Storage.h"
#include "core/table/PartitionPath.h"
#include "core/table/TableDefinition.h"

namespace bucketscope {

class AcidTable;
class FileReader;
struct DeltaState;

struct Partition {
    std::string path; ///< "month=2025-01". An unpartitioned table has one partition, with no path.
    PartitionValues values;
    std::string location; ///< Set when its files lie elsewhere than the table's folder.
};

struct DataFile {
    std::string path;     ///< Within the table: "month=2025-01/000003_0".
    std::string location; ///< Where to open it, and what INPUT__FILE__NAME shows after "file:".
    int partition = 0;
    int64_t bytes = 0;
    int64_t modified = 0;
    /// From 0, as its name claims. None in a table that is declared to have no buckets.
    std::optional<int> bucket;
    /// Known for the files that we wrote or have counted before; countRows() fills in the rest.
    std::optional<int64_t> rows;
    /// We wrote or checked this very file: its rows are in their bucket and in the declared order.
    bool verified = false;
    /// Why it cannot be read, once that is known. It then has no count.
    std::string problem;
    /// Its place in the snapshot's `fileColumns`, if it has one.
    std::optional<int> columns;
    int64_t changed = 0; ///< As in Entry, or 0 when it is not known.

    std::string inputFileName() const { return "file:" + location; }
};

/// A table as it was at one commit. A plain value that holds no lock.
struct TableSnapshot {
    /// Where the definition comes from.
    enum class Origin { Warehouse, Ddl, Files };

    TableName name;
    std::shared_ptr<const TableDefinition> definition;
    std::string folder; ///< Where the data is.
    int64_t generation = 0;
    bool readOnly = false;
    std::vector<Partition> partitions; ///< In name order, the empty ones too.
    std::vector<DataFile> files;       ///< By partition, then in name order.
    Origin origin = Origin::Warehouse;
    /// Set when only this partition or file of the folder was opened.
    std::string part;
    /// The different sets of columns that the files of someone else's table state.
    std::vector<Schema> fileColumns;
    /// Set for an ACID table, whose files hold more than its live rows.
    std::shared_ptr<const AcidTable> acid;
    /// Set for a Delta table: its log at this version, which is also the generation.
    std::shared_ptr<const DeltaState> delta;
    /// Set for a table that is only predicted. Its readers have blocks and statistics, and no rows.
    std::function<std::shared_ptr<FileReader>(size_t file)> standIn;

    int64_t bytes() const;
    /// None while any file's count is unknown, and so for good if one is damaged.
    std::optional<int64_t> rows() const;
    /// Of the files whose count is known.
    int64_t knownRows() const;
    int64_t damagedFiles() const;
    /// Whether that one of `partitions` only stands for files outside the partition folders.
    bool holdsStrays(int partition) const;
    /// Without that one.
    int64_t partitionCount() const;
    /// Every file has a count or a problem.
    bool isCounted() const;

    /// The one way to read a table's file. Fails with the file's problem if it has one.
    Result<std::shared_ptr<FileReader>> openFile(const StoragePtr& storage, size_t index) const;
};

using SnapshotPtr = std::shared_ptr<const TableSnapshot>;

/// A snapshot whose files stay as they are for as long as `lock` is held: commits wait for it.
struct OpenTable {
    SnapshotPtr snapshot;
    Lock lock;
};

/// The same table with a count or a problem for every file. Reads only the files whose count is
/// unknown, and remembers what it finds.
Result<SnapshotPtr> countRows(const StoragePtr& storage, const OpenTable& table, const Job& job);

} // namespace bucketscope

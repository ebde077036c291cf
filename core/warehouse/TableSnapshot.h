#pragma once

#include "core/base/Storage.h"
#include "core/table/PartitionPath.h"
#include "core/table/TableDefinition.h"

namespace bucketscope {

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
    /// Known for the files that we wrote; countRows() fills in the rest.
    std::optional<int64_t> rows;
    /// We wrote this very file, so its rows are in their bucket and in the declared order.
    bool verified = false;

    std::string inputFileName() const { return "file:" + location; }
};

/// A table as it was at one commit. A plain value that holds no lock.
struct TableSnapshot {
    TableName name;
    std::shared_ptr<const TableDefinition> definition;
    std::string folder; ///< Where the data is.
    int64_t generation = 0;
    bool readOnly = false;
    std::vector<Partition> partitions; ///< In name order, the empty ones too.
    std::vector<DataFile> files;       ///< By partition, then in name order.

    int64_t bytes() const;
    /// None while any file's count is unknown.
    std::optional<int64_t> rows() const;
};

using SnapshotPtr = std::shared_ptr<const TableSnapshot>;

/// A snapshot whose files stay as they are for as long as `lock` is held: commits wait for it.
struct OpenTable {
    SnapshotPtr snapshot;
    Lock lock;
};

/// The same table with every file's rows known. Reads only the files whose count is not.
Result<SnapshotPtr> countRows(const StoragePtr& storage, const OpenTable& table, const Job& job);

} // namespace bucketscope

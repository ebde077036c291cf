#pragma once

#include "core/base/Batch.h"
#include "core/warehouse/Warehouse.h"

namespace bucketscope {

class Transaction;

struct WriteOptions {
    bool overwrite = false;
    /// The first partition columns' values, where the statement fixes them.
    PartitionValues staticPartition;
    /// HiveQL sends '' to the default partition, which reads back as NULL. With this off, such a
    /// value fails the write.
    bool emptyTextToDefaultPartition = false;
    int64_t maxPartitions = 20'000;
};

struct WriteSummary {
    int64_t rows = 0;
    int64_t files = 0;
    int64_t partitions = 0;
};

/// Gives the rows to write, once the table is locked against other writers: its data columns,
/// then the partition columns that are not static, each of exactly the table's type. For
/// unsorted text each row's line may follow, and then only key and partition columns need values.
using RowSource = std::function<Result<Pieces>(const TableSnapshot&)>;

// These are all or nothing, use the job's threads and keep to its memory budget.

/// Creates the table, and its database if that is missing. `rows` may be empty.
Result<WriteSummary> createTable(const Warehouse& warehouse, const TableName& name,
                                 const TableDefinition& definition, const RowSource& rows,
                                 const WriteOptions& options, const Job& job);

Result<WriteSummary> insertRows(const Warehouse& warehouse, const TableName& name,
                                const RowSource& rows, const WriteOptions& options, const Job& job);

/// For a caller that must see the locked table before it can say what to write.
Result<WriteSummary> writeAndCommit(Transaction& transaction, const RowSource& rows,
                                    const WriteOptions& options, const Job& job);

} // namespace bucketscope

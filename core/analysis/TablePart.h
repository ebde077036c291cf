#pragma once

#include "core/sql/Query.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// Some of a table's files, named so that the choice outlives a snapshot. Each member that is set
/// narrows it, so the default is the whole table.
struct TablePart {
    std::string folder;        ///< A partition's path, or its first levels: "year=2025".
    std::optional<int> bucket; ///< From 0.
    std::string file;          ///< A DataFile's path.

    static TablePart ofFile(const TableSnapshot& table, const DataFile& file);

    bool isWholeTable() const { return *this == TablePart(); }
    bool contains(const TableSnapshot& table, const DataFile& candidate) const;
    bool operator==(const TablePart&) const = default;
};

/// `path` without the UUID in a name of Spark's, which hides the bucket number at its end.
std::string withoutUuid(std::string path);

/// "bucket 6 (000005_0) of month=2025-01"
std::string describe(const TableSnapshot& table, const TablePart& part);

/// "Parquet · partitioned by month · clustered by id into 16 buckets · hash hive1"
std::string describeLayout(const TableDefinition& table);
/// The same with where it comes from, and no word of buckets while nothing is known of them.
std::string describeLayout(const TableSnapshot& table);
/// "Parquet", "ORC", "Text" or "CSV"
std::string_view formatTitle(FileFormat format);

/// A partition's values without their column names: "2025 / 01".
std::string partitionLabel(const Partition& partition);

/// The order in which partitions are shown: by value, so that month 2 comes before month 10.
bool comesBefore(const TableSnapshot& table, int partition, int other);
/// All partitions, in that order.
std::vector<int> partitionsInOrder(const TableSnapshot& table);

/// The rows that lie in those very files, whatever their keys hash to.
sql::Query rowsQuery(const TableSnapshot& table, const TablePart& part,
                     std::optional<int64_t> limit = {});

} // namespace bucketscope

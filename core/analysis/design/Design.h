#pragma once

#include "core/base/Batch.h"
#include "core/sql/Query.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// One level of partition folders: a column's value, or a part of its date.
struct PartitionLevel {
    enum class Unit { Value, Year, Month, Day };

    std::string column;
    Unit unit = Unit::Value;

    /// Of the partition column: "sold", or the new column "sold_month".
    std::string name() const;
    /// "sold" or "month of sold"
    std::string text() const;

    bool operator==(const PartitionLevel&) const = default;
};

/// A layout that a table could be given. Every column of the table is kept.
struct Design {
    std::vector<PartitionLevel> partitions;
    /// With no key there are no buckets, and the count and the sort columns mean nothing.
    std::vector<std::string> key;
    int buckets = 8;
    HashScheme hash = HashScheme::Hive1;
    std::vector<SortColumn> sortColumns;
    FileFormat format = FileFormat::Parquet;

    /// The layout that it has now.
    static Design of(const TableDefinition& table);

    int filesPerPartition() const { return key.empty() ? 1 : buckets; }
    std::vector<std::string> partitionNames() const;
    /// Whether the two give each row the same partition and hash.
    bool sharesScanWith(const Design& other) const;

    bool operator==(const Design&) const = default;
};

/// Every level that the table could be partitioned by.
std::vector<PartitionLevel> partitionChoices(const TableSnapshot& table);

/// A managed table with the columns of `source` in that layout, or why there can be none.
Result<TableDefinition> definitionOf(const TableDefinition& source, const Design& design);

/// Selects some columns of such a table from `source`.
sql::Query designQuery(const TableSnapshot& source, const Design& design,
                       const std::vector<std::string>& columns);
/// The rows of that query.
Result<Pieces> readDesigned(const StoragePtr& storage, const OpenTable& source,
                            const Design& design, const std::vector<std::string>& columns,
                            const Job& job);

/// The columns with these names, all of which the schema has.
Schema columnsNamed(const Schema& schema, const std::vector<std::string>& names);
/// The same from a batch that has the schema's columns.
Batch columnsNamed(const Batch& rows, const Schema& schema, const std::vector<std::string>& names);
/// Appends those of `more` that `names` lacks.
void addNames(std::vector<std::string>& names, const std::vector<std::string>& more);

} // namespace bucketscope

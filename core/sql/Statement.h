#pragma once

#include "core/sql/Query.h"

namespace bucketscope::sql {

/// One item of PARTITION (a = 'x', b, c > 3).
struct PartitionItem {
    std::string column;
    std::optional<Expr> value;    ///< None for a dynamic column.
    std::string comparison = "="; ///< Another only in DROP PARTITION.
    Span span;
};
using PartitionSpec = std::vector<PartitionItem>;

/// A table's name, and where it was written.
struct TableRef {
    TableName name;
    Span span;
};

struct CreateDatabase {
    std::string name;
    bool ifNotExists = false;
    std::string comment;
};

struct DropDatabase {
    std::string name;
    bool ifExists = false;
    bool cascade = false;
};

struct Use {
    std::string database;
};

/// SET key=value; SET key prints one setting, and SET alone prints all.
struct Set {
    std::string key;
    std::optional<std::string> value;
};

struct CreateTable {
    TableRef table;
    bool ifNotExists = false;
    /// With AS SELECT it has no columns, and a partition column may have no type (void): the
    /// query's column of that name is meant. With LIKE, only `external` and `location` count.
    TableDefinition definition;
    std::optional<TableRef> like;
    QueryPtr asSelect;
};

struct DropTable {
    TableRef table;
    bool ifExists = false;
    bool purge = false; ///< Its files do not go to the trash.
};

struct Truncate {
    TableRef table;
    PartitionSpec partition;
};

struct RenameTable {
    TableRef table;
    TableName to;
};

struct AddColumns {
    TableRef table;
    Schema columns;
    bool cascade = false;
};

struct SetTableProperties {
    TableRef table;
    Properties properties;
    bool ofSerde = false; ///< SET SERDEPROPERTIES
};

/// ALTER TABLE ... CLUSTERED BY, or NOT CLUSTERED.
struct SetBuckets {
    TableRef table;
    TableDefinition layout; ///< Only its bucket columns, count and sort columns count.
};

struct SetPartitionLocation {
    TableRef table;
    PartitionSpec partition;
    std::string location;
};

/// ANALYZE TABLE ... COMPUTE STATISTICS
struct Analyze {
    TableRef table;
    PartitionSpec partition;
};

struct AddPartitions {
    struct Partition {
        PartitionSpec spec;
        std::string location;
    };
    TableRef table;
    bool ifNotExists = false;
    std::vector<Partition> partitions;
};

struct DropPartitions {
    TableRef table;
    bool ifExists = false;
    std::vector<PartitionSpec> partitions;
    bool purge = false;
};

struct RenamePartition {
    TableRef table;
    PartitionSpec from;
    PartitionSpec to;
};

/// MSCK REPAIR TABLE, or ALTER TABLE ... RECOVER PARTITIONS.
struct RepairTable {
    TableRef table;
};

struct Load {
    std::string path;
    bool overwrite = false;
    TableRef table;
    PartitionSpec partition;
};

/// Also Hive's `FROM source INSERT ... SELECT ...`, with one INSERT.
struct Insert {
    bool overwrite = false;
    TableRef table;
    PartitionSpec partition;
    bool ifNotExists = false;
    std::vector<std::string> columns;
    Query query;
};

struct Show {
    enum class What { Databases, Tables, Partitions, CreateTable, Columns, Properties, Functions };
    What what = What::Tables;
    TableRef table;      ///< For Tables only its database, which may be empty.
    std::string pattern; ///< LIKE's, or the one key of SHOW TBLPROPERTIES.
    PartitionSpec partition;
};

struct Describe {
    enum class What { Table, Database, Function };
    What what = What::Table;
    TableRef table;         ///< The name of a database or function is in `table.name.table`.
    bool formatted = false; ///< FORMATTED or EXTENDED
    PartitionSpec partition;
};

/// ALTER TABLE ... CONCATENATE
struct Concatenate {
    TableRef table;
    PartitionSpec partition;
};

struct Optimize {
    TableRef table;
    std::optional<Expr> where;
    std::vector<std::string> zOrderBy;
};

struct Vacuum {
    TableRef table;
    std::optional<double> retainHours;
    bool dryRun = false;
};

struct Restore {
    TableRef table;
    AsOf to;
};

struct DescribeHistory {
    TableRef table;
    std::optional<int64_t> limit;
};

/// Of a query, or of the query in an INSERT or CREATE TABLE AS.
struct Explain {
    Query query;
};

using Statement =
    std::variant<Query, Explain, Insert, Load, Use, Set, Show, Describe, CreateDatabase,
                 DropDatabase, CreateTable, DropTable, Truncate, RenameTable, AddColumns,
                 SetTableProperties, AddPartitions, DropPartitions, RenamePartition, RepairTable,
                 SetBuckets, SetPartitionLocation, Analyze, Concatenate, Optimize, Vacuum, Restore,
                 DescribeHistory>;

} // namespace bucketscope::sql

#pragma once

#include "core/base/Errors.h"
#include "core/table/Type.h"

#include <map>

namespace bucketscope {

enum class HashScheme { Hive1, Hive2, Spark };

/// "hive1", "hive2", "spark"
std::string_view schemeName(HashScheme scheme);
Result<HashScheme> schemeNamed(std::string_view name);

enum class FileFormat {
    Text,    ///< LazySimpleSerDe
    OpenCsv, ///< OpenCSVSerde
    Csv,     ///< Spark's USING csv
    Parquet,
    Orc,
};

/// "text", "opencsv", "csv", "parquet", "orc"
std::string_view formatName(FileFormat format);
std::optional<FileFormat> formatNamed(std::string_view name);

struct TableName {
    std::string database; ///< Empty in a statement that leaves it to USE.
    std::string table;

    /// "shop.sales"
    std::string text() const;
    auto operator<=>(const TableName&) const = default;
};

/// Database and table names become folder names, so they are as narrow as Hive's.
Status checkObjectName(std::string_view what, std::string_view name);

struct SortColumn {
    std::string name;
    bool descending = false;

    bool operator==(const SortColumn&) const = default;
};

using Properties = std::map<std::string, std::string>;

/// All that CREATE TABLE says about a table, but for its name.
struct TableDefinition {
    static constexpr int maxBuckets = 100'000;
    static constexpr int maxColumns = 10'000;

    Schema columns; ///< Those in the files.
    Schema partitionColumns;
    std::vector<std::string> bucketColumns;
    int bucketCount = 0; ///< 0 when the table is not bucketed.
    std::vector<SortColumn> sortColumns;
    /// Stands for `bucketing_version`, which is not among the properties. Spark for every table
    /// that was declared with USING.
    HashScheme hash = HashScheme::Hive1;
    FileFormat format = FileFormat::Text;
    /// ROW FORMAT under Hive's keys (`field.delim`...), SERDEPROPERTIES, or Spark's OPTIONS.
    Properties serdeProperties;
    Properties tableProperties;
    bool external = false;
    std::string location; ///< Empty for the usual folder in the warehouse.
    std::string comment;
    /// A Delta log says which of the Parquet files are the table's.
    bool delta = false;
    /// The names of all columns, for a Delta table whose partition columns do not come last.
    std::vector<std::string> columnOrder;

    bool isBucketed() const { return bucketCount > 0; }
    /// What follows USING: "delta", or the format's name.
    std::string_view provider() const { return delta ? "delta" : formatName(format); }
    /// The data columns, then the partition columns.
    Schema allColumns() const;
    /// What SELECT * gives and INSERT takes: allColumns(), in `columnOrder` if there is one.
    Schema declaredColumns() const;
    /// Sets `columnOrder` if it is needed. Columns that `names` lacks come last.
    void keepColumnOrder(std::vector<std::string> names);
    /// The positions of the bucket columns in `columns`.
    std::vector<int> bucketIndices() const;
    std::vector<Type> bucketTypes() const;
    /// A table property, or else a serde property, as Hive looks them up.
    std::optional<std::string> property(const std::string& key) const;
    /// Refuses what Hive refuses: repeated names, unknown key columns, nested partition columns.
    Status validate() const;

    bool operator==(const TableDefinition&) const = default;
};

} // namespace bucketscope

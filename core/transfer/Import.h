#pragma once

#include "core/transfer/CsvOptions.h"
#include "core/transfer/ImportChoice.h"
#include "core/warehouse/Writing.h"

namespace bucketscope {

struct ImportColumn {
    std::string name; ///< Cleaned up, and unique: "unit_price".
    Type type;
    /// Why the column is text although it looks like something else. It may have no text.
    ImportNote note;
};

struct ImportPreview {
    static constexpr int maxRows = 100;

    FileFormat format = FileFormat::Csv; ///< Or Parquet or ORC.
    CsvOptions options;                  ///< Those given, and for the rest what the file shows.
    std::vector<ImportColumn> columns;
    /// The first rows, as written. None is NULL.
    std::vector<std::vector<std::optional<std::string>>> rows;
    int64_t fileBytes = 0;
    /// What the user should know before the import, such as that the last row looks like a total.
    std::vector<ImportNote> notes;
};

/// Reads only the start of the file, so the types of CSV are a guess. Any `path` here may be
/// relative.
Result<ImportPreview> previewImport(const StoragePtr& storage, const std::string& path,
                                    const CsvOptions& options);

/// Columns go by their ImportColumn::name, or by their heading.
struct ImportRequest {
    std::string path; ///< Of a CSV, Parquet or ORC file.
    CsvOptions csv;
    TableName table; ///< An empty database is the default one.
    /// Accepts that empty text in a partition column becomes NULL. Otherwise it fails the import.
    bool emptyPartitionAsNull = false;
    /// Accepts that timestamps in Parquet or ORC lose digits finer than a microsecond.
    bool cutTimestamps = false;
    /// Adds the rows to a table that exists, matching columns by name. Nothing below then applies.
    bool append = false;

    /// Only the types that the user chose. A value that does not fit one fails the import.
    std::map<std::string, Type> types;
    std::vector<std::string> partitionBy;
    std::vector<std::string> clusterBy;
    int buckets = 0;
    std::vector<std::string> sortBy;
    HashScheme hash = HashScheme::Hive1;
    FileFormat format = FileFormat::Parquet;
};

struct ImportSummary {
    WriteSummary written;
    Schema columns;
    std::string summary; ///< "Imported 106 rows into default.sales, in 4 files."
    /// What the user should know: title lines passed over, columns kept as text and why.
    std::vector<ImportNote> notes;
};

/// All or nothing. choiceAskedBy() tells whether a choice would get past a failure.
Result<ImportSummary> importFile(const Warehouse& warehouse, const ImportRequest& request,
                                 const Job& job);

/// The same, into a warehouse folder that need not exist. A failure does not leave one behind.
Result<ImportSummary> importFile(const StoragePtr& storage, const std::string& warehouseFolder,
                                 const ImportRequest& request, const Job& job);

/// A valid table name for a file: "Sales 2025.csv.gz" gives "sales_2025".
std::string suggestTableName(std::string_view path);

} // namespace bucketscope

#pragma once

#include "core/transfer/CsvOptions.h"
#include "core/warehouse/Writing.h"

namespace bucketscope {

struct CsvColumn {
    /// A choice in CsvOptions that would give a type to a column that is text for now.
    enum class Doubt { None, DateOrder, DecimalMark };

    std::string name;    ///< Cleaned up, and unique: "unit_price".
    std::string heading; ///< As in the file: "Unit Price".
    Type type;
    Doubt doubt = Doubt::None;
    /// Why the column is text although it looks like something else, or "".
    std::string note;
};

struct CsvPreview {
    static constexpr int maxRows = 100;

    CsvOptions options; ///< Those given, with `separator`, `skipLines` and `header` filled in.
    std::vector<CsvColumn> columns;
    /// The first rows, as written. None is NULL.
    std::vector<std::vector<std::optional<std::string>>> rows;
    int64_t fileBytes = 0;
};

/// Reads only the start of the file, so the types are a guess. Any `path` here may be relative.
Result<CsvPreview> previewCsv(const StoragePtr& storage, const std::string& path,
                              const CsvOptions& options);

struct CsvSurvey {
    std::vector<CsvColumn> columns;
    int64_t rows = 0;
};

/// Reads the whole file, and gives each column the type that holds all of its values unchanged.
/// importCsv() comes to the same types without this call.
Result<CsvSurvey> surveyCsv(const StoragePtr& storage, const std::string& path,
                            const CsvOptions& options, const Job& job);

/// Columns go by their CsvColumn::name, or by their heading.
struct ImportRequest {
    std::string path;
    CsvOptions csv;
    TableName table; ///< An empty database is the default one.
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
    std::vector<std::string> notes;
};

/// All or nothing.
Result<ImportSummary> importCsv(const Warehouse& warehouse, const ImportRequest& request,
                                const Job& job);

/// The same, into a warehouse folder that need not exist. A failure does not leave one behind.
Result<ImportSummary> importCsv(const StoragePtr& storage, const std::string& warehouseFolder,
                                const ImportRequest& request, const Job& job);

/// A valid table name for a file: "Sales 2025.csv.gz" gives "sales_2025".
std::string suggestTableName(std::string_view path);

} // namespace bucketscope

#pragma once

#include "core/table/TableDefinition.h"

#include <array>

namespace bucketscope::sql {

/// The names under which Hive's DDL knows a file format.
struct HiveFormat {
    FileFormat format;
    std::string_view storedAs;
    std::string_view serde;
    std::string_view inputFormat;
    std::string_view outputFormat;
};

constexpr auto hiveFormats = std::to_array<HiveFormat>({
    {FileFormat::Text, "TEXTFILE", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
     "org.apache.hadoop.mapred.TextInputFormat",
     "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"},
    {FileFormat::OpenCsv, "TEXTFILE", "org.apache.hadoop.hive.serde2.OpenCSVSerde",
     "org.apache.hadoop.mapred.TextInputFormat",
     "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"},
    {FileFormat::Parquet, "PARQUET", "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
     "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
     "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"},
    {FileFormat::Orc, "ORC", "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
     "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
     "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat"},
});

/// A part of ROW FORMAT DELIMITED, and the serde property that it sets.
struct DelimiterClause {
    std::string_view phrase;
    std::string_view key;
};

constexpr auto delimiterClauses = std::to_array<DelimiterClause>({
    {"FIELDS TERMINATED BY", "field.delim"},
    {"ESCAPED BY", "escape.delim"},
    {"COLLECTION ITEMS TERMINATED BY", "collection.delim"},
    {"MAP KEYS TERMINATED BY", "mapkey.delim"},
    {"LINES TERMINATED BY", "line.delim"},
    {"NULL DEFINED AS", "serialization.null.format"},
});

/// How Hive spelled `collection.delim` before release 3.
constexpr const char* oldCollectionKey = "colelction.delim";

/// The values of `bucketing_version`, in the order of HashScheme. The last is our own, for a text
/// table with Spark's hash, which USING cannot declare.
constexpr std::array<std::string_view, 3> bucketingVersions = {"1", "2", "spark"};

} // namespace bucketscope::sql

#include "core/analysis/design/Scripts.h"

#include "core/base/Text.h"
#include "core/sql/Printer.h"
#include "core/sql/Quoting.h"
#include "core/table/StatedColumns.h"

#include <algorithm>

namespace bucketscope {
namespace {

using Names = std::vector<std::string>;

std::string printTable(const TableName& name)
{
    return (name.database.empty() ? "" : sql::printName(name.database) + ".") +
           sql::printName(name.table);
}

/// Brings the design within what the engine can write, and says how.
std::string adapt(Design& design, Engine engine)
{
    std::string comments;
    const bool isSpark = engine == Engine::Spark;
    if (isSpark != (design.hash == HashScheme::Spark)) {
        design.hash = isSpark ? HashScheme::Spark : HashScheme::Hive2;
        if (!design.key.empty()) {
            comments += fmt::format("-- This engine writes with the {} hash. Choose that hash to "
                                    "see which buckets it will fill.\n",
                                    schemeName(design.hash));
        }
    }
    const bool canWrite =
        isColumnar(design.format) || (design.format == FileFormat::Csv    ? isSpark
                                      : design.format == FileFormat::Text ? !isSpark
                                                                          : engine == Engine::Hive);
    if (!canWrite) {
        comments += "-- The copy is Parquet, since this engine writes other text files.\n";
        design.format = FileFormat::Parquet;
    }
    if (isSpark && !design.key.empty() &&
        std::ranges::any_of(design.sortColumns, &SortColumn::descending)) {
        comments += "-- Spark sorts buckets in ascending order only.\n";
        for (SortColumn& column : design.sortColumns)
            column.descending = false;
    }
    if (engine == Engine::Hive && design.hash == HashScheme::Hive2 && !design.key.empty())
        comments += "-- This needs Hive 3 or later. Hive 2 ignores bucketing_version.\n";
    return comments;
}

std::string hiveScript(const TableDefinition& table, const TableName& target, sql::Query rows)
{
    sql::Insert insert{.overwrite = true, .table = {target}, .query = std::move(rows)};
    for (const Column& column : table.partitionColumns)
        insert.partition.push_back({column.name});
    const char* settings = insert.partition.empty()
                               ? ""
                               : "SET hive.exec.dynamic.partition.mode=nonstrict;\n"
                                 "SET hive.exec.max.dynamic.partitions=20000;\n"
                                 "SET hive.exec.max.dynamic.partitions.pernode=20000;\n";
    return fmt::format("{};\n\n{}{};",
                       sql::print(sql::CreateTable{.table = {target}, .definition = table}),
                       settings, sql::print(insert));
}

/// Each Spark task writes a file for every bucket that it meets, so rows are first dealt out to
/// tasks by the same hash.
std::string sparkScript(const TableDefinition& table, const TableName& target,
                        const sql::Query& rows)
{
    Names names;
    for (const std::string& name :
         table.isBucketed() ? table.bucketColumns : columnNames(table.partitionColumns))
        names.push_back(sql::printName(name));
    std::string select = sql::print(rows);
    if (!names.empty()) {
        select.insert(std::string_view("SELECT").size(),
                      fmt::format(" /*+ REPARTITION({}{}) */",
                                  table.isBucketed() ? fmt::format("{}, ", table.bucketCount) : "",
                                  joined(names, ", ")));
    }
    return fmt::format("{};\n\nINSERT OVERWRITE TABLE {}\n{};",
                       sql::print(sql::CreateTable{.table = {target}, .definition = table}),
                       printTable(target), select);
}

std::string trinoList(std::string_view property, const Names& names)
{
    Names texts(names.size());
    std::ranges::transform(names, texts.begin(), sql::printString);
    return names.empty() ? "" : fmt::format(",\n  {} = ARRAY[{}]", property, joined(texts, ", "));
}

/// The types are left to Trino, which spells many of them in its own way.
std::string trinoScript(const TableDefinition& table, const TableName& target,
                        const sql::Query& rows)
{
    Names sorted;
    sorted.reserve(table.sortColumns.size());
    for (const auto& [name, descending] : table.sortColumns)
        sorted.push_back(name + (descending ? " DESC" : ""));
    std::string properties =
        fmt::format("format = '{}'", table.format == FileFormat::Text
                                         ? "TEXTFILE"
                                         : upperCase(formatName(table.format))) +
        trinoList("partitioned_by", columnNames(table.partitionColumns)) +
        trinoList("bucketed_by", table.bucketColumns) + trinoList("sorted_by", sorted);
    if (table.isBucketed())
        properties += fmt::format(",\n  bucket_count = {},\n  bucketing_version = {}",
                                  table.bucketCount, table.hash == HashScheme::Hive1 ? 1 : 2);
    return inTrinoSpelling(fmt::format(
        "CREATE TABLE {0} WITH (\n  {1}\n) AS\n{2}\nWITH NO DATA;\n\nINSERT INTO {0}\n{2};",
        printTable(target), properties, sql::print(rows)));
}

} // namespace

Result<std::string> rewriteScript(const TableSnapshot& source, Design design,
                                  const TableName& target, Engine engine)
{
    const std::string comments = adapt(design, engine);
    ARROW_ASSIGN_OR_RAISE(const TableDefinition table, definitionOf(*source.definition, design));
    const sql::Query rows = designQuery(source, design, columnNames(table.allColumns()));
    if (engine == Engine::Hive)
        return comments + hiveScript(table, target, rows);
    return comments + (engine == Engine::Spark ? sparkScript : trinoScript)(table, target, rows);
}

std::string zOrderScript(const TableName& source, const Names& columns, int64_t fileBytes)
{
    Names printed(columns.size());
    std::ranges::transform(columns, printed.begin(), sql::printName);
    return fmt::format(
        "CREATE TABLE {0} USING DELTA\nTBLPROPERTIES ('delta.targetFileSize'='{1}')\n"
        "AS SELECT * FROM {2};\nOPTIMIZE {0} ZORDER BY ({3});",
        printTable({source.database, source.table + "_by_z"}), fileBytes, printTable(source),
        joined(printed, ", "));
}

} // namespace bucketscope

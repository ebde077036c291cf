#include "core/base/Text.h"
#include "core/base/s3/S3Path.h"
#include "core/query/functions/FunctionTable.h"
#include "core/query/statements/PartitionSpecs.h"
#include "core/query/statements/StatementRunner.h"
#include "core/sql/Printer.h"
#include "core/warehouse/Catalog.h"

#include <algorithm>
#include <fnmatch.h>
#include <ranges>

namespace bucketscope {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

/// Hive's patterns have `*` (or `%`) for any text, and `|` between choices.
TextRows matching(const std::vector<std::string>& names, const std::string& pattern)
{
    std::string globs = pattern.empty() ? "*" : lowerCase(pattern);
    std::ranges::replace(globs, '%', '*');
    TextRows rows;
    for (const std::string& name : names) {
        if (std::ranges::any_of(std::views::split(globs, '|'), [&](auto glob) {
                return ::fnmatch(std::string(glob.begin(), glob.end()).c_str(), name.c_str(), 0) ==
                       0;
            }))
            rows.push_back({name});
    }
    return rows;
}

Properties shownProperties(const TableDefinition& table)
{
    Properties properties = table.tableProperties;
    if (!table.comment.empty())
        properties["comment"] = table.comment;
    if (table.external)
        properties["EXTERNAL"] = "TRUE";
    if (table.hash != HashScheme::Spark)
        properties["bucketing_version"] = table.hash == HashScheme::Hive1 ? "1" : "2";
    return properties;
}

void addColumns(TextRows& rows, const Schema& columns)
{
    for (const auto& [name, type, comment] : columns)
        rows.push_back({name, type.name(), comment});
}

void addSection(TextRows& rows, const std::string& title)
{
    rows.insert(rows.end(), {{}, {"# " + title}});
}

void addProperties(TextRows& rows, const std::string& title, const Properties& properties)
{
    rows.push_back({title});
    for (const auto& [key, value] : properties)
        rows.push_back({"", key, value});
}

/// Of the table, or of one of its partitions.
void addDetails(TextRows& rows, TableSnapshot table, const std::optional<Partition>& partition)
{
    const TableDefinition& definition = *table.definition;
    std::string folder = table.folder;
    addSection(rows, partition ? "Detailed Partition Information" : "Detailed Table Information");
    if (partition) {
        rows.push_back({"Partition:", partition->path});
        folder =
            partition->location.empty() ? childPath(folder, partition->path) : partition->location;
        std::erase_if(table.files, [&](const DataFile& file) {
            return table.partitions[file.partition].path != partition->path;
        });
    }
    rows.insert(rows.end(),
                {{"Database:", table.name.database},
                 {"Location:", uriOfPath(folder)},
                 {"Table Type:", definition.external ? "EXTERNAL_TABLE" : "MANAGED_TABLE"}});
    Properties parameters = shownProperties(definition);
    parameters["numFiles"] = std::to_string(table.files.size());
    parameters["totalSize"] = std::to_string(table.bytes());
    if (const auto count = table.rows())
        parameters["numRows"] = std::to_string(*count);
    if (!partition && !definition.partitionColumns.empty())
        parameters["numPartitions"] = std::to_string(table.partitions.size());
    addProperties(rows, "Table Parameters:", parameters);

    std::vector<std::string> order;
    order.reserve(definition.sortColumns.size());
    for (const auto& [name, descending] : definition.sortColumns)
        order.push_back(fmt::format("Order(col:{}, order:{})", name, descending ? 0 : 1));
    addSection(rows, "Storage Information");
    rows.insert(
        rows.end(),
        {{"Format:", std::string(definition.provider())},
         {"Num Buckets:", std::to_string(definition.isBucketed() ? definition.bucketCount : -1)},
         {"Bucket Columns:", "[" + joined(definition.bucketColumns, ", ") + "]"},
         {"Bucket Hash:", std::string(schemeName(definition.hash))},
         {"Sort Columns:", "[" + joined(order, ", ") + "]"}});
    addProperties(rows, "Storage Desc Params:", definition.serdeProperties);
}

Result<TextRows> describeTable(const TableSnapshot& table, const sql::Describe& describe)
{
    const TableDefinition& definition = *table.definition;
    std::optional<Partition> partition;
    if (!describe.partition.empty()) {
        ARROW_ASSIGN_OR_RAISE(const std::string path,
                              namedPartition(definition, describe.partition));
        ARROW_ASSIGN_OR_RAISE(const auto found, matchingPartitions(table, describe.partition));
        if (found.empty())
            return fail("There is no partition {}", path);
        partition = found.front();
    }
    const TextRows heading = {{"# col_name", "data_type", "comment"}, {}};
    TextRows rows = describe.formatted ? heading : TextRows();
    addColumns(rows, describe.formatted ? definition.columns : definition.declaredColumns());
    if (!definition.partitionColumns.empty()) {
        addSection(rows, "Partition Information");
        rows.insert(rows.end(), heading.begin(), heading.end());
        addColumns(rows, definition.partitionColumns);
    }
    if (describe.formatted)
        addDetails(rows, table, partition);
    return rows;
}

Result<TextRows> showOfTable(const TableSnapshot& table, const sql::Show& show)
{
    using What = sql::Show::What;
    const TableDefinition& definition = *table.definition;
    TextRows rows;
    if (show.what == What::Columns)
        return matching(columnNames(definition.declaredColumns()), show.pattern);
    if (show.what == What::CreateTable) {
        const std::string text =
            sql::print(sql::CreateTable{.table = {table.name}, .definition = definition});
        for (const auto line : std::views::split(text, '\n'))
            rows.push_back({{line.begin(), line.end()}});
        return rows;
    }
    if (show.what == What::Properties) {
        for (const auto& [key, value] : shownProperties(definition)) {
            if (show.pattern.empty() || show.pattern == key)
                rows.push_back(show.pattern.empty() ? std::vector{key, value} : std::vector{value});
        }
        return rows;
    }
    if (definition.partitionColumns.empty())
        return sql::failAt(show.table.span, "Table {} is not partitioned", table.name.text());
    ARROW_ASSIGN_OR_RAISE(const auto partitions, matchingPartitions(table, show.partition));
    for (const Partition& partition : partitions)
        rows.push_back({partition.path});
    return rows;
}

} // namespace

Status StatementRunner::execute(const sql::Show& show)
{
    using What = sql::Show::What;
    std::vector<std::string> names;
    if (show.what == What::Databases) {
        ARROW_ASSIGN_OR_RAISE(names, m_session.databases());
        return deliverText({"database_name"}, matching(names, show.pattern));
    }
    if (show.what == What::Tables) {
        ARROW_ASSIGN_OR_RAISE(names,
                              m_session.tables(m_session.qualified(show.table.name).database));
        return deliverText({"tab_name"}, matching(names, show.pattern));
    }
    if (show.what == What::Functions) {
        std::ranges::transform(allFunctions(), std::back_inserter(names), &FunctionInfo::name);
        return deliverText({"function_name"}, matching(names, show.pattern));
    }
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, open(show.table));
    ARROW_ASSIGN_OR_RAISE(const TextRows rows, showOfTable(*table.snapshot, show));
    if (show.what == What::Properties)
        names = show.pattern.empty() ? std::vector<std::string>{"name", "value"}
                                     : std::vector{show.pattern};
    else
        names = {show.what == What::Columns      ? "field"
                 : show.what == What::Partitions ? "partition"
                                                 : "statement"};
    return deliverText(names, rows);
}

Status StatementRunner::execute(const sql::Describe& describe)
{
    const std::string& name = describe.table.name.table;
    if (describe.what == sql::Describe::What::Database) {
        ARROW_ASSIGN_OR_RAISE(const std::string comment, databaseComment(m_warehouse, name));
        return deliverText({"db_name", "comment", "location"},
                           {{name, comment, uriOfPath(m_warehouse.databaseFolder(name))}});
    }
    if (describe.what == sql::Describe::What::Function) {
        const FunctionInfo* function = findFunction(name);
        if (!function)
            return sql::at(describe.table.span, makeCall(name, {}).status());
        return deliverText({"description"}, {{function->signature + " - " + function->summary}});
    }
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, open(describe.table));
    ARROW_ASSIGN_OR_RAISE(const TextRows rows, describeTable(*table.snapshot, describe));
    return deliverText({"col_name", "data_type", "comment"}, rows);
}

} // namespace bucketscope

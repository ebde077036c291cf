#include "core/sql/HiveFormats.h"
#include "core/sql/Printing.h"
#include "core/table/StatedColumns.h"

#include <algorithm>

namespace bucketscope::sql::printing {
namespace {

bool isSparkTable(const TableDefinition& table)
{
    const bool columnar = isColumnar(table.format);
    return table.delta || table.format == FileFormat::Csv ||
           (columnar && table.hash == HashScheme::Spark);
}

std::string partitionClause(const TableDefinition& table, bool namesOnly)
{
    if (table.partitionColumns.empty())
        return "";
    const auto item = [namesOnly](const Column& partition) {
        return namesOnly || partition.type.is(TypeKind::Void) ? printName(partition.name)
                                                              : column(partition);
    };
    return "\nPARTITIONED BY (" + list(table.partitionColumns, item) + ")";
}

/// None if the properties need the SERDE form.
std::optional<std::string> delimitedFormat(Properties serde)
{
    if (serde.contains("escape.delim") && !serde.contains("field.delim"))
        return std::nullopt;
    std::string text;
    for (const auto& [phrase, key] : delimiterClauses) {
        if (const auto found = serde.extract(std::string(key)))
            text += fmt::format(" {} {}", phrase, printString(found.mapped()));
    }
    return serde.empty() ? std::optional(clause("\nROW FORMAT DELIMITED", text)) : std::nullopt;
}

std::string storageClauses(const TableDefinition& table)
{
    const HiveFormat& format = *std::ranges::find(hiveFormats, table.format, &HiveFormat::format);
    auto text =
        table.format == FileFormat::OpenCsv ? std::nullopt : delimitedFormat(table.serdeProperties);
    if (!text) {
        Properties serde = table.serdeProperties;
        if (serde.contains("collection.delim"))
            serde[oldCollectionKey] = serde["collection.delim"];
        text = "\nROW FORMAT SERDE " + printString(format.serde) +
               clause("\nWITH SERDEPROPERTIES ", properties(serde));
    }
    return fmt::format("{}\nSTORED AS {}", *text, format.storedAs);
}

std::string definition(const TableDefinition& table)
{
    const bool spark = isSparkTable(table);
    const bool listsPartitions = spark && !table.columns.empty();
    const Schema columns = listsPartitions ? table.declaredColumns() : table.columns;
    std::string text = columns.empty() ? "" : " (\n  " + list(columns, column, ",\n  ") + "\n)";
    Properties tableProperties = table.tableProperties;
    if (spark) {
        text += fmt::format("\nUSING {}{}", table.provider(),
                            clause("\nOPTIONS ", properties(table.serdeProperties)));
    } else {
        tableProperties["bucketing_version"] = bucketingVersions[static_cast<size_t>(table.hash)];
    }
    return text + stringClause("\nCOMMENT ", table.comment) +
           partitionClause(table, listsPartitions) + bucketClause(table) +
           (spark ? "" : storageClauses(table)) + stringClause("\nLOCATION ", table.location) +
           clause("\nTBLPROPERTIES ", properties(tableProperties));
}

} // namespace

std::string column(const Column& column)
{
    return printName(column.name) + " " + printType(column.type) +
           stringClause(" COMMENT ", column.comment);
}

std::string properties(const Properties& properties)
{
    std::vector<std::string> parts;
    for (const auto& [key, value] : properties)
        parts.push_back(printString(key) + "=" + printString(value));
    return parts.empty() ? "" : "(" + joined(parts, ", ") + ")";
}

std::string bucketClause(const TableDefinition& table)
{
    if (table.bucketColumns.empty())
        return "";
    const auto item = [](const SortColumn& sort) {
        return printName(sort.name) + (sort.descending ? " DESC" : "");
    };
    const std::string sorted =
        table.sortColumns.empty() ? "" : " SORTED BY (" + list(table.sortColumns, item) + ")";
    return fmt::format("\nCLUSTERED BY ({}){} INTO {} BUCKETS", names(table.bucketColumns), sorted,
                       table.bucketCount);
}

std::string createTable(const CreateTable& create)
{
    const TableDefinition& table = create.definition;
    const bool impliesExternal = !create.like && isSparkTable(table) && !table.location.empty();
    const std::string head =
        fmt::format("CREATE {}TABLE {}{}", table.external && !impliesExternal ? "EXTERNAL " : "",
                    create.ifNotExists ? "IF NOT EXISTS " : "", tableName(create.table.name));
    if (create.like) {
        return head + " LIKE " + tableName(create.like->name) +
               stringClause("\nLOCATION ", table.location);
    }
    return head + definition(table) + (create.asSelect ? "\nAS\n" + query(*create.asSelect) : "");
}

} // namespace bucketscope::sql::printing

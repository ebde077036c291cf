#include "core/analysis/TablePart.h"

#include "core/base/Text.h"
#include "core/base/s3/S3Path.h"
#include "core/table/FileName.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace bucketscope {

using sql::Expr;

namespace {

sql::Select selectFrom(const TableSnapshot& table, const TablePart& part)
{
    sql::Select select;
    select.from = sql::Source{.table = table.name};
    if (part.isWholeTable())
        return select;
    std::vector<Expr> arguments = {Expr::name("input__file__name")};
    for (const DataFile& file : table.files) {
        if (part.contains(table, file))
            arguments.push_back(Expr::string(uriOfPath(file.location)));
    }
    // IN needs a candidate, and no file has this name.
    if (arguments.size() == 1)
        arguments.push_back(Expr::string(""));
    select.where = Expr::call("in", std::move(arguments));
    return select;
}

std::string describeFiles(const TableDefinition& table)
{
    std::vector<std::string> facts = {
        std::string(table.delta ? "Delta" : formatTitle(table.format))};
    if (table.external)
        facts.emplace_back("external");
    if (!table.partitionColumns.empty())
        facts.push_back("partitioned by " + joined(columnNames(table.partitionColumns), ", "));
    return joined(facts, " · ");
}

} // namespace

TablePart TablePart::ofFile(const TableSnapshot& table, const DataFile& file)
{
    return {table.partitions[file.partition].path, file.bucket, file.path};
}

bool TablePart::contains(const TableSnapshot& table, const DataFile& candidate) const
{
    if (!file.empty())
        return candidate.path == file;
    if (bucket && candidate.bucket != bucket)
        return false;
    const std::string& path = table.partitions[candidate.partition].path;
    return folder.empty() || path == folder ||
           (path.starts_with(folder) && path[folder.size()] == '/');
}

std::string withoutUuid(std::string path)
{
    constexpr size_t uuidLength = 37; // With the dash before it.
    const size_t name = path.rfind('/') + 1;
    const size_t start = name + std::string_view("part-00000").size();
    const size_t end = path.find_first_of("_.", start);
    if (path.substr(name).starts_with("part-") && end != std::string::npos && path[start] == '-' &&
        end - start > std::string_view("-c000").size())
        path.replace(start, std::min(end - start, uuidLength), "…");
    return path;
}

std::string describe(const TableSnapshot& table, const TablePart& part)
{
    const bool inBucket = part.bucket && table.definition->isBucketed();
    if (!part.file.empty())
        return withoutUuid(part.file) +
               (inBucket ? fmt::format(" (bucket {})", *part.bucket + 1) : "");
    if (!part.bucket)
        return part.folder.empty() ? "the whole table" : part.folder;
    // Spark's names are long, and only their end tells the bucket.
    const std::string name = table.definition->hash == HashScheme::Spark
                                 ? fmt::format("…_{:05}", *part.bucket)
                                 : dataFileName(*table.definition, *part.bucket, 0);
    return fmt::format("bucket {} ({}){}{}", *part.bucket + 1, name,
                       part.folder.empty() ? "" : " of ", part.folder);
}

std::string_view formatTitle(FileFormat format)
{
    switch (format) {
    case FileFormat::Parquet:
        return "Parquet";
    case FileFormat::Orc:
        return "ORC";
    case FileFormat::Text:
        return "Text";
    case FileFormat::OpenCsv:
    case FileFormat::Csv:
        break;
    }
    return "CSV";
}

std::string describeLayout(const TableSnapshot& table)
{
    TableDefinition shown = *table.definition;
    shown.external = shown.external && table.origin == TableSnapshot::Origin::Warehouse;
    const bool isUnknown = table.origin == TableSnapshot::Origin::Files && !shown.isBucketed();
    std::string text = isUnknown ? describeFiles(shown) : describeLayout(shown);
    if (table.delta)
        text += fmt::format(" · version {}", table.generation);
    if (!table.part.empty())
        text = fmt::format("Only {} · {}", table.part, text);
    return table.origin == TableSnapshot::Origin::Ddl ? text + " · from your DDL" : text;
}

std::string describeLayout(const TableDefinition& table)
{
    std::vector<std::string> facts = {describeFiles(table)};
    if (table.delta)
        return facts.front();
    if (!table.isBucketed()) {
        facts.emplace_back("not bucketed");
        return joined(facts, " · ");
    }
    facts.push_back(fmt::format("clustered by {} into {}", joined(table.bucketColumns, ", "),
                                counted(table.bucketCount, "bucket")));
    std::vector<std::string> sorted(table.sortColumns.size());
    std::ranges::transform(table.sortColumns, sorted.begin(), &SortColumn::name);
    if (!sorted.empty())
        facts.push_back("sorted by " + joined(sorted, ", "));
    facts.push_back(fmt::format("hash {}", schemeName(table.hash)));
    return joined(facts, " · ");
}

std::string partitionLabel(const Partition& partition)
{
    std::vector<std::string> values;
    values.reserve(partition.values.size());
    for (const auto& value : partition.values)
        values.push_back(value == "" || value == "NULL" ? "'" + *value + "'"
                                                        : value.value_or("NULL"));
    return joined(values, " / ");
}

bool comesBefore(const TableSnapshot& table, int partition, int other)
{
    const Schema& columns = table.definition->partitionColumns;
    for (size_t level = 0; level < columns.size(); ++level) {
        const auto& left = table.partitions[partition].values[level];
        const auto& right = table.partitions[other].values[level];
        if (left == right)
            continue;
        const auto numberOf = [&](const std::optional<std::string>& value) {
            const auto number =
                value && columns[level].type.isNumber() ? toNumber<double>(*value) : std::nullopt;
            return number && std::isnan(*number) ? std::nullopt : number;
        };
        return std::pair(numberOf(left), left) < std::pair(numberOf(right), right);
    }
    return false;
}

std::vector<int> partitionsInOrder(const TableSnapshot& table)
{
    std::vector<int> order(table.partitions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::bind_front(comesBefore, std::cref(table)));
    return order;
}

sql::Query rowsQuery(const TableSnapshot& table, const TablePart& part,
                     std::optional<int64_t> limit)
{
    sql::Select select = selectFrom(table, part);
    select.items.push_back({Expr::star()});
    return {.body = std::move(select), .limit = limit};
}

} // namespace bucketscope

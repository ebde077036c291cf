#include "core/analysis/design/Design.h"

#include "core/base/s3/Remote.h"
#include "core/formats/FileReader.h"
#include "core/hash/BucketHash.h"
#include "core/query/TableQuery.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <array>

namespace bucketscope {
namespace {

using sql::Expr;
using Unit = PartitionLevel::Unit;

std::string_view unitName(Unit unit)
{
    constexpr std::array names = {"", "year", "month", "day"};
    return names[static_cast<size_t>(unit)];
}

/// A month is text, "2025-01", so that the months of two years stay apart and in order.
Type typeOf(const PartitionLevel& level, const Type& source)
{
    if (level.unit == Unit::Value)
        return source;
    if (source.isText() || level.unit == Unit::Month)
        return {TypeKind::String};
    return {level.unit == Unit::Year ? TypeKind::Int : TypeKind::Date};
}

Expr valueOf(const PartitionLevel& level, const Type& source)
{
    Expr value = Expr::name(level.column);
    if (!source.isText() && level.unit == Unit::Year)
        return Expr::call("year", {value});
    if (!source.isText() && level.unit == Unit::Day)
        return Expr::cast(value, {TypeKind::Date});
    constexpr std::array lengths = {0, 4, 7, 10};
    return Expr::call("substr", {Expr::cast(value, {TypeKind::String}), Expr::integer(1),
                                 Expr::integer(lengths[static_cast<size_t>(level.unit)])});
}

/// Folders such as dt=2025-01-31 are dates, though no file says so.
bool foldersAreDates(const TableSnapshot& table, const Column& column)
{
    const auto index = findColumn(table.definition->partitionColumns, column.name);
    return index && column.type.isText() && !table.partitions.empty() &&
           std::ranges::all_of(table.partitions, [&](const Partition& partition) {
               const auto& value = partition.values[*index];
               return !value || (value->size() >= 10 && (*value)[4] == '-' && (*value)[7] == '-');
           });
}

Status addPartitionColumn(TableDefinition& table, const Schema& source, const PartitionLevel& level)
{
    const auto index = findColumn(source, level.column);
    if (!index)
        return fail("There is no column {} to partition by.{}", level.column,
                    didYouMean(level.column, columnNames(source)));
    const Column& column = source[*index];
    if (level.unit == Unit::Value) {
        std::erase(table.columns, column);
        table.partitionColumns.push_back(column);
        return Status::OK();
    }
    if (!column.type.isTemporal() && !column.type.isText())
        return fail("{} is of type {}, so it has no {}", column.name, column.type.name(),
                    unitName(level.unit));
    if (findColumn(source, level.name()))
        return fail("The {} would become a column {}, and the table has one. Partition by that.",
                    level.text(), level.name());
    table.partitionColumns.push_back({level.name(), typeOf(level, column.type)});
    return Status::OK();
}

} // namespace

std::string PartitionLevel::name() const
{
    return unit == Unit::Value ? column : fmt::format("{}_{}", column, unitName(unit));
}

std::string PartitionLevel::text() const
{
    return unit == Unit::Value ? column : fmt::format("{} of {}", unitName(unit), column);
}

Design Design::of(const TableDefinition& table)
{
    Design design{.key = table.bucketColumns,
                  .hash = table.hash,
                  .sortColumns = table.sortColumns,
                  .format = table.format};
    for (const Column& column : table.partitionColumns)
        design.partitions.push_back({column.name});
    if (table.isBucketed())
        design.buckets = table.bucketCount;
    return design;
}

std::vector<std::string> Design::partitionNames() const
{
    std::vector<std::string> names(partitions.size());
    std::ranges::transform(partitions, names.begin(), &PartitionLevel::name);
    return names;
}

bool Design::sharesScanWith(const Design& other) const
{
    return partitions == other.partitions && key == other.key &&
           (key.empty() || hash == other.hash);
}

std::vector<PartitionLevel> partitionChoices(const TableSnapshot& table)
{
    std::vector<PartitionLevel> levels;
    for (const Column& column : table.definition->allColumns()) {
        if (column.type.isNested() || column.type.is(TypeKind::Binary))
            continue;
        levels.push_back({column.name});
        if (column.type.isTemporal() || foldersAreDates(table, column)) {
            for (const Unit unit : {Unit::Year, Unit::Month, Unit::Day})
                levels.push_back({column.name, unit});
        }
    }
    return levels;
}

Result<TableDefinition> definitionOf(const TableDefinition& source, const Design& design)
{
    const Schema all = source.declaredColumns();
    TableDefinition table{
        .columns = all, .hash = design.hash, .format = design.format, .comment = source.comment};
    if (design.format == source.format && !source.delta) {
        table.serdeProperties = source.serdeProperties;
        table.tableProperties = source.tableProperties;
        std::erase_if(table.tableProperties,
                      [](const auto& entry) { return entry.first.starts_with("transactional"); });
    }
    for (const PartitionLevel& level : design.partitions)
        ARROW_RETURN_NOT_OK(addPartitionColumn(table, all, level));
    if (!design.key.empty()) {
        table.bucketColumns = design.key;
        table.bucketCount = design.buckets;
        table.sortColumns = design.sortColumns;
    }
    ARROW_RETURN_NOT_OK(table.validate());
    for (const Type& type : table.bucketTypes())
        ARROW_RETURN_NOT_OK(checkHashable(table.hash, type));
    if (table.format == FileFormat::Csv && table.isBucketed() && table.hash != HashScheme::Spark)
        return fail("A CSV table takes only Spark's hash. Choose that, or another format.");
    ARROW_RETURN_NOT_OK(checkFormatSettings(table));
    return table;
}

sql::Query designQuery(const TableSnapshot& source, const Design& design,
                       const std::vector<std::string>& columns)
{
    const Schema all = source.definition->allColumns();
    sql::Select select{.from = sql::Source{source.name}};
    for (const std::string& name : columns) {
        const auto level = std::ranges::find(design.partitions, name, &PartitionLevel::name);
        if (level == design.partitions.end() || level->unit == Unit::Value)
            select.items.push_back({Expr::name(name)});
        else
            select.items.push_back(
                {valueOf(*level, all[*findColumn(all, level->column)].type), {name}});
    }
    // A query that needs no column still counts the rows.
    if (columns.empty())
        select.items.push_back({Expr::integer(0)});
    return {.body = std::move(select)};
}

Result<Pieces> readDesigned(const StoragePtr& storage, const OpenTable& source,
                            const Design& design, const std::vector<std::string>& columns,
                            const Job& job)
{
    ARROW_RETURN_NOT_OK(
        remote::expectDownload(*storage, source.snapshot->folder, source.snapshot->bytes()));
    return queryTable(storage, source, designQuery(*source.snapshot, design, columns), job);
}

Schema columnsNamed(const Schema& schema, const std::vector<std::string>& names)
{
    Schema columns;
    columns.reserve(names.size());
    for (const std::string& name : names)
        columns.push_back(schema[*findColumn(schema, name)]);
    return columns;
}

Batch columnsNamed(const Batch& rows, const Schema& schema, const std::vector<std::string>& names)
{
    std::vector<ArrayPtr> columns;
    columns.reserve(names.size());
    for (const std::string& name : names)
        columns.push_back(rows->column(*findColumn(schema, name)));
    return makeBatch(std::move(columns), rows->num_rows());
}

void addNames(std::vector<std::string>& names, const std::vector<std::string>& more)
{
    for (const std::string& name : more) {
        if (std::ranges::count(names, name) == 0)
            names.push_back(name);
    }
}

} // namespace bucketscope

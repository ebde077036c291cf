#include "core/table/TableDefinition.h"

#include "core/base/Text.h"
#include "core/table/KeyColumns.h"

#include <algorithm>
#include <array>
#include <set>

namespace bucketscope {
namespace {

constexpr std::array<std::string_view, 3> schemeNames = {"hive1", "hive2", "spark"};
constexpr std::array<std::string_view, 5> formatNames = {"text", "opencsv", "csv", "parquet",
                                                         "orc"};

Status checkColumns(const TableDefinition& table)
{
    if (table.columns.empty())
        return fail("A table needs at least one column that is not a partition column");
    if (std::ssize(table.columns) > TableDefinition::maxColumns)
        return fail("A table may have at most {}", counted(TableDefinition::maxColumns, "column"));
    std::set<std::string> seen;
    for (const Column& column : table.allColumns()) {
        if (column.name.empty())
            return fail("A column needs a name");
        if (column.type.is(TypeKind::Void))
            return fail("Column {} has no type. Give it one with CAST(NULL AS ...).", column.name);
        if (seen.insert(column.name).second)
            continue;
        if (findColumn(table.partitionColumns, column.name)) {
            return fail("Column {} is named twice. A partition column is declared only in "
                        "PARTITIONED BY.",
                        column.name);
        }
        return fail("Column {} is named twice", column.name);
    }
    for (const Column& column : table.partitionColumns) {
        if (column.type.isNested() || column.type.is(TypeKind::Binary))
            return fail("Partition column {} cannot be of type {}", column.name,
                        column.type.name());
        if (column.name.starts_with('_') || column.name.starts_with('.')) {
            return fail("Partition column {} needs another name: Hive and Spark pass over folders "
                        "that start with _ or .",
                        column.name);
        }
    }
    return Status::OK();
}

} // namespace

std::string_view schemeName(HashScheme scheme)
{
    return schemeNames[static_cast<size_t>(scheme)];
}

Result<HashScheme> schemeNamed(std::string_view name)
{
    const auto* found = std::ranges::find(schemeNames, lowerCase(name));
    if (found == schemeNames.end())
        return fail("There is no hash named '{}'. Use hive1, hive2 or spark.", name);
    return static_cast<HashScheme>(found - schemeNames.begin());
}

std::string_view formatName(FileFormat format)
{
    return formatNames[static_cast<size_t>(format)];
}

std::optional<FileFormat> formatNamed(std::string_view name)
{
    const auto* found = std::ranges::find(formatNames, lowerCase(name));
    if (found == formatNames.end())
        return std::nullopt;
    return static_cast<FileFormat>(found - formatNames.begin());
}

std::string TableName::text() const
{
    return database.empty() ? table : database + "." + table;
}

Status checkObjectName(std::string_view what, std::string_view name)
{
    constexpr size_t longestName = 128;
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_";
    if (name.empty() || name.size() > longestName || name.starts_with('_') ||
        name.find_first_not_of(allowed) != std::string_view::npos) {
        return fail("'{}' cannot be a {} name. Use up to {} letters, digits and underscores, with "
                    "no underscore first.",
                    name, what, longestName);
    }
    return Status::OK();
}

Schema TableDefinition::allColumns() const
{
    Schema all = columns;
    all.insert(all.end(), partitionColumns.begin(), partitionColumns.end());
    return all;
}

Schema TableDefinition::declaredColumns() const
{
    Schema all = allColumns();
    std::ranges::stable_sort(all, {}, [this](const Column& column) {
        return std::ranges::find(columnOrder, column.name);
    });
    return all;
}

void TableDefinition::keepColumnOrder(std::vector<std::string> names)
{
    columnOrder = std::move(names);
    columnOrder = columnNames(declaredColumns());
    if (columnOrder == columnNames(allColumns()))
        columnOrder.clear();
}

std::vector<int> TableDefinition::bucketIndices() const
{
    std::vector<int> indices;
    indices.reserve(bucketColumns.size());
    for (const std::string& name : bucketColumns)
        indices.push_back(*findColumn(columns, name));
    return indices;
}

std::vector<Type> TableDefinition::bucketTypes() const
{
    std::vector<Type> types;
    for (const int index : bucketIndices())
        types.push_back(columns[index].type);
    return types;
}

std::optional<std::string> TableDefinition::property(const std::string& key) const
{
    for (const Properties* properties : {&tableProperties, &serdeProperties}) {
        if (const auto found = properties->find(key); found != properties->end())
            return found->second;
    }
    return std::nullopt;
}

Status TableDefinition::validate() const
{
    ARROW_RETURN_NOT_OK(checkColumns(*this));
    if (delta && !bucketColumns.empty())
        return fail("A Delta table cannot be bucketed. Leave out CLUSTERED BY, and run OPTIMIZE "
                    "... ZORDER BY after writing.");
    if (bucketColumns.empty() && (bucketCount != 0 || !sortColumns.empty()))
        return fail("A bucket count or a sort order needs a bucket key (CLUSTERED BY)");
    if (!bucketColumns.empty() && (bucketCount < 1 || bucketCount > maxBuckets))
        return fail("The number of buckets must be from 1 to {}", formatCount(maxBuckets));
    ARROW_RETURN_NOT_OK(checkKeyColumns(*this, "CLUSTERED BY", bucketColumns));
    std::vector<std::string> sortNames(sortColumns.size());
    std::ranges::transform(sortColumns, sortNames.begin(), &SortColumn::name);
    return checkKeyColumns(*this, "SORTED BY", sortNames);
}

} // namespace bucketscope

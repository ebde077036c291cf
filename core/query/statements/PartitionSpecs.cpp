#include "core/query/statements/PartitionSpecs.h"

#include "core/formats/ValueText.h"
#include "core/query/bind/ExpressionBinder.h"
#include "core/query/expression/Cast.h"
#include "core/query/functions/FunctionTable.h"
#include "core/query/plan/ScanPlanner.h"
#include "core/sql/Printer.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/scalar.h>

namespace bucketscope {
namespace {

Result<int> columnOf(const TableDefinition& table, const sql::PartitionItem& item)
{
    if (const auto index = findColumn(table.partitionColumns, item.column))
        return *index;
    if (table.partitionColumns.empty())
        return sql::failAt(item.span, "The table has no partitions");
    return sql::failAt(item.span, "{} is not a partition column.{}", item.column,
                       didYouMean(item.column, columnNames(table.partitionColumns)));
}

/// In the column's type, and NULL for the default partition.
Result<ExpressionPtr> valueOf(const sql::PartitionItem& item, const Type& type)
{
    sql::Expr written = *item.value;
    if (written.kind == sql::Expr::Kind::Literal) {
        if (written.text.empty() || written.text == defaultPartitionName)
            written.type = {};
        // As in Hive, month=01 is '1'. A fraction keeps its digits.
        else if (written.type.isNumber() && !written.type.isInteger() && type.isText())
            written.type = {TypeKind::String};
    }
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr constant, bindConstant(written));
    ARROW_ASSIGN_OR_RAISE(ExpressionPtr value, sql::at(item.span, makeCast(constant, type)));
    if (constant->value->is_valid && !value->value->is_valid) {
        return sql::failAt(item.span, "{} is not a value of {}, whose type is {}",
                           sql::print(written), item.column, type.name());
    }
    return value;
}

Result<std::optional<std::string>> textOf(const Expression& constant)
{
    Tally uncounted;
    ARROW_ASSIGN_OR_RAISE(ArrayPtr value, evaluate(constant, makeBatch({}, 1), uncounted));
    ARROW_ASSIGN_OR_RAISE(value, formatValues(value, constant.type));
    return std::optional<std::string>(static_cast<const arrow::StringArray&>(*value)[0]);
}

} // namespace

Result<PartitionValues> staticValues(const TableDefinition& table, const sql::PartitionSpec& spec)
{
    const Schema& columns = table.partitionColumns;
    std::vector<const sql::PartitionItem*> items(columns.size());
    for (const sql::PartitionItem& item : spec) {
        ARROW_ASSIGN_OR_RAISE(const int index, columnOf(table, item));
        if (std::exchange(items[index], &item))
            return sql::failAt(item.span, "PARTITION names {} twice", item.column);
        if (item.comparison != "=")
            return sql::failAt(item.span, "PARTITION takes only = here");
    }
    PartitionValues values;
    for (size_t i = 0; i < columns.size() && !spec.empty(); ++i) {
        if (!items[i])
            return sql::failAt(spec[0].span, "PARTITION must also name {}", columns[i].name);
        if (!items[i]->value)
            continue;
        if (values.size() < i) {
            return sql::failAt(items[i]->span,
                               "{} has a value, so {} above it needs one too: a dynamic partition "
                               "cannot hold a static one",
                               columns[i].name, columns[values.size()].name);
        }
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr value, valueOf(*items[i], columns[i].type));
        ARROW_ASSIGN_OR_RAISE(values.emplace_back(), textOf(*value));
    }
    return values;
}

Result<std::string> namedPartition(const TableDefinition& table, const sql::PartitionSpec& spec)
{
    ARROW_ASSIGN_OR_RAISE(const PartitionValues values, staticValues(table, spec));
    if (values.size() < table.partitionColumns.size())
        return fail("PARTITION needs a value for {}", table.partitionColumns[values.size()].name);
    return partitionPath(table.partitionColumns, values);
}

Result<std::vector<Partition>> matchingPartitions(const TableSnapshot& table,
                                                  const sql::PartitionSpec& spec)
{
    ARROW_ASSIGN_OR_RAISE(const Batch values, partitionValues(table));
    std::vector<bool> matches(table.partitions.size(), true);
    for (const sql::PartitionItem& item : spec) {
        ARROW_ASSIGN_OR_RAISE(const int index, columnOf(*table.definition, item));
        if (!item.value)
            continue;
        const Type& type = table.definition->partitionColumns[index].type;
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr value, valueOf(item, type));
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr test,
                              makeCall(item.comparison == "=" ? "<=>" : item.comparison,
                                       {makeColumn(index, type), value}));
        Tally uncounted;
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr passes, evaluate(*test, values, uncounted));
        for (int64_t i = 0; i < passes->length(); ++i) {
            // A folder whose name does not fit the type reads as NULL, but is not the default.
            const bool misfit = !value->value->is_valid && table.partitions[i].values[index];
            if (misfit || static_cast<const arrow::BooleanArray&>(*passes)[i] != true)
                matches[i] = false;
        }
    }
    std::vector<Partition> partitions;
    for (size_t i = 0; i < matches.size(); ++i) {
        if (matches[i])
            partitions.push_back(table.partitions[i]);
    }
    return partitions;
}

Result<std::vector<Partition>> existingPartitions(const TableSnapshot& table,
                                                  const sql::PartitionSpec& spec)
{
    ARROW_ASSIGN_OR_RAISE(std::vector<Partition> partitions, matchingPartitions(table, spec));
    if (partitions.empty() && !spec.empty())
        return sql::failAt(spec[0].span, "{} has no such partition", table.name.text());
    return partitions;
}

Result<std::set<std::string>> partitionsToDrop(const TableSnapshot& table,
                                               const sql::DropPartitions& drop)
{
    std::set<std::string> paths;
    for (const sql::PartitionSpec& spec : drop.partitions) {
        for (const sql::PartitionItem& item : spec) {
            if (!item.value)
                return sql::failAt(item.span, "DROP PARTITION needs a value for {}", item.column);
        }
        ARROW_ASSIGN_OR_RAISE(const auto partitions, matchingPartitions(table, spec));
        for (const Partition& partition : partitions)
            paths.insert(partition.path);
    }
    return paths;
}

} // namespace bucketscope

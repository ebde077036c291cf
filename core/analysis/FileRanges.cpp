#include "core/analysis/FileRanges.h"

#include "core/base/Text.h"
#include "core/delta/DeltaLog.h"
#include "core/delta/StatisticsReader.h"
#include "core/query/plan/ScanPlanner.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace bucketscope {
namespace {

using Range = FileRanges::Range;

Result<std::vector<Range>> rangesOf(const TableSnapshot& table, int column)
{
    std::vector<Range> ranges;
    ranges.reserve(table.files.size());
    const Schema& stored = table.delta->schema.stored->columns;
    if (column < std::ssize(stored)) {
        for (const DataFile& file : table.files) {
            const auto logged =
                readLoggedStatistics(table.delta->files.at(file.path), {stored[column]});
            const auto& [min, max, nulls] = logged.columns.front();
            ranges.push_back(
                {RangeAxis::valueOf(min), RangeAxis::valueOf(max), nulls && nulls == logged.rows});
        }
        return ranges;
    }
    ARROW_ASSIGN_OR_RAISE(const Batch partitions, partitionValues(table));
    const ArrayPtr values = partitions->column(column - static_cast<int>(stored.size()));
    for (const DataFile& file : table.files) {
        ARROW_ASSIGN_OR_RAISE(const ScalarPtr scalar, values->GetScalar(file.partition));
        const auto value = RangeAxis::valueOf(scalar);
        ranges.push_back({value, value, values->IsNull(file.partition)});
    }
    return ranges;
}

bool meet(const Range& file, const Range& wanted)
{
    if (!wanted.min)
        return true;
    return !file.isAllNull && (!file.min || file.min <= wanted.max) &&
           (!file.max || file.max >= wanted.min);
}

std::vector<std::string> zOrderOf(const DeltaVersion& version)
{
    const auto found = version.operation.parameters.find("zOrderBy");
    std::vector<std::string> names;
    if (found == version.operation.parameters.end())
        return names;
    for (const auto& name : nlohmann::json::parse(found->second, nullptr, false)) {
        if (name.is_string())
            names.push_back(lowerCase(name.get<std::string>()));
    }
    return names;
}

} // namespace

Result<FileRanges> FileRanges::of(SnapshotPtr table, const std::array<std::string, 2>& columns)
{
    FileRanges result{.table = std::move(table)};
    result.files.resize(result.table->files.size());
    const Schema all = result.table->definition->allColumns();
    for (size_t axis = 0; axis < columns.size(); ++axis) {
        const auto column = findColumn(all, columns[axis]);
        if (!column || !RangeAxis::takes(all[*column].type))
            return fail("Version {} has no column {} to draw", result.table->generation,
                        columns[axis]);
        ARROW_ASSIGN_OR_RAISE(const std::vector<Range> ranges, rangesOf(*result.table, *column));
        std::vector<RangeAxis::Value> ends;
        for (size_t file = 0; file < ranges.size(); ++file) {
            result.files[file][axis] = ranges[file];
            for (const auto* end : {&ranges[file].min, &ranges[file].max}) {
                if (*end)
                    ends.push_back(**end);
            }
        }
        result.axes[axis] = RangeAxis(all[*column], ends);
    }
    return result;
}

std::vector<bool> FileRanges::touchedBy(const Rectangle& box) const
{
    std::vector<bool> touched(files.size());
    for (size_t i = 0; i < files.size(); ++i)
        touched[i] = meet(files[i][0], box[0]) && meet(files[i][1], box[1]);
    return touched;
}

sql::Query FileRanges::queryOf(const Rectangle& box) const
{
    using sql::Expr;
    std::vector<Expr> conditions;
    for (size_t i = 0; i < axes.size(); ++i) {
        if (!box[i].min)
            continue;
        const Expr column = Expr::name(axes[i].column().name);
        const Expr low = axes[i].literalOf(*box[i].min);
        conditions.push_back(
            box[i].min == box[i].max
                ? Expr::call("=", {column, low})
                : Expr::call("between", {column, low, axes[i].literalOf(*box[i].max)}));
    }
    sql::Select select{.items = {{Expr::star()}},
                       .from = sql::Source{.table = table->name, .asOf = table->generation}};
    if (!conditions.empty())
        select.where = conditions.size() == 1 ? conditions.front() : Expr::call("and", conditions);
    return {.body = std::move(select)};
}

std::string FileRanges::describe(const Rectangle& rectangle, size_t axis) const
{
    const Range& range = rectangle[axis];
    const std::string& name = axes[axis].column().name;
    if (range.isAllNull)
        return name + " is always NULL";
    if (!range.min && !range.max)
        return name + " has no statistics";
    const auto text = [&](const auto& end) {
        return end ? fmt::format("{:.60}", axes[axis].textOf(*end)) : "unknown";
    };
    return fmt::format("{} from {} to {}", name, text(range.min), text(range.max));
}

std::vector<std::string> drawableColumns(const TableDefinition& table)
{
    Schema columns = table.allColumns();
    std::erase_if(columns, [](const Column& column) { return !RangeAxis::takes(column.type); });
    return columnNames(columns);
}

std::vector<std::string> lastZOrder(const std::vector<DeltaVersion>& history)
{
    for (const DeltaVersion& version : history) {
        if (auto names = zOrderOf(version); !names.empty())
            return names;
    }
    return {};
}

std::string describe(const DeltaVersion& version)
{
    const DeltaOperation& operation = version.operation;
    if (const auto names = zOrderOf(version); !names.empty())
        return operation.name + " ZORDER BY " + joined(names, ", ");
    const auto mode = operation.parameters.find("mode");
    return mode == operation.parameters.end()
               ? operation.name
               : fmt::format("{} ({})", operation.name, mode->second);
}

} // namespace bucketscope

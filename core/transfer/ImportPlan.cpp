#include "core/transfer/ImportPlan.h"

#include "core/base/Text.h"
#include "core/sql/Keywords.h"
#include "core/transfer/ColumnNames.h"

#include <arrow/array/util.h>

#include <algorithm>

namespace bucketscope::transfer {
namespace {

using Names = std::vector<std::string>;

/// The position of the column that the user means, by its name or by its heading.
std::optional<size_t> findMeant(const Names& names, const std::string& typed)
{
    for (const std::string& spelling : {lowerCase(trimmed(typed)), columnNameFrom(typed)}) {
        if (const auto found = std::ranges::find(names, spelling); found != names.end())
            return found - names.begin();
    }
    return std::nullopt;
}

Status noSuchColumn(std::string_view owner, const Names& names, const std::string& typed)
{
    constexpr size_t mostListed = 20;
    const Names listed(names.begin(), names.begin() + std::min(names.size(), mostListed));
    return fail("The {} has no column named {}.{} Its columns are {}{}.", owner, typed,
                didYouMean(typed, names), joined(listed, ", "),
                names.size() > mostListed ? " and more" : "");
}

Result<Names> resolve(const Names& names, const Names& typed)
{
    Names resolved;
    for (const std::string& name : typed) {
        const auto index = findMeant(names, name);
        if (!index)
            return noSuchColumn("file", names, name);
        resolved.push_back(names[*index]);
    }
    return resolved;
}

} // namespace

Result<Batch>
ImportPlan::arrange(int64_t rows,
                    const std::function<Result<ArrayPtr>(size_t, const std::string&)>& read) const
{
    std::vector<ArrayPtr> columns;
    for (const Column& column : table.allColumns()) {
        const auto source = sources[columns.size()];
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                              source ? read(*source, column.name)
                                     : arrow::MakeArrayOfNull(column.type.toArrow(), rows));
    }
    return makeBatch(std::move(columns), rows);
}

Result<ImportPlan> planNewTable(const ImportRequest& request, const Names& headings)
{
    const Names names = columnNamesFrom(headings);
    ImportPlan plan{
        {.bucketCount = request.buckets, .hash = request.hash, .format = request.format}};
    TableDefinition& table = plan.table;
    ARROW_ASSIGN_OR_RAISE(const Names partitions, resolve(names, request.partitionBy));
    ARROW_ASSIGN_OR_RAISE(const Names sorts, resolve(names, request.sortBy));
    ARROW_ASSIGN_OR_RAISE(table.bucketColumns, resolve(names, request.clusterBy));
    for (const std::string& name : sorts)
        table.sortColumns.push_back({name});
    for (size_t i = 0; i < names.size(); ++i) {
        if (sql::isStructural(upperCase(names[i])))
            plan.notes.push_back(
                {fmt::format("Column {0} has a keyword's name, so write it as `{0}`.", names[i])});
        if (std::ranges::count(partitions, names[i]) == 0) {
            table.columns.push_back({names[i]});
            plan.sources.emplace_back(i);
        }
    }
    for (const std::string& name : partitions) {
        table.partitionColumns.push_back({name});
        plan.sources.push_back(findMeant(names, name));
    }
    for (const auto& [name, type] : request.types) {
        const auto source = findMeant(names, name);
        if (!source)
            return noSuchColumn("file", names, name);
        plan.chosen[*source] = type;
    }
    return plan;
}

Result<ImportPlan> planAppend(const TableDefinition& table, const Headings& headings)
{
    const Schema columns = table.allColumns();
    const Names targets = columnNames(columns);
    const Names names = columnNamesFrom(headings.texts);
    if (!headings.areNames && names.size() != columns.size()) {
        return fail("The file has no header and {}, but the table has {}. Add a header that names "
                    "them.",
                    counted(std::ssize(names), "column"), columns.size());
    }
    ImportPlan plan{table, std::vector<std::optional<size_t>>(columns.size())};
    for (size_t i = 0; i < names.size(); ++i) {
        auto target = headings.areNames ? findMeant(targets, headings.texts[i]) : i;
        if (!target || plan.sources[*target])
            target = findMeant(targets, names[i]);
        if (!target)
            return noSuchColumn("table", targets, names[i]);
        if (plan.sources[*target])
            return fail("Two columns of the file are named {}", targets[*target]);
        plan.sources[*target] = i;
        plan.chosen[i] = columns[*target].type;
    }
    for (size_t i = 0; i < columns.size(); ++i) {
        if (!plan.sources[i])
            plan.notes.push_back(
                {fmt::format("The file lacks column {}, which is NULL in its rows.", targets[i])});
    }
    return plan;
}

} // namespace bucketscope::transfer

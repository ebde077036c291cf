// Two ways in which a scan decodes less than it gives, for the step above it.

#include "core/formats/text/LineCopy.h"
#include "core/query/execute/Executor.h"
#include "core/query/plan/Rewriting.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <numeric>

namespace bucketscope {
namespace {

int positionInTable(const ExpressionPtr& column, const ScanStep& scan)
{
    return static_cast<int>(*positionOf(column, scan.tableColumns));
}

/// Whether the values are the first data columns of the scan's table, as they stand.
bool areFirstColumns(const Expressions& values, const ScanStep& scan)
{
    return values.size() <= scan.plan.table->definition->columns.size() &&
           std::equal(values.begin(), values.end(), scan.tableColumns.begin(), sameExpression);
}

} // namespace

std::optional<Result<Pieces>> executeSieved(const Node& filter, const ExpressionPtr& condition,
                                            const QueryContext& context)
{
    const Node& input = filter.inputs[0];
    const auto* scan = input.as<ScanStep>();
    // A block sample counts rows before the condition, as rand() does.
    if (!scan || (scan->sample && !scan->inSample) || !condition->deterministic ||
        !context.settings.shortcuts || scan->keepsOrder)
        return std::nullopt;
    const ColumnIds used = columnsOf(Expressions{condition});
    const auto dataColumns = std::ssize(scan->plan.table->definition->columns);
    Expressions columns = input.columns;
    const auto others = std::ranges::stable_partition(
        columns, [&](const ExpressionPtr& column) { return used.contains(column->column); });
    const Expressions tested(columns.begin(), others.begin());
    const auto isInFiles = [&](const ExpressionPtr& column) {
        return positionInTable(column, *scan) < dataColumns;
    };
    if (tested.empty() || !std::ranges::all_of(tested, isInFiles) ||
        std::ranges::none_of(others, isInFiles))
        return std::nullopt;

    Sieve sieve;
    for (const ExpressionPtr& column : tested)
        sieve.tested.push_back(positionInTable(column, *scan));
    sieve.passes = [test = positioned(condition, tested),
                    tally = context.job.tally](const Batch& batch) {
        tally->rowsRead += batch->num_rows();
        return evaluate(*test, batch, *tally);
    };
    const ReadBlock read = [sieve](const FileReader& file, const Block& block,
                                   const std::vector<int>& rest, const Job& job) {
        return file.readWhere(block, sieve, rest, job);
    };
    return scanWith(read, {others.begin(), others.end()}, *scan, context).Map([&](Pieces pieces) {
        return computed(filter.columns, std::move(pieces), columns, context.job);
    });
}

Result<Pieces> executeForWrite(const Node& root, const TableDefinition& target,
                               const QueryContext& context)
{
    Expressions values = root.columns;
    const Node* node = &root;
    for (; node->as<ProjectStep>(); node = &node->inputs[0]) {
        for (ExpressionPtr& value : values)
            value = substituted(value, node->columns, node->as<ProjectStep>()->values);
    }
    const auto* scan = node->as<ScanStep>();
    if (!scan || !context.settings.shortcuts || !target.sortColumns.empty() ||
        !areFirstColumns(values, *scan) || !mayCopyLines(*scan->plan.table->definition, target))
        return execute(root, context);

    // The writer needs values only to find each line's file.
    std::vector<int> parsed(values.size() - target.columns.size());
    std::iota(parsed.begin(), parsed.end(), static_cast<int>(target.columns.size()));
    std::ranges::copy(target.bucketIndices(), std::back_inserter(parsed));
    std::ranges::sort(parsed);
    ARROW_ASSIGN_OR_RAISE(const LineFormat format, LineFormat::of(target));
    const ReadBlock read = [parsed, format,
                            count = values.size()](const FileReader& file, const Block& block,
                                                   const std::vector<int>&, const Job& job) {
        return mapped(file.readLines(block, parsed, format, job), [=](const Batch& batch) {
            job.tally->rowsRead += batch->num_rows();
            std::vector<ArrayPtr> columns(count,
                                          std::make_shared<arrow::NullArray>(batch->num_rows()));
            for (size_t i = 0; i < parsed.size(); ++i)
                columns[parsed[i]] = batch->columns()[i];
            columns.push_back(batch->columns().back());
            return makeBatch(std::move(columns), batch->num_rows());
        });
    };
    return scanWith(read, {}, *scan, context);
}

} // namespace bucketscope

#include "core/query/execute/Executor.h"

#include "core/base/Columns.h"
#include "core/base/KeyTable.h"
#include "core/base/Parallel.h"
#include "core/base/RowBins.h"
#include "core/base/Sorting.h"
#include "core/query/execute/Cutoff.h"
#include "core/query/plan/Rewriting.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

using RowWise = std::function<Result<Batch>(const Batch&, RowPosition)>;

Pieces mapRows(Pieces pieces, RowWise change)
{
    const auto shared = std::make_shared<const RowWise>(std::move(change));
    for (uint64_t i = 0; i < pieces.size(); ++i) {
        pieces[i] = mapped(std::move(pieces[i]), [shared,
                                                  next = RowPosition{i}](const Batch& b) mutable {
            return (*shared)(b, std::exchange(next, {next.piece, next.firstRow + b->num_rows()}));
        });
    }
    return pieces;
}

Expressions allPositioned(Expressions values, const Expressions& columns)
{
    for (ExpressionPtr& value : values)
        value = positioned(value, columns);
    return values;
}

Result<Batch> evaluateAll(const Expressions& values, const Batch& batch, Tally& tally,
                          RowPosition position)
{
    std::vector<ArrayPtr> columns;
    for (const ExpressionPtr& value : values) {
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), evaluate(*value, batch, tally, position));
    }
    return makeBatch(std::move(columns), batch->num_rows());
}

Result<Pieces> execute(const Node&, const ValuesStep& values, const QueryContext& context)
{
    std::vector<Batch> rows;
    const Batch one = makeBatch({}, 1);
    for (const Expressions& row : values.rows) {
        ARROW_ASSIGN_OR_RAISE(rows.emplace_back(), evaluateAll(row, one, *context.job.tally, {}));
    }
    ARROW_ASSIGN_OR_RAISE(const Batch all, concatenate(rows));
    return Pieces{streamOf(slicesOf(all, batchRows))};
}

Result<Pieces> execute(const Node& node, const FilterStep& filter, const QueryContext& context)
{
    const Node& input = node.inputs[0];
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr condition, connect("and", filter.conditions));
    if (auto sieved = executeSieved(node, condition, context))
        return std::move(*sieved);
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, bucketscope::execute(input, context));
    return mapRows(
        std::move(pieces),
        [test = positioned(condition, input.columns), tally = context.job.tally,
         kept = allPositioned(node.columns, input.columns)](const Batch& batch,
                                                            RowPosition position) -> Result<Batch> {
            ARROW_ASSIGN_OR_RAISE(const ArrayPtr mask, evaluate(*test, batch, *tally, position));
            ARROW_ASSIGN_OR_RAISE(const Batch rows, evaluateAll(kept, batch, *tally, position));
            return filterRows(rows, mask);
        });
}

Result<Pieces> execute(const Node& node, const ProjectStep& project, const QueryContext& context)
{
    return compute(project.values, node.inputs[0], context);
}

Result<Pieces> execute(const Node& node, const SortStep& sort, const QueryContext& context)
{
    Node input = node.inputs[0];
    const Job& job = context.job;
    SortOptions options{
        {}, job.memory->limit() / 2, context.settings.shortcuts ? sort.limit : INT64_MAX};
    for (const auto& [value, descending, nullsFirst] : sort.keys) {
        options.keys.push_back(
            {static_cast<int>(*positionOf(value, input.columns)), descending, nullsFirst});
    }
    if (options.limit <= batchRows)
        options.onCutoff = addCutoff(input, sort.keys[0]);
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, bucketscope::execute(input, context));
    return computed(node.columns,
                    {sortRows(inOrder(std::move(pieces), job), options, context.storage, job)},
                    input.columns, job);
}

Result<Pieces> execute(const Node& node, const LimitStep& limit, const QueryContext& context)
{
    const Node* source = &node.inputs[0];
    while (source->as<ProjectStep>())
        source = &source->inputs[0];
    // When the first rows of a table will do, threads would only read ahead in vain.
    Job job = context.job;
    if (source->as<ScanStep>() && limit.count <= batchRows && limit.offset <= batchRows)
        job.threads = 1;
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, compute(node.columns, node.inputs[0], context));
    return Pieces{limited(inOrder(std::move(pieces), job), limit.count, limit.offset)};
}

Result<Pieces> execute(const Node& node, const UnionStep&, const QueryContext& context)
{
    Pieces all;
    for (const Node& input : node.inputs) {
        ARROW_ASSIGN_OR_RAISE(Pieces pieces, bucketscope::execute(input, context));
        std::ranges::move(pieces, std::back_inserter(all));
    }
    return all;
}

} // namespace

Result<Pieces> execute(const Node& node, const QueryContext& context)
{
    return std::visit([&](const auto& step) { return execute(node, step, context); }, node.step);
}

Result<Pieces> compute(const Expressions& values, const Node& input, const QueryContext& context)
{
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, execute(input, context));
    return computed(values, std::move(pieces), input.columns, context.job);
}

Pieces computed(const Expressions& wanted, Pieces pieces, const Expressions& columns,
                const Job& job)
{
    if (wanted == columns)
        return pieces;
    return mapRows(std::move(pieces), [values = allPositioned(wanted, columns), tally = job.tally](
                                          const Batch& batch, RowPosition position) {
        return evaluateAll(values, batch, *tally, position);
    });
}

Result<Pieces> spreadByKey(Pieces input, const KeyOf& keyOf, const StoragePtr& storage,
                           const Job& job)
{
    constexpr int parts = 256;
    for (BatchStream& piece : input) {
        piece = mapped(std::move(piece), [&](const Batch& batch) -> Result<Batch> {
            ARROW_ASSIGN_OR_RAISE(const Batch keys, keyOf(batch));
            std::vector<int32_t> digits;
            for (const uint32_t hash : KeyTable::scatter(keys))
                digits.push_back(static_cast<int32_t>(uint64_t{hash} * parts >> 32));
            std::vector<int32_t> order = rowNumbers(batch->num_rows());
            orderByDigit(order, digits, parts);
            return labelRows(batch, std::move(order), {digits.begin(), digits.end()});
        });
    }
    RowBins bins(storage, job.memory->limit() / 32);
    ARROW_RETURN_NOT_OK(forEachBatch(inOrder(std::move(input), job), [&](const Batch& batch) {
        bins.add(batch);
        return bins.heldBytes() < job.memory->limit() / 4 ? Status::OK() : bins.spill(job);
    }));
    ARROW_RETURN_NOT_OK(bins.spill(job));
    Pieces pieces;
    for (int part = 0; part < parts; ++part) {
        const auto bin = bins.find(part);
        pieces.push_back(bin ? bins.take(*bin) : streamOf({}));
    }
    return pieces;
}

} // namespace bucketscope

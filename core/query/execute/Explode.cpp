#include "core/base/Columns.h"
#include "core/query/execute/Executor.h"

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

/// Makes the rows of one batch whose last column is the collection, a bounded number at a time.
struct Exploder {
    Batch batch;
    bool outer;
    bool numbered;
    int32_t row = 0;
    int32_t element = 0;

    Result<Batch> operator()()
    {
        const auto& lists = static_cast<const arrow::ListArray&>(*batch->columns().back());
        std::vector<int32_t> rows;
        std::vector<int32_t> positions;
        std::vector<int32_t> elements;
        while (row < lists.length() && std::ssize(rows) < batchRows) {
            const int32_t length = lists.IsNull(row) ? 0 : lists.value_length(row);
            if (length > 0 || outer) {
                rows.push_back(row);
                positions.push_back(length > 0 ? element : -1);
                elements.push_back(length > 0 ? lists.value_offset(row) + element : -1);
            }
            if (++element >= length) {
                element = 0;
                ++row;
            }
        }
        if (rows.empty())
            return Batch();

        const auto count = std::ssize(rows);
        ARROW_ASSIGN_OR_RAISE(Batch result, takeRows(columnsOf(batch, 0, batch->num_columns() - 1),
                                                     toArray(std::move(rows))));
        if (numbered) {
            ARROW_ASSIGN_OR_RAISE(const ArrayPtr numbers, toIndices(std::move(positions)));
            result = sideBySide(result, makeBatch({numbers}, count));
        }
        const ArrayPtr& values = lists.values();
        const bool isMap = lists.type_id() == arrow::Type::MAP;
        const Batch parts = makeBatch(
            isMap ? static_cast<const arrow::StructArray&>(*values).fields() : std::vector{values},
            values->length());
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr indices, toIndices(std::move(elements)));
        ARROW_ASSIGN_OR_RAISE(const Batch made, takeRows(parts, indices));
        return sideBySide(result, made);
    }
};

} // namespace

Result<Pieces> execute(const Node& node, const ExplodeStep& explode, const QueryContext& context)
{
    Expressions columns = node.columns;
    std::erase_if(columns,
                  [&](const ExpressionPtr& c) { return std::ranges::count(explode.made, c) > 0; });
    Expressions values = columns;
    values.push_back(explode.collection);
    columns.insert(columns.end(), explode.made.begin(), explode.made.end());
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, compute(values, node.inputs[0], context));
    for (BatchStream& piece : pieces) {
        piece = expanded(std::move(piece),
                         [outer = explode.outer, numbered = explode.numbered](const Batch& batch) {
                             return BatchStream(Exploder{batch, outer, numbered});
                         });
    }
    return computed(node.columns, std::move(pieces), columns, context.job);
}

} // namespace bucketscope

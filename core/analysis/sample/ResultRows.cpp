#include "core/analysis/sample/ResultRows.h"

#include "core/formats/ValueText.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

Status forEachRowOf(const Batch& batch, const Schema& schema, int textColumns,
                    const std::function<void(const Texts&, Numbers)>& use)
{
    std::vector<ArrayPtr> columns;
    for (int i = 0; i < batch->num_columns(); ++i) {
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                              i < textColumns
                                  ? formatValues(batch->column(i), schema[i].type)
                                  : arrow::compute::Cast(*batch->column(i), arrow::float64(),
                                                         arrow::compute::CastOptions::Unsafe()));
    }
    Texts texts(textColumns);
    std::vector<std::optional<double>> numbers(columns.size() - textColumns);
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
        for (int i = 0; i < textColumns; ++i)
            texts[i] = static_cast<const arrow::StringArray&>(*columns[i])[row];
        for (size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = static_cast<const arrow::DoubleArray&>(*columns[textColumns + i])[row];
        use(texts, numbers);
    }
    return Status::OK();
}

} // namespace

Status forEachRow(const ResultSet& rows, int textColumns, const Job& job,
                  const std::function<void(const Texts&, Numbers)>& use)
{
    return forEachBatch(chained(rows.pieces()), [&](const Batch& batch) {
        ARROW_RETURN_NOT_OK(job.check());
        return forEachRowOf(batch, rows.schema(), textColumns, use);
    });
}

Result<ResultSetPtr> rowsOf(Session& session, const sql::Query& query, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const StatementResult result, session.run(query, job));
    return result.rows;
}

Result<int64_t> countOf(Session& session, const sql::Query& query, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const ResultSetPtr rows, rowsOf(session, query, job));
    ARROW_ASSIGN_OR_RAISE(const Batch row, rows->rows(0, 1));
    return static_cast<const arrow::Int64Array&>(*row->column(0)).Value(0);
}

} // namespace bucketscope

#include "core/analysis/sample/ResultRows.h"

#include "core/analysis/TablePart.h"
#include "core/analysis/sample/SampleQueries.h"
#include "core/formats/ValueText.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>

#include <set>

namespace bucketscope {
namespace {

using sql::Expr;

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

std::vector<std::string> partitionValues(const TableSnapshot& table, int level)
{
    std::vector<std::string> values;
    std::set<std::string> seen;
    for (const int partition : partitionsInOrder(table)) {
        const auto& value = table.partitions[partition].values[level];
        if (value && seen.insert(*value).second)
            values.push_back(*value);
    }
    return values;
}

sql::Query commonValuesQuery(const TableName& table, const Expr& column)
{
    constexpr int64_t rowsRead = 50'000;
    constexpr int64_t valuesOffered = 40;
    const sql::Select start{.items = {{column}}, .from = sql::Source{.table = table}};
    sql::Select counts = selectFrom({.body = start, .limit = rowsRead}, "head");
    counts.items = {{column}};
    counts.where = Expr::call("isnotnull", {column});
    counts.groupBy = {column};
    sql::Select common = selectFrom({.body = counts,
                                     .orderBy = {{Expr::call("count", {}), true}, {column}},
                                     .limit = valuesOffered},
                                    "common");
    common.items = {{column}};
    return {.body = common, .orderBy = {{column}}};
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

Result<std::vector<std::string>> suggestValues(const Warehouse& warehouse,
                                               const TableSnapshot& table,
                                               const std::string& column, const Job& job)
{
    if (const auto level = findColumn(table.definition->partitionColumns, column))
        return partitionValues(table, *level);
    Session session(warehouse);
    ARROW_ASSIGN_OR_RAISE(const ResultSetPtr rows,
                          rowsOf(session, commonValuesQuery(table.name, Expr::name(column)), job));
    std::vector<std::string> values;
    ARROW_RETURN_NOT_OK(forEachRow(*rows, 1, job, [&](const Texts& texts, Numbers) {
        values.push_back(texts[0].value_or(""));
    }));
    return values;
}

} // namespace bucketscope

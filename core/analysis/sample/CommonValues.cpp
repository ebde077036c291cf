#include "core/analysis/sample/CommonValues.h"

#include "core/analysis/TablePart.h"
#include "core/analysis/sample/ResultRows.h"
#include "core/analysis/sample/SampleQueries.h"

#include <set>

namespace bucketscope {
namespace {

using sql::Expr;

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

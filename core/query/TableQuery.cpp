#include "core/query/TableQuery.h"

#include "core/query/bind/Binder.h"
#include "core/query/execute/Executor.h"
#include "core/query/plan/Planner.h"

namespace bucketscope {

Result<Pieces> queryTable(const StoragePtr& storage, const OpenTable& table,
                          const sql::Query& query, const Job& job)
{
    QueryContext context;
    context.openTable = [&](const TableName&) { return table; };
    context.storage = storage;
    context.job = job;
    ARROW_ASSIGN_OR_RAISE(Node root, Binder(context).bind(query));
    ARROW_RETURN_NOT_OK(planQuery(root, context, false));
    return execute(root, context);
}

} // namespace bucketscope

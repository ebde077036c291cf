#include "core/query/statements/StatementRunner.h"

namespace bucketscope {

Status StatementRunner::execute(const sql::Optimize& statement)
{
    ARROW_RETURN_NOT_OK(target(statement.table));
    return fail("OPTIMIZE is not supported.");
}

Status StatementRunner::execute(const sql::Vacuum& statement)
{
    ARROW_RETURN_NOT_OK(target(statement.table));
    return fail("VACUUM is not supported.");
}

Status StatementRunner::execute(const sql::Restore& statement)
{
    ARROW_RETURN_NOT_OK(target(statement.table));
    return fail("RESTORE is not supported.");
}

Status StatementRunner::execute(const sql::DescribeHistory& statement)
{
    ARROW_RETURN_NOT_OK(target(statement.table));
    return fail("DESCRIBE HISTORY is not supported.");
}

} // namespace bucketscope

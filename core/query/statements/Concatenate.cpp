#include "core/query/statements/StatementRunner.h"

namespace bucketscope {

Status StatementRunner::execute(const sql::Concatenate& concatenate)
{
    ARROW_RETURN_NOT_OK(target(concatenate.table));
    return sql::failAt(concatenate.table.span, "ALTER TABLE ... CONCATENATE is not supported.");
}

} // namespace bucketscope

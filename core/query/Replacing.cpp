#include "core/query/Replacing.h"

namespace bucketscope {

Pieces refusingLoss(Pieces rows, const Job& job)
{
    for (BatchStream& piece : rows) {
        piece = mapped(std::move(piece), [tally = job.tally](const Batch& batch) -> Result<Batch> {
            if (tally->nullified == 0)
                return batch;
            return fail("The files hold values that do not fit their column's type and read as "
                        "NULL, so replacing the files would lose them. Write a new table instead, "
                        "or accept the loss with INSERT OVERWRITE.");
        });
    }
    return rows;
}

} // namespace bucketscope

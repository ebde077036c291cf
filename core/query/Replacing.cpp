#include "core/query/Replacing.h"

#include "core/base/Parallel.h"
#include "core/formats/Unread.h"

namespace bucketscope {

Status checkReplaceable(const StoragePtr& storage, const TableSnapshot& table, const Job& job)
{
    job.progress->begin("Checking that nothing is lost", table.bytes());
    return parallelFor(table.files.size(), job, [&](size_t index) -> Status {
        const DataFile& file = table.files[index];
        ARROW_ASSIGN_OR_RAISE(
            const std::string unread,
            findUnread({storage, file.location, file.bytes, table.definition}, job));
        job.progress->advance(file.bytes);
        if (unread.empty())
            return Status::OK();
        return fail("In {}, {}, so replacing the file would lose data. Declare a missing column "
                    "with ALTER TABLE ... ADD COLUMNS, write a new table instead, or accept the "
                    "loss with INSERT OVERWRITE.",
                    file.path, unread);
    });
}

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

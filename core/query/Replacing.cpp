#include "core/query/Replacing.h"

#include "core/base/Parallel.h"
#include "core/formats/Unread.h"

#include <algorithm>
#include <atomic>

namespace bucketscope {

Result<std::string> firstUnread(const StoragePtr& storage, const TableSnapshot& table,
                                const Job& job)
{
    std::vector<std::string> unread(table.files.size());
    std::atomic<size_t> found = unread.size();
    job.progress->begin("Checking that nothing is lost", table.bytes());
    ARROW_RETURN_NOT_OK(parallelFor(unread.size(), job, [&](size_t index) -> Status {
        if (index > found)
            return Status::OK();
        const DataFile& file = table.files[index];
        ARROW_ASSIGN_OR_RAISE(
            unread[index], findUnread({storage, file.location, file.bytes, table.definition}, job));
        job.progress->advance(file.bytes);
        if (!unread[index].empty())
            found = index;
        return Status::OK();
    }));
    const auto first =
        std::ranges::find_if_not(unread, [](const std::string& text) { return text.empty(); });
    if (first == unread.end())
        return std::string();
    return fmt::format("In {}, {}", table.files[first - unread.begin()].path, *first);
}

Status checkReplaceable(const StoragePtr& storage, const TableSnapshot& table, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const std::string unread, firstUnread(storage, table, job));
    if (unread.empty())
        return Status::OK();
    return fail("{}, so replacing the file would lose data. Declare a missing column "
                "with ALTER TABLE ... ADD COLUMNS, write a new table instead, or accept the "
                "loss with INSERT OVERWRITE.",
                unread);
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

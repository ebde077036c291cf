#include "app/cli/TrashCommands.h"

#include "app/cli/Console.h"
#include "app/cli/Work.h"
#include "core/base/Text.h"
#include "core/warehouse/Undo.h"
#include "core/warehouse/delta/LatestLoss.h"

namespace bucketscope::cli {
namespace {

Status list(const std::vector<TrashEntry>& trash)
{
    int number = 0;
    for (const TrashEntry& entry : trash) {
        ARROW_RETURN_NOT_OK(writeOutput(fmt::format("{}\t{}\t{}\t{}\n", ++number, entry.timeText(),
                                                    formatBytes(entry.bytes), entry.text())));
    }
    tell(trash.empty() ? "The trash is empty." : TrashBound().text());
    return Status::OK();
}

Result<TrashEntry> chosen(const std::vector<TrashEntry>& trash, int number)
{
    if (number > std::ssize(trash))
        return fail("The trash holds {}, so there is no number {}",
                    counted(std::ssize(trash), "change"), number);
    const auto entry = number > 0 ? trash[number - 1] : lastChange(trash);
    if (!entry)
        return fail("There is nothing to undo. The trash command lists what can be restored.");
    return *entry;
}

/// If the last change is not the trash's newest, a bare undo would hit the wrong table.
Status checkTrashHasLastChange(const Warehouse& warehouse, const std::vector<TrashEntry>& trash,
                               const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const auto loss, latestDeltaLoss(warehouse, job));
    const auto entry = lastChange(trash);
    if (!loss || (entry && entry->time > loss->time))
        return Status::OK();
    return fail("The last change that took rows away is version {} of the Delta table {}, which "
                "keeps its own history. To go back before it, run: {}{}",
                loss->version, loss->table.text(), loss->remedy(),
                entry ? "\nTo undo an earlier change, give its number from the trash command."
                      : "");
}

} // namespace

Status run(const TrashCall& call, const Work& work)
{
    const Job& job = work.job();
    ARROW_ASSIGN_OR_RAISE(const Warehouse warehouse,
                          Warehouse::openOrBrowse(work.storage(), call.warehouse, job));
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    if (call.empties) {
        ARROW_ASSIGN_OR_RAISE(const int64_t bytes, emptyTrash(warehouse, job));
        tell(fmt::format("Emptied the trash, which held {}.", formatBytes(bytes)));
        return Status::OK();
    }
    ARROW_ASSIGN_OR_RAISE(const auto trash, listTrash(warehouse));
    if (!call.undoes)
        return list(trash);
    if (call.number <= 0)
        ARROW_RETURN_NOT_OK(checkTrashHasLastChange(warehouse, trash, job));
    ARROW_ASSIGN_OR_RAISE(const TrashEntry entry, chosen(trash, call.number));
    ARROW_ASSIGN_OR_RAISE(const Undone undone, undo(warehouse, entry, job));
    tell(undone.summary);
    return Status::OK();
}

} // namespace bucketscope::cli

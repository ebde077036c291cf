#include "app/cli/TrashCommands.h"

#include "app/cli/Console.h"
#include "core/base/Text.h"
#include "core/warehouse/Undo.h"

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

} // namespace

Status run(const TrashCall& call)
{
    const Job job = interruptibleJob();
    ARROW_ASSIGN_OR_RAISE(
        const Warehouse warehouse,
        Warehouse::openOrBrowse(std::make_shared<Storage>(), call.warehouse, job));
    ARROW_RETURN_NOT_OK(warehouse.checkWritable());
    if (call.empties) {
        ARROW_ASSIGN_OR_RAISE(const int64_t bytes, emptyTrash(warehouse, job));
        tell(fmt::format("Emptied the trash, which held {}.", formatBytes(bytes)));
        return Status::OK();
    }
    ARROW_ASSIGN_OR_RAISE(const auto trash, listTrash(warehouse));
    if (!call.undoes)
        return list(trash);
    ARROW_ASSIGN_OR_RAISE(const TrashEntry entry, chosen(trash, call.number));
    ARROW_ASSIGN_OR_RAISE(const Undone undone, undo(warehouse, entry, job));
    tell(undone.summary);
    return Status::OK();
}

} // namespace bucketscope::cli

#include "core/warehouse/Destination.h"

#include "core/base/Text.h"
#include "core/warehouse/Transaction.h"
#include "core/warehouse/delta/DeltaChange.h"
#include "core/warehouse/delta/DeltaWriting.h"

namespace bucketscope {
namespace {

template <typename Change>
Result<Destination> openAs(const Warehouse& warehouse, const TableName& name, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<Change> change, Change::edit(warehouse, name, job));
    return Destination{{change, &change->table()}, [change](const auto&... arguments) {
                           return writeAndCommit(*change, arguments...);
                       }};
}

} // namespace

Result<Destination> Destination::open(const Warehouse& warehouse, const TableName& name,
                                      const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const bool isDelta, isOurDeltaTable(warehouse, name));
    return isDelta ? openAs<DeltaChange>(warehouse, name, job)
                   : openAs<Transaction>(warehouse, name, job);
}

Status refuseCutTimestamps(const Tally& tally)
{
    if (tally.cutTimestamps == 0)
        return Status::OK();
    return fail("The write would lose digits finer than a microsecond in {}. Declare the source's "
                "column as STRING to keep them.",
                counted(tally.cutTimestamps, "timestamp"));
}

} // namespace bucketscope

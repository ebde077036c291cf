#include "core/analysis/design/Rewrite.h"

#include "core/base/Text.h"
#include "core/query/Replacing.h"
#include "core/table/StatedColumns.h"
#include "core/warehouse/Transaction.h"
#include "core/warehouse/Writing.h"

#include <algorithm>

namespace bucketscope {
namespace {

std::vector<std::string> emptyPartitions(const TableSnapshot& table)
{
    std::vector<std::string> paths(table.partitions.size());
    std::ranges::transform(table.partitions, paths.begin(), &Partition::path);
    for (const DataFile& file : table.files) {
        if (file.rows != 0)
            paths[file.partition].clear();
    }
    std::erase(paths, "");
    return paths;
}

Result<Pieces> rowsOf(const Warehouse& warehouse, const OpenTable& table, const Design& design,
                      const TableDefinition& target, const Job& job)
{
    job.progress->begin("Reading rows", table.snapshot->bytes());
    return readDesigned(warehouse.storage(), table, design, columnNames(target.allColumns()), job);
}

Result<WriteSummary> rewriteInPlace(const Warehouse& warehouse, const RewriteRequest& request,
                                    const WriteOptions& options, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const auto change, Transaction::edit(warehouse, request.table, job));
    ARROW_ASSIGN_OR_RAISE(OpenTable table, warehouse.openTable(request.table, job));
    // No one else can change the files while we are the table's writer.
    table.lock = nullptr;
    const TableDefinition& before = *table.snapshot->definition;
    ARROW_RETURN_NOT_OK(checkRewritable(*table.snapshot));
    ARROW_ASSIGN_OR_RAISE(const TableDefinition target, definitionOf(before, request.design));
    ARROW_RETURN_NOT_OK(checkReplaceable(warehouse.storage(), *table.snapshot, job));
    ARROW_RETURN_NOT_OK(change->replaceAll(target));
    if (target.partitionColumns == before.partitionColumns) {
        for (const std::string& path : emptyPartitions(*table.snapshot))
            ARROW_RETURN_NOT_OK(change->addPartition(path));
    }
    const RowSource rows = [&](const TableSnapshot&) -> Result<Pieces> {
        ARROW_ASSIGN_OR_RAISE(Pieces pieces, rowsOf(warehouse, table, request.design, target, job));
        return refusingLoss(std::move(pieces), job);
    };
    return writeAndCommit(*change, rows, options, job);
}

/// Delta and ACID files hold more than the table by design, and columns that were taken from
/// Parquet or ORC files leave nothing out.
bool mayHoldUnread(const TableSnapshot& table)
{
    return !table.delta && !table.acid &&
           (table.origin != TableSnapshot::Origin::Files || !isColumnar(table.definition->format));
}

/// Sets `unread` to something in the files that the copy lacks.
Result<WriteSummary> copyTable(const Warehouse& warehouse, const Warehouse& destination,
                               const RewriteRequest& request, const WriteOptions& options,
                               std::string& unread, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, warehouse.openTable(request.table, job));
    ARROW_ASSIGN_OR_RAISE(const TableDefinition target,
                          definitionOf(*table.snapshot->definition, request.design));
    if (mayHoldUnread(*table.snapshot)) {
        ARROW_ASSIGN_OR_RAISE(unread, firstUnread(warehouse.storage(), *table.snapshot, job));
    }
    const RowSource rows = [&](const TableSnapshot&) {
        return rowsOf(warehouse, table, request.design, target, job);
    };
    return createTable(destination, *request.copy, target, rows, options, job);
}

} // namespace

Status checkRewritable(const TableSnapshot& table)
{
    if (table.definition->delta)
        return fail("A Delta table keeps its own layout, so the result is a new table.");
    const auto liesElsewhere = [](const Partition& partition) {
        return !partition.location.empty();
    };
    if (table.readOnly || table.definition->external ||
        std::ranges::any_of(table.partitions, liesElsewhere))
        return fail("These files are not Bucketscope's to change, so the result is a new table.");
    return Status::OK();
}

Result<std::string> rewriteTable(const Warehouse& warehouse, const Warehouse& destination,
                                 const RewriteRequest& request, const Job& job)
{
    Job own = job;
    own.tally = std::make_shared<Tally>();
    const WriteOptions options{.overwrite = true,
                               .emptyTextToDefaultPartition = request.emptyTextAsNull};
    std::string unread;
    ARROW_ASSIGN_OR_RAISE(const WriteSummary written,
                          request.copy
                              ? copyTable(warehouse, destination, request, options, unread, own)
                              : rewriteInPlace(warehouse, request, options, own));
    std::string summary =
        fmt::format("Wrote {} to {} of {}.", counted(written.rows, "row"),
                    counted(written.files, "file"), request.copy.value_or(request.table).text());
    if (own.tally->nullified > 0)
        summary +=
            fmt::format("\nIn the copy, NULL stands for {} that did not fit the column's type.",
                        counted(own.tally->nullified, "value"));
    if (!unread.empty())
        summary += fmt::format("\n{}, so the copy has less than the files do.", unread);
    return summary;
}

} // namespace bucketscope

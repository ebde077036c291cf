#include "core/base/Text.h"
#include "core/formats/ValueText.h"
#include "core/query/Replacing.h"
#include "core/query/TableQuery.h"
#include "core/query/plan/ScanPlanner.h"
#include "core/query/statements/PartitionSpecs.h"
#include "core/query/statements/StatementRunner.h"
#include "core/warehouse/Transaction.h"
#include "core/warehouse/Writing.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

/// Those of `chosen` with two files for a bucket, or with a file whose rows may be out of place.
std::set<int> untidyPartitions(const TableSnapshot& table, const std::vector<Partition>& chosen)
{
    std::set<std::pair<int, int>> seen;
    std::set<int> untidy;
    for (const DataFile& file : table.files) {
        const bool isFirst = seen.emplace(file.partition, file.bucket.value_or(0)).second;
        if (isFirst && (file.verified || !table.definition->isBucketed()))
            continue;
        if (std::ranges::binary_search(chosen, table.partitions[file.partition].path, {},
                                       &Partition::path))
            untidy.insert(file.partition);
    }
    return untidy;
}

/// Rows go back to the folder that their values name. From month=01 that would be month=1, whose
/// own files they would replace.
Status checkFolderNames(const TableSnapshot& table, const std::set<int>& partitions)
{
    const Schema& columns = table.definition->partitionColumns;
    ARROW_ASSIGN_OR_RAISE(const Batch values, partitionValues(table));
    for (const int partition : partitions) {
        PartitionValues texts;
        for (int i = 0; i < std::ssize(columns); ++i) {
            ARROW_ASSIGN_OR_RAISE(
                const ArrayPtr text,
                formatValues(values->column(i)->Slice(partition, 1), columns[i].type));
            texts.emplace_back(static_cast<const arrow::StringArray&>(*text)[0]);
        }
        const std::string usual = partitionPath(columns, texts);
        if (usual != table.partitions[partition].path) {
            return fail("The rows of {} would be written to {}. Rewrite the whole table in the "
                        "Design tab, which merges such folders.",
                        table.partitions[partition].path, usual);
        }
    }
    return Status::OK();
}

} // namespace

Status StatementRunner::execute(const sql::Concatenate& concatenate)
{
    ARROW_ASSIGN_OR_RAISE(const TableName name, target(concatenate.table));
    ARROW_ASSIGN_OR_RAISE(const auto change, Transaction::edit(m_warehouse, name, m_job));
    // No one else can change the files while we are the table's writer.
    ARROW_ASSIGN_OR_RAISE(
        const SnapshotPtr table,
        open(concatenate.table).Map([](const OpenTable& opened) { return opened.snapshot; }));
    ARROW_RETURN_NOT_OK(change->checkWritable());
    ARROW_ASSIGN_OR_RAISE(const auto chosen, existingPartitions(*table, concatenate.partition));
    const std::set<int> untidy = untidyPartitions(*table, chosen);
    if (untidy.empty()) {
        m_result.summary = "There is nothing to merge or repair.";
        return Status::OK();
    }
    ARROW_RETURN_NOT_OK(checkFolderNames(*table, untidy));

    const auto part = std::make_shared<TableSnapshot>(*table);
    std::erase_if(part->files,
                  [&](const DataFile& file) { return !untidy.contains(file.partition); });
    ARROW_RETURN_NOT_OK(checkReplaceable(m_context.storage, *part, m_job));
    const RowSource rows = [&](const TableSnapshot&) -> Result<Pieces> {
        m_job.progress->begin("Reading rows", part->bytes());
        const sql::Select all{.items = {{sql::Expr::star()}}, .from = sql::Source{name}};
        ARROW_ASSIGN_OR_RAISE(Pieces pieces,
                              queryTable(m_context.storage, {part}, {.body = all}, m_job));
        return refusingLoss(std::move(pieces), m_job);
    };
    change->describeAs(TrashEntry::Kind::Rewrite);
    const WriteOptions options{.overwrite = true, .maxPartitions = std::ssize(untidy)};
    ARROW_ASSIGN_OR_RAISE(const WriteSummary written,
                          writeAndCommit(*change, rows, options, m_job));
    return changed(fmt::format("Rewrote {} of {} as {}.", counted(std::ssize(part->files), "file"),
                               name.text(), counted(written.files, "file")));
}

} // namespace bucketscope

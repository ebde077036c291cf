#include "core/query/plan/ScanPlanner.h"

#include "core/base/Text.h"
#include "core/query/plan/Planner.h"
#include "core/query/plan/Rewriting.h"
#include "core/warehouse/Listing.h"

#include <arrow/scalar.h>

namespace bucketscope {
namespace {

/// An external table starts with no partitions, which surprises everyone once.
Status noteUnregisteredFolders(ScanStep& scan, const QueryContext& context)
{
    const TableSnapshot& table = *scan.plan.table;
    if (!table.partitions.empty() || table.delta ||
        table.origin != TableSnapshot::Origin::Warehouse)
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto folders,
                          listPartitionFolders(*context.storage, table.folder,
                                               table.definition->partitionColumns, context.job));
    if (!folders.empty()) {
        scan.plan.advice = fmt::format(
            "{0} has no partitions yet, though its folder holds {1}. Add them with MSCK REPAIR "
            "TABLE {0}.",
            table.name.text(), formatCount(std::ssize(folders)));
    }
    return Status::OK();
}

/// Hive's users find the rows with no partition value by the name of their folder.
void noteDefaultPartitionName(ScanStep& scan)
{
    for (const ExpressionPtr& condition : scan.conditions) {
        replaced(condition, [&](const ExpressionPtr& part) {
            if (part->isConstant() && part->type.isText() &&
                part->value->ToString() == defaultPartitionName) {
                scan.plan.advice =
                    fmt::format("The folder {} reads as NULL here, so test for it with IS NULL.",
                                defaultPartitionName);
            }
            return nullptr;
        });
    }
}

} // namespace

std::string filesAre(int64_t count)
{
    return counted(count, "file") + (count == 1 ? " is" : " are");
}

Status planScan(Node& node, const QueryContext& context, bool isBareSelect)
{
    ScanStep& scan = *node.as<ScanStep>();
    const Settings& settings = context.settings;
    scan.plan.table = scan.table.snapshot;
    for (const DataFile& file : scan.plan.table->files)
        scan.plan.files.push_back({.bytes = file.bytes});
    ARROW_RETURN_NOT_OK(noteUnregisteredFolders(scan, context));
    noteDefaultPartitionName(scan);
    if (!scan.plan.advice.empty())
        scan.plan.reasons.push_back(scan.plan.advice);

    // Hive takes a block sample from the partitions that WHERE selects, so for such a sample that
    // pruning is no mere shortcut, and no other may come before it.
    const bool isBlockSample = scan.sample && !scan.inSample;
    // The same goes for ON rand(seed), whose numbers follow the rows that are read.
    const bool isRandomSample = scan.inSample && !scan.inSample->deterministic;
    if (settings.shortcuts || isBlockSample || isRandomSample) {
        ARROW_ASSIGN_OR_RAISE(scan.conditions, skipByPath(scan, false));
    }
    if (isBlockSample) {
        const bool cutsAtRow = settings.sampleUnit == SampleUnit::Auto
                                   ? isBareSelect
                                   : settings.sampleUnit == SampleUnit::Row;
        ARROW_RETURN_NOT_OK(takeBlockSample(scan, context, cutsAtRow));
    }
    bool filesAreTheSample = false;
    if (settings.shortcuts && !scan.plan.rowsPerSplit && !isRandomSample) {
        ARROW_ASSIGN_OR_RAISE(scan.conditions, skipByPath(scan, true));
        filesAreTheSample = scan.inSample && skipByBucketSample(scan);
        ARROW_RETURN_NOT_OK(skipByBucketKey(scan));
        if (!isBlockSample)
            ARROW_RETURN_NOT_OK(skipByStatistics(scan, context));
    }
    Expressions open = std::exchange(scan.conditions, {});
    if (scan.inSample && !filesAreTheSample)
        open.insert(open.begin(), scan.inSample);
    node.addFilter(std::move(open));
    return Status::OK();
}

} // namespace bucketscope

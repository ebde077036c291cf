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

Status planScan(Node& node, const QueryContext& context, bool isBareSelect, bool feedsSeededRand)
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

    // A block sample and rand(seed) both draw from the partitions that WHERE selects, as in Hive.
    // For them that pruning is no mere shortcut, and no other may come before it.
    const bool isBlockSample = scan.sample && !scan.inSample;
    if (settings.shortcuts || isBlockSample || feedsSeededRand) {
        ARROW_ASSIGN_OR_RAISE(scan.conditions, skipByPath(scan, false));
    }
    if (isBlockSample) {
        const bool cutsAtRow = settings.sampleUnit == SampleUnit::Auto
                                   ? isBareSelect
                                   : settings.sampleUnit == SampleUnit::Row;
        ARROW_RETURN_NOT_OK(takeBlockSample(scan, context, cutsAtRow));
    }
    bool filesAreTheSample = false;
    if (feedsSeededRand) {
        scan.plan.reasons.emplace_back(
            "rand(seed) numbers the rows as they are read, so WHERE skips only whole partitions.");
        if (scan.samplesBucketKey) {
            // In one piece, the sample's rows have the same places whichever files are skipped.
            scan.bucketGroups = 1;
            filesAreTheSample = settings.shortcuts && skipByBucketSample(scan);
        }
    } else if (settings.shortcuts && !scan.plan.rowsPerSplit) {
        ARROW_ASSIGN_OR_RAISE(scan.conditions, skipByPath(scan, true));
        filesAreTheSample = scan.inSample && skipByBucketSample(scan);
        ARROW_RETURN_NOT_OK(skipByBucketKey(scan));
        if (!isBlockSample)
            ARROW_RETURN_NOT_OK(skipByStatistics(scan, context));
    }
    Expressions open = std::exchange(scan.conditions, {});
    if (scan.inSample && !filesAreTheSample) {
        // rand(seed) must number only the rows of the sample.
        if (feedsSeededRand && scan.samplesBucketKey)
            node.addFilter({scan.inSample});
        else
            open.insert(open.begin(), scan.inSample);
    }

    node.addFilter(std::move(open));
    return Status::OK();
}

} // namespace bucketscope

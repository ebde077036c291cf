#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/query/plan/ScanPlanner.h"

#include <cmath>

namespace bucketscope {
namespace {

struct FileBlock {
    size_t file;
    Block block;
    bool splitsAnywhere;
    bool isWholeFile;
};

/// The blocks of all files that are to be read, in name order. Those files are then marked as
/// outside the sample, until take() brings them back.
Result<std::vector<FileBlock>> candidateBlocks(ScanPlan& plan, const QueryContext& context)
{
    constexpr int64_t mostBlocks = 1'000'000;
    if (plan.bytesRead() / context.settings.blockBytes > mostBlocks) {
        return fail("The table has more than {} of {}. Raise "
                    "mapreduce.input.fileinputformat.split.maxsize.",
                    counted(mostBlocks, "block"), formatBytes(context.settings.blockBytes));
    }
    std::vector<std::vector<FileBlock>> byFile(plan.files.size());
    ARROW_RETURN_NOT_OK(parallelFor(byFile.size(), context.job, [&](size_t i) -> Status {
        if (plan.files[i].verdict != Verdict::Read)
            return Status::OK();
        plan.files[i] = {Verdict::OutsideSample};
        ARROW_ASSIGN_OR_RAISE(const auto reader, plan.table->openFile(context.storage, i));
        const std::vector<Block> blocks = reader->blocks(context.settings.blockBytes);
        for (const Block& block : blocks) {
            if (block.rows != 0)
                byFile[i].push_back({i, block, reader->splitsAnywhere(), blocks.size() == 1});
        }
        return Status::OK();
    }));
    std::vector<FileBlock> all;
    for (const auto& blocks : byFile)
        all.insert(all.end(), blocks.begin(), blocks.end());
    return all;
}

PlannedFile& take(ScanPlan& plan, const FileBlock& taken)
{
    PlannedFile& file = plan.files[taken.file];
    file.verdict = Verdict::Read;
    file.blocks.push_back(taken.block);
    file.bytes += taken.block.bytes;
    return file;
}

std::optional<int64_t> knownRows(const ScanPlan& plan, const FileBlock& candidate)
{
    if (candidate.block.rows || !candidate.isWholeFile)
        return candidate.block.rows;
    return plan.table->files[candidate.file].rows;
}

/// Takes the first `bytes` of a block.
Status takePart(ScanPlan& plan, FileBlock last, int64_t bytes, const QueryContext& context)
{
    if (last.splitsAnywhere) {
        // Hive also returns the row that starts just at the target.
        last.block.bytes = bytes + 1;
        take(plan, last);
        return Status::OK();
    }
    std::optional<int64_t> rows = knownRows(plan, last);
    if (!rows) {
        ARROW_ASSIGN_OR_RAISE(const auto reader, plan.table->openFile(context.storage, last.file));
        ARROW_ASSIGN_OR_RAISE(rows, reader->countRows(context.job));
    }
    const double share = static_cast<double>(bytes) / static_cast<double>(last.block.bytes);
    take(plan, last).lastBlockRows = std::ceil(share * static_cast<double>(*rows));
    return Status::OK();
}

/// Returns the target in bytes.
Result<int64_t> takeBytes(ScanPlan& plan, std::span<const FileBlock> blocks,
                          const sql::Sample& sample, const QueryContext& context, bool cutsAtRow)
{
    int64_t total = 0;
    for (const FileBlock& candidate : blocks)
        total += candidate.block.bytes;
    const int64_t target =
        sample.kind == sql::Sample::Kind::Percent
            ? static_cast<int64_t>(static_cast<double>(total) * sample.percent / 100)
            : sample.amount;
    int64_t missing = target;
    for (size_t i = 0; i < blocks.size() && (i == 0 || missing > 0); ++i) {
        const FileBlock& next = blocks[(i + context.settings.sampleSeed) % blocks.size()];
        // To Hive, a target of 0 bytes means no cut.
        if (cutsAtRow && missing > 0 && missing < next.block.bytes)
            ARROW_RETURN_NOT_OK(takePart(plan, next, missing, context));
        else
            take(plan, next);
        missing -= next.block.bytes;
    }
    return target;
}

Status takeBytesSample(ScanPlan& plan, const sql::Sample& sample, const QueryContext& context,
                       bool cutsAtRow)
{
    ARROW_ASSIGN_OR_RAISE(const std::vector<FileBlock> blocks, candidateBlocks(plan, context));
    // A sample that is cut at a row is taken from each partition, as Hive's bare SELECT is.
    const auto groupOf = [&](const FileBlock& block) {
        return cutsAtRow ? plan.table->files[block.file].partition : 0;
    };
    int64_t target = 0;
    int groups = 0;
    for (auto first = blocks.begin(), end = first; first != blocks.end(); first = end, ++groups) {
        while (end != blocks.end() && groupOf(*end) == groupOf(*first))
            ++end;
        ARROW_ASSIGN_OR_RAISE(const int64_t bytes,
                              takeBytes(plan, {first, end}, sample, context, cutsAtRow));
        target += std::min(bytes, INT64_MAX - target);
    }
    plan.bytesAsked = target;
    plan.reasons.push_back(fmt::format(
        "The sample asks for {}{}. It takes files in name order and {}.", formatBytes(target),
        groups > 1 ? fmt::format(", a share from each of {} partitions", formatCount(groups)) : "",
        cutsAtRow ? "cuts the last at a row"
                  : fmt::format("stops at the end of the block or file that reaches that size, "
                                "which makes {}",
                                formatBytes(plan.bytesRead()))));
    return Status::OK();
}

void takeFirstRows(ScanPlan& plan, int64_t rows)
{
    int64_t missing = rows;
    for (size_t i = 0; i < plan.files.size(); ++i) {
        if (plan.files[i].verdict != Verdict::Read)
            continue;
        if (missing <= 0)
            plan.files[i] = {Verdict::OutsideSample};
        missing -= plan.table->files[i].rows.value_or(0);
    }
    plan.reasons.push_back(fmt::format(
        "The sample is the first {} in all, from files in name order.", counted(rows, "row")));
}

Status takeRowsOfEachSplit(ScanPlan& plan, int64_t rows, const QueryContext& context)
{
    ARROW_ASSIGN_OR_RAISE(const std::vector<FileBlock> blocks, candidateBlocks(plan, context));
    int64_t splitBytes = 0;
    int64_t missing = rows;
    for (const FileBlock& next : blocks) {
        if (splitBytes > 0 && splitBytes + next.block.bytes > context.settings.blockBytes) {
            plan.splitStarts.emplace_back(next.file, plan.files[next.file].blocks.size());
            splitBytes = 0;
            missing = rows;
        }
        splitBytes += next.block.bytes;
        if (missing > 0)
            take(plan, next);
        missing -= knownRows(plan, next).value_or(0);
    }
    plan.reasons.push_back(
        fmt::format("The sample is the first {} of each split, a run of up to {}. There {} {}.",
                    counted(rows, "row"), formatBytes(context.settings.blockBytes),
                    plan.splitStarts.empty() ? "is" : "are",
                    counted(std::ssize(plan.splitStarts) + 1, "split")));
    return Status::OK();
}

} // namespace

Status takeBlockSample(ScanStep& scan, const QueryContext& context, bool cutsAtRow)
{
    if (scan.sample->kind != sql::Sample::Kind::Rows)
        return takeBytesSample(scan.plan, *scan.sample, context, cutsAtRow);
    scan.plan.rowsPerSplit = scan.sample->amount;
    if (!cutsAtRow)
        return takeRowsOfEachSplit(scan.plan, scan.sample->amount, context);
    takeFirstRows(scan.plan, scan.sample->amount);
    return Status::OK();
}

} // namespace bucketscope

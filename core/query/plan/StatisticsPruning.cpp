#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/delta/DeltaLog.h"
#include "core/delta/StatisticsReader.h"
#include "core/query/plan/RangeTest.h"
#include "core/query/plan/ScanPlanner.h"

#include <algorithm>

namespace bucketscope {
namespace {

/// By what a Delta log says of each file, so that the others are never opened.
Status skipFiles(ScanPlan& plan, const RangeTest& test, const Job& job)
{
    const TableSnapshot& table = *plan.table;
    Schema columns;
    for (const int column : test.columns())
        columns.push_back(table.delta->schema.stored->columns[column]);
    std::vector<size_t> candidates;
    for (size_t i = 0; i < plan.files.size(); ++i) {
        if (plan.files[i].verdict == Verdict::Read)
            candidates.push_back(i);
    }
    std::vector<RangeTest::Rows> files(candidates.size());
    ARROW_RETURN_NOT_OK(parallelFor(files.size(), job, [&](size_t i) {
        const DeltaFile& file = table.delta->files.at(table.files[candidates[i]].path);
        LoggedStatistics logged = readLoggedStatistics(file, columns);
        files[i] = {logged.rows, std::move(logged.columns), file.hasTrueBounds};
        return Status::OK();
    }));
    ARROW_ASSIGN_OR_RAISE(const std::vector<bool> mayMatch, test.mayMatch(files));
    for (size_t i = 0; i < candidates.size(); ++i) {
        if (!mayMatch[i])
            plan.files[candidates[i]] = {Verdict::NoMatch};
    }
    plan.reasons.push_back(fmt::format("{} skipped by statistics: the smallest and largest values "
                                       "in the Delta log leave {} of {}.",
                                       filesAre(std::ranges::count(mayMatch, false)),
                                       formatCount(std::ranges::count(mayMatch, true)),
                                       formatCount(std::ssize(candidates))));
    return Status::OK();
}

Status skipRowGroups(ScanPlan& plan, const RangeTest& test, const QueryContext& context)
{
    const TableSnapshot& table = *plan.table;
    std::atomic<int64_t> total = 0;
    std::atomic<int64_t> skipped = 0;
    ARROW_RETURN_NOT_OK(parallelFor(table.files.size(), context.job, [&](size_t i) -> Status {
        PlannedFile& planned = plan.files[i];
        if (planned.verdict != Verdict::Read || table.files[i].rows == 0)
            return Status::OK();
        ARROW_ASSIGN_OR_RAISE(const auto reader, table.openFile(context.storage, i));
        const std::vector<Block> blocks = reader->blocks(context.settings.blockBytes);
        std::vector<RangeTest::Rows> groups(blocks.size());
        for (size_t b = 0; b < blocks.size(); ++b) {
            groups[b].count = blocks[b].rows;
            for (const int column : test.columns())
                groups[b].columns.push_back(reader->statistics(blocks[b], column));
        }
        ARROW_ASSIGN_OR_RAISE(const std::vector<bool> mayMatch, test.mayMatch(groups));
        PlannedFile kept;
        for (size_t b = 0; b < blocks.size(); ++b) {
            if (mayMatch[b]) {
                kept.blocks.push_back(blocks[b]);
                kept.bytes += blocks[b].bytes;
            }
        }
        total += std::ssize(blocks);
        skipped += std::ssize(blocks) - std::ssize(kept.blocks);
        if (kept.blocks.size() < blocks.size())
            planned = kept.blocks.empty() ? PlannedFile{Verdict::NoMatch} : std::move(kept);
        return Status::OK();
    }));
    if (skipped > 0) {
        plan.reasons.push_back(
            fmt::format("The smallest and largest values in each row group rule out {} of {}.",
                        formatCount(skipped), counted(total, "row group")));
    }
    return Status::OK();
}

} // namespace

Status skipByStatistics(ScanStep& scan, const QueryContext& context)
{
    const TableSnapshot& table = *scan.plan.table;
    if (table.definition->format != FileFormat::Parquet || scan.conditions.empty())
        return Status::OK();
    const Expressions dataColumns(scan.tableColumns.begin(),
                                  scan.tableColumns.begin() +
                                      std::ssize(table.definition->columns));
    if (table.delta) {
        // All files are tested at once, so a long IN costs little.
        ARROW_ASSIGN_OR_RAISE(const auto test, RangeTest::of(scan.conditions, dataColumns, 4096));
        if (test)
            ARROW_RETURN_NOT_OK(skipFiles(scan.plan, *test, context.job));
    }
    ARROW_ASSIGN_OR_RAISE(const auto test, RangeTest::of(scan.conditions, dataColumns, 64));
    return test ? skipRowGroups(scan.plan, *test, context) : Status::OK();
}

} // namespace bucketscope

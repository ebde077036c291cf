#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/base/Sorting.h"
#include "core/base/s3/S3Path.h"
#include "core/query/execute/Executor.h"
#include "core/query/plan/Rewriting.h"
#include "core/query/plan/ScanPlanner.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

namespace bucketscope {
namespace {

/// Enough work to be worth a thread's while, and little enough to share out evenly.
constexpr int64_t pieceBytes = 8 << 20;

/// Some blocks of one file, or all of it.
struct Part {
    size_t file = 0;
    std::vector<Block> blocks; ///< Empty for all.
    std::optional<int64_t> lastBlockRows;
    int64_t bytes = 0;
    bool startsFile = true;
    bool isCounted = false;
};

/// What all pieces of a scan share.
struct Source {
    OpenTable table;
    ReadBlock read;
    std::vector<int> dataColumns;
    std::vector<int> partitionColumns;
    bool withFileName = false;
    Batch partitionValues;
    StoragePtr storage;
    Job job;
    std::shared_ptr<std::atomic<int64_t>> filesOpened;

    Result<std::shared_ptr<FileReader>> open(size_t index) const
    {
        return table.snapshot->openFile(storage, index);
    }
};
using SourcePtr = std::shared_ptr<const Source>;

/// The rows that are cut off do not count as read.
BatchStream cutAfter(BatchStream rows, int64_t count, const Job& job)
{
    rows = mapped(std::move(rows), [left = count, tally = job.tally](const Batch& batch) mutable {
        left -= batch->num_rows();
        tally->rowsRead += std::min<int64_t>(left, 0);
        return batch;
    });
    return limited(std::move(rows), count);
}

Result<BatchStream> readPart(const Source& source, const Part& part)
{
    if (part.isCounted)
        return streamOf(
            slicesOf(makeBatch({}, *source.table.snapshot->files[part.file].rows), batchRows));
    *source.filesOpened += part.startsFile ? 1 : 0;
    ARROW_ASSIGN_OR_RAISE(const auto reader, source.open(part.file));
    Pieces blocks;
    for (const Block& block : part.blocks.empty() ? reader->blocks(pieceBytes) : part.blocks)
        blocks.push_back(source.read(*reader, block, source.dataColumns, source.job));
    if (part.lastBlockRows)
        blocks.back() = cutAfter(std::move(blocks.back()), *part.lastBlockRows, source.job);
    return chained(std::move(blocks));
}

/// The columns that are the same all through a file, `rows` long.
Result<Batch> constantColumns(const Source& source, const DataFile& file, int64_t rows)
{
    std::vector<ScalarPtr> values;
    for (const int column : source.partitionColumns) {
        ARROW_ASSIGN_OR_RAISE(values.emplace_back(),
                              source.partitionValues->column(column)->GetScalar(file.partition));
    }
    if (source.withFileName)
        values.push_back(arrow::MakeScalar(uriOfPath(file.location)));
    std::vector<ArrayPtr> columns;
    for (const ScalarPtr& value : values) {
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), arrow::MakeArrayFromScalar(*value, rows));
    }
    return makeBatch(std::move(columns), rows);
}

BatchStream streamPart(const SourcePtr& source, Part part)
{
    const size_t file = part.file;
    const int64_t bytes = part.bytes;
    BatchStream rows =
        deferred([source, part = std::move(part)] { return readPart(*source, part); });
    return [source, file, bytes, rows = std::move(rows),
            constants = Batch()]() mutable -> Result<Batch> {
        ARROW_RETURN_NOT_OK(source->job.check());
        ARROW_ASSIGN_OR_RAISE(Batch batch, rows());
        if (!batch)
            source->job.progress->advance(bytes);
        if (!batch || (source->partitionColumns.empty() && !source->withFileName))
            return batch;
        if (!constants || constants->num_rows() < batch->num_rows()) {
            ARROW_ASSIGN_OR_RAISE(
                constants,
                constantColumns(*source, source->table.snapshot->files[file], batch->num_rows()));
        }
        return sideBySide(batch, constants->Slice(0, batch->num_rows()));
    };
}

/// Cuts what is to be read of a large file into parts that threads can share.
Result<std::vector<Part>> cutUp(const Source& source, const Part& whole)
{
    ARROW_ASSIGN_OR_RAISE(const auto reader, source.open(whole.file));
    std::vector<Part> parts;
    for (Block block : whole.blocks.empty() ? reader->blocks(pieceBytes) : whole.blocks) {
        const int64_t end = block.offset + block.bytes;
        do {
            if (reader->splitsAnywhere())
                block.bytes = std::min(pieceBytes, end - block.offset);
            if (parts.empty() || parts.back().bytes >= pieceBytes / 2)
                parts.push_back({.file = whole.file, .startsFile = parts.empty()});
            parts.back().blocks.push_back(block);
            parts.back().bytes += block.bytes;
            block.offset += block.bytes;
        } while (block.offset < end);
    }
    if (!parts.empty())
        parts.back().lastBlockRows = whole.lastBlockRows;
    return parts;
}

std::vector<Part> plannedParts(const ScanPlan& plan)
{
    std::vector<Part> parts;
    for (size_t i = 0; i < plan.files.size(); ++i) {
        const PlannedFile& file = plan.files[i];
        if (file.verdict == Verdict::Read)
            parts.push_back({i, file.blocks, file.lastBlockRows, file.bytes});
        else if (file.verdict == Verdict::Counted)
            parts.push_back({.file = i, .isCounted = true});
    }
    return parts;
}

/// Small files share a piece. A small table is then summed in one run, in the order that Hive does.
Result<Pieces> evenPieces(const SourcePtr& source, const std::vector<Part>& files)
{
    std::vector<std::vector<Part>> cut(files.size());
    ARROW_RETURN_NOT_OK(parallelFor(files.size(), source->job, [&](size_t i) {
        cut[i] = {files[i]};
        return files[i].bytes > pieceBytes ? cutUp(*source, files[i]).Value(&cut[i]) : Status::OK();
    }));
    constexpr int64_t costOfAFile = pieceBytes / 512;
    Pieces pieces;
    Pieces run;
    int64_t cost = 0;
    for (std::vector<Part>& parts : cut) {
        for (Part& part : parts) {
            cost += part.bytes + costOfAFile;
            run.push_back(streamPart(source, std::move(part)));
            if (cost >= pieceBytes / 4) {
                pieces.push_back(chained(std::exchange(run, {})));
                cost = 0;
            }
        }
    }
    if (!run.empty())
        pieces.push_back(chained(std::move(run)));
    return pieces;
}

Pieces splitPieces(const SourcePtr& source, const ScanPlan& plan)
{
    std::vector<Pieces> splits(1);
    auto nextStart = plan.splitStarts.begin();
    for (Part& file : plannedParts(plan)) {
        if (file.blocks.empty())
            splits.back().push_back(streamPart(source, file));
        for (size_t b = 0; b < file.blocks.size(); ++b) {
            for (; nextStart != plan.splitStarts.end() && *nextStart <= std::pair(file.file, b);
                 ++nextStart)
                splits.emplace_back();
            splits.back().push_back(streamPart(
                source, {file.file, {file.blocks[b]}, {}, file.blocks[b].bytes, b == 0}));
        }
    }
    Pieces pieces;
    for (Pieces& split : splits)
        pieces.push_back(limited(chained(std::move(split)), *plan.rowsPerSplit));
    return pieces;
}

Pieces bucketPieces(const SourcePtr& source, const Expressions& columns, const ScanStep& scan)
{
    const TableSnapshot& table = *scan.plan.table;
    std::vector<Pieces> groups(scan.bucketGroups);
    for (Part& part : plannedParts(scan.plan)) {
        Pieces& group = groups[table.files[part.file].bucket.value_or(0) % scan.bucketGroups];
        group.push_back(streamPart(source, std::move(part)));
    }
    SortKeys order;
    if (scan.keepsOrder) {
        const auto& [name, descending] = table.definition->sortColumns[0];
        const ExpressionPtr& column =
            scan.tableColumns[*findColumn(table.definition->columns, name)];
        order.push_back({static_cast<int>(*positionOf(column, columns)), descending, !descending});
    }
    Pieces pieces;
    for (Pieces& group : groups)
        pieces.push_back(scan.keepsOrder ? mergeSorted(std::move(group), order)
                                         : chained(std::move(group)));
    return pieces;
}

} // namespace

Result<Pieces> execute(const Node& node, const ScanStep& scan, const QueryContext& context)
{
    const ReadBlock read = [](const FileReader& file, const Block& block,
                              const std::vector<int>& columns, const Job& job) {
        return mapped(file.read(block, columns, job), [tally = job.tally](const Batch& batch) {
            tally->rowsRead += batch->num_rows();
            return batch;
        });
    };
    return scanWith(read, node.columns, scan, context);
}

Result<Pieces> scanWith(const ReadBlock& read, const Expressions& columns, const ScanStep& scan,
                        const QueryContext& context)
{
    const auto source = std::make_shared<Source>(Source{.table = scan.table,
                                                        .read = read,
                                                        .storage = context.storage,
                                                        .job = context.job,
                                                        .filesOpened = context.filesOpened});
    const auto dataColumns = std::ssize(scan.plan.table->definition->columns);
    for (const ExpressionPtr& column : columns) {
        const auto index = static_cast<int>(*positionOf(column, scan.tableColumns));
        if (index < dataColumns)
            source->dataColumns.push_back(index);
        else if (index + 1 < std::ssize(scan.tableColumns))
            source->partitionColumns.push_back(static_cast<int>(index - dataColumns));
        else
            source->withFileName = true;
    }
    ARROW_ASSIGN_OR_RAISE(source->partitionValues, partitionValues(*scan.plan.table));
    if (scan.bucketGroups > 0)
        return bucketPieces(source, columns, scan);
    if (scan.plan.rowsPerSplit)
        return splitPieces(source, scan.plan);
    return evenPieces(source, plannedParts(scan.plan));
}

} // namespace bucketscope

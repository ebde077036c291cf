#include "core/analysis/design/WhatIf.h"

#include "core/analysis/design/FileSizes.h"
#include "core/analysis/design/Scanning.h"
#include "core/base/Columns.h"
#include "core/base/Spool.h"
#include "core/base/Text.h"
#include "core/hash/BucketHash.h"
#include "core/table/FileName.h"
#include "core/warehouse/RowPartitions.h"
#include "core/warehouse/RowRouter.h"
#include "core/warehouse/Writing.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <bit>

namespace bucketscope {
namespace {

template <typename T>
std::span<const T> valuesOf(const Batch& batch, int column)
{
    return {batch->column_data(column)->GetValues<T>(1), static_cast<size_t>(batch->num_rows())};
}

/// As the writer does it: Hive needs a file for an empty bucket too, and Spark does not.
void addFiles(TableSnapshot& table, const Partition& partition, std::span<const int64_t> rows)
{
    const TableDefinition& definition = *table.definition;
    const bool writesEmptyFiles = definition.isBucketed() && definition.hash != HashScheme::Spark;
    for (int bucket = 0; bucket < std::ssize(rows); ++bucket) {
        if (rows[bucket] == 0 && !writesEmptyFiles)
            continue;
        table.files.push_back(
            {.path = childPath(partition.path, dataFileName(definition, bucket, 0)),
             .partition = static_cast<int>(table.partitions.size()),
             .bucket = definition.isBucketed() ? std::optional(bucket) : std::nullopt,
             .rows = rows[bucket],
             .verified = true});
    }
    table.partitions.push_back(partition);
}

} // namespace

const std::vector<int>& curveCounts()
{
    static const std::vector<int> counts = [] {
        std::vector<int> all;
        for (int count = 1; count <= 4096;
             count += count < 128 ? 1 : std::bit_floor<unsigned>(count) / 4)
            all.push_back(count);
        return all;
    }();
    return counts;
}

Result<std::shared_ptr<const WhatIf>> WhatIf::scan(const StoragePtr& storage,
                                                   const OpenTable& table, const Design& design,
                                                   const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const TableDefinition target,
                          definitionOf(*table.snapshot->definition, design));
    auto result = std::make_shared<WhatIf>();
    result->m_source = table.snapshot;
    result->m_design = design;
    result->m_rows = std::make_shared<Spool>(storage, job.memory->limit() / 4);
    if (design.partitions.empty())
        result->m_partitions[""] = {};

    std::vector<std::string> names = design.partitionNames();
    addNames(names, design.key);
    KeyScanRequest request{design, columnsNamed(target.allColumns(), names)};
    if (!design.key.empty())
        request.keys = {design.key};
    request.listener = [&](const Batch& rows, std::vector<int32_t> hashes) {
        return result->keep(columnsOf(rows, 0, std::ssize(design.partitions)),
                            target.partitionColumns, std::move(hashes));
    };
    ARROW_ASSIGN_OR_RAISE(std::vector<KeyFacts> keys, scanKeys(storage, table, request, job));
    if (!keys.empty())
        result->m_key = std::move(keys[0]);

    job.progress->begin("Sampling rows", 0);
    ARROW_ASSIGN_OR_RAISE(
        Pieces all, readDesigned(storage, table, design, columnNames(target.allColumns()), job));
    ARROW_ASSIGN_OR_RAISE(result->m_sample, firstRowsOf(std::move(all), job));
    return result;
}

Status WhatIf::keep(const Batch& values, const Schema& columns, std::vector<int32_t> hashes)
{
    const int64_t rows = values->num_rows();
    hashes.resize(rows);
    std::vector<ArrayPtr> kept = {toArray(std::move(hashes))};
    if (columns.empty())
        return m_rows->append(makeBatch(std::move(kept), rows)).status();

    ARROW_ASSIGN_OR_RAISE(const RowPartitions found, partitionsOf(values, columns));
    std::vector<uint16_t> numbers;
    numbers.reserve(found.partitions.size());
    std::unique_lock lock(m_mutex);
    for (const Partition& partition : found.partitions) {
        const auto next = static_cast<uint16_t>(m_partitions.size());
        numbers.push_back(m_partitions.try_emplace(partition.path, Numbered{partition, next})
                              .first->second.number);
    }
    m_alteredColumn = std::max(m_alteredColumn, found.alteredColumn);
    if (const int64_t most = WriteOptions().maxPartitions; std::ssize(m_partitions) > most) {
        return fail("That makes more than {}. Partition by a column with fewer values, and bucket "
                    "by this one.",
                    counted(most, "partition"));
    }
    lock.unlock();
    std::vector<uint16_t> ofRow(rows);
    std::ranges::transform(found.ofRow, ofRow.begin(), [&](uint32_t i) { return numbers[i]; });
    kept.push_back(
        std::make_shared<arrow::UInt16Array>(rows, arrow::Buffer::FromVector(std::move(ofRow))));
    return m_rows->append(makeBatch(std::move(kept), rows)).status();
}

Status WhatIf::replay(const Job& job, const std::function<void(int, const Batch&)>& use) const
{
    Pieces pieces;
    for (int i = 0; i < m_rows->size(); ++i) {
        pieces.push_back(deferred([this, i]() -> Result<BatchStream> {
            ARROW_ASSIGN_OR_RAISE(const Batch batch, m_rows->read(i));
            return streamOf({batch});
        }));
    }
    return readOnAllThreads(std::move(pieces), job, [&](int thread, size_t, const Batch& batch) {
        use(thread, batch);
        return Status::OK();
    });
}

Result<std::vector<int64_t>> WhatIf::countCells(int buckets, const Job& job) const
{
    const int64_t cells = std::ssize(m_partitions) * buckets;
    if (cells > RowRouter::mostFiles)
        return fail("That makes more than {}. Use fewer partitions or buckets.",
                    counted(RowRouter::mostFiles, "file"));
    std::vector<std::vector<int64_t>> threads(job.threads, std::vector<int64_t>(cells));
    ARROW_RETURN_NOT_OK(replay(job, [&](int thread, const Batch& batch) {
        const auto hashes = valuesOf<int32_t>(batch, 0);
        std::vector<int32_t> cellOfRow(hashes.begin(), hashes.end());
        toBuckets(m_design.hash, buckets, cellOfRow);
        if (batch->num_columns() > 1) {
            std::ranges::transform(
                cellOfRow, valuesOf<uint16_t>(batch, 1), cellOfRow.begin(),
                [=](int bucket, int partition) { return partition * buckets + bucket; });
        }
        int64_t* rows = threads[thread].data();
        for (const int32_t cell : cellOfRow)
            ++rows[cell];
    }));
    for (size_t thread = 1; thread < threads.size(); ++thread)
        std::ranges::transform(threads[0], threads[thread], threads[0].begin(), std::plus());
    return std::move(threads[0]);
}

Result<SnapshotPtr> WhatIf::predict(const Design& design, const Job& job) const
{
    ARROW_ASSIGN_OR_RAISE(TableDefinition target, definitionOf(*m_source->definition, design));
    const int buckets = design.filesPerPartition();
    ARROW_ASSIGN_OR_RAISE(const std::vector<int64_t> cells, countCells(buckets, job));
    TableSnapshot table{.name = m_source->name,
                        .definition = std::make_shared<TableDefinition>(std::move(target)),
                        .origin = TableSnapshot::Origin::Ddl};
    for (const auto& [path, found] : m_partitions)
        addFiles(table, found.partition, std::span(cells).subspan(found.number * buckets, buckets));

    std::vector<int32_t> files;
    if (m_sample) {
        ARROW_ASSIGN_OR_RAISE(files, filesOfRows(table, m_sample, table.definition->allColumns()));
    }
    ARROW_RETURN_NOT_OK(predictSizes(table, m_sample, {files, table.files.size()},
                                     table.definition->sortColumns, job));
    return std::make_shared<const TableSnapshot>(std::move(table));
}

Result<std::vector<SkewPoint>> WhatIf::curve(const Job& job) const
{
    std::vector<SkewPoint> points;
    if (!m_key)
        return points;
    std::vector<BucketTally> threads(job.threads, {m_design.hash, curveCounts()});
    job.progress->begin("Trying every count", m_key->rows);
    ARROW_RETURN_NOT_OK(replay(job, [&](int thread, const Batch& batch) {
        threads[thread].add(valuesOf<int32_t>(batch, 0));
        job.progress->advance(batch->num_rows());
    }));
    for (size_t thread = 1; thread < threads.size(); ++thread)
        threads[0].merge(threads[thread]);
    for (const int count : curveCounts())
        points.push_back({count, skewOf(threads[0].rowsPerBucket(count))});
    return points;
}

} // namespace bucketscope

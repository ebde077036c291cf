#include "core/warehouse/Writing.h"

#include "core/base/Columns.h"
#include "core/base/EarlySync.h"
#include "core/base/Parallel.h"
#include "core/base/Sorting.h"
#include "core/base/Text.h"
#include "core/formats/FileWriter.h"
#include "core/formats/text/LineFormat.h"
#include "core/table/FileName.h"
#include "core/table/StatedColumns.h"
#include "core/warehouse/Destination.h"
#include "core/warehouse/FillBins.h"
#include "core/warehouse/RowRouter.h"
#include "core/warehouse/Transaction.h"
#include "core/warehouse/delta/DeltaWriting.h"

#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

constexpr int64_t megabyte = 1 << 20;

/// Routes rows on all threads, and writes a file for each bucket of each partition.
class TableWriter {
public:
    TableWriter(Transaction& transaction, const WriteOptions& options, const Job& job)
        : m_transaction(transaction), m_table(*transaction.table().definition), m_options(options),
          m_job(job), m_router(transaction.table().definition, options),
          m_bins(transaction.storage(), job.memory->limit() / 16),
          m_earlySync(*transaction.storage())
    {
        for (const auto& [name, descending] : m_table.sortColumns)
            m_sortKeys.push_back({*findColumn(m_table.columns, name), descending, !descending});
    }

    Result<WriteSummary> write(Pieces rows)
    {
        if (!isColumnar(m_table.format) && m_sortKeys.empty()) {
            ARROW_ASSIGN_OR_RAISE(m_lineFormat, LineFormat::of(m_table));
        }
        for (BatchStream& piece : rows)
            piece = routed(std::move(piece));
        const std::function<RowSink(size_t)> open = [this](size_t bin) {
            return std::bind_front(&TableWriter::append, this, std::ref(m_open[bin]));
        };
        ARROW_RETURN_NOT_OK(
            fillBins(m_bins, std::move(rows), m_sortKeys.empty() ? open : nullptr, m_job));
        ARROW_RETURN_NOT_OK(refuseCutTimestamps(*m_job.tally));
        return finish();
    }

private:
    struct Output {
        std::string staged;
        std::unique_ptr<FileWriter> writer;
        int64_t rows = 0;
    };
    struct Target {
        std::string path;
        std::optional<size_t> bin;
        Output output;
    };

    BatchStream routed(BatchStream rows)
    {
        // A line is one value to move about, where its row is many.
        if (m_lineFormat) {
            rows = expanded(std::move(rows), [this](const Batch& batch) {
                return m_router.hasLines(batch)
                           ? streamOf({batch})
                           : mapped(streamOf(slicesOf(batch, LineFormat::sliceRows)),
                                    [this](const Batch& slice) { return withLines(slice); });
            });
        }
        // Each file should get a good run of rows from every batch.
        constexpr int64_t run = 64;
        const bool isDynamic = m_options.staticPartition.size() < m_table.partitionColumns.size();
        rows =
            enlarged(std::move(rows), isDynamic ? batchRows : run * m_router.filesPerPartition());
        return mapped(std::move(rows), [this](const Batch& b) { return m_router.route(b); });
    }

    Result<Batch> withLines(const Batch& rows) const
    {
        std::vector<ArrayPtr> columns = rows->columns();
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), m_lineFormat->encode(rows));
        return makeBatch(std::move(columns), rows->num_rows());
    }

    Status append(Output& output, const BatchStream& rows)
    {
        if (!output.writer) {
            output.staged = m_transaction.newStagedPath();
            const auto input = m_lineFormat ? FileWriter::Input::Lines : FileWriter::Input::Columns;
            ARROW_ASSIGN_OR_RAISE(output.writer, FileWriter::open(*m_transaction.storage(),
                                                                  output.staged, m_table, input));
        }
        // Text has no row groups, so its rows go out while they are still in the CPU's cache.
        const int64_t groupBytes =
            isColumnar(m_table.format) ? std::min(16 * megabyte, m_job.memory->limit() / 8) : 0;
        std::vector<Batch> group;
        int64_t bytes = 0;
        const auto writeGroup = [&] {
            ARROW_RETURN_NOT_OK(output.writer->write(std::exchange(group, {})));
            m_earlySync.noteWritten(output.staged, std::exchange(bytes, 0));
            return m_job.check();
        };
        ARROW_RETURN_NOT_OK(forEachBatch(rows, [&](const Batch& batch) {
            group.push_back(batch);
            output.rows += batch->num_rows();
            bytes += bytesOf(batch);
            return bytes < groupBytes ? m_job.check() : writeGroup();
        }));
        return group.empty() ? Status::OK() : writeGroup();
    }

    /// The lowest copy number at which no bucket's name is taken, so that a write's files match.
    int freeCopy(const std::set<std::string>& taken) const
    {
        int copy = 0;
        for (int bucket = 0; !taken.empty() && bucket < m_router.filesPerPartition(); ++bucket) {
            if (taken.contains(dataFileName(m_table, bucket, copy))) {
                ++copy;
                bucket = -1;
            }
        }
        return copy;
    }

    Result<std::vector<Target>> listTargets()
    {
        // Hive 2 finds a bucket by its position among the files, so it needs the empty ones too.
        const bool writesEmptyFiles = m_table.isBucketed() && m_table.hash != HashScheme::Spark &&
                                      (m_options.overwrite || !m_bins.bins().empty());
        std::vector<Target> targets;
        for (const auto& [path, partition] : m_router.partitions()) {
            ARROW_ASSIGN_OR_RAISE(const auto taken,
                                  m_transaction.openPartition(path, m_options.overwrite));
            const int copy = freeCopy(taken);
            for (int bucket = 0; bucket < m_router.filesPerPartition(); ++bucket) {
                const auto bin = m_bins.find(m_router.label(partition, bucket));
                if (!bin && !writesEmptyFiles)
                    continue;
                targets.push_back({childPath(path, dataFileName(m_table, bucket, copy)), bin});
                if (bin && m_open.contains(*bin))
                    targets.back().output = std::move(m_open.at(*bin));
            }
        }
        std::ranges::stable_sort(targets, {}, &Target::bin);
        return targets;
    }

    Status complete(Target& target)
    {
        BatchStream rows = target.bin ? m_bins.take(*target.bin) : streamOf({});
        if (!m_sortKeys.empty()) {
            Job alone = m_job;
            alone.threads = 1;
            rows =
                sortRows(std::move(rows), {m_sortKeys, m_job.memory->limit() / 2 / m_job.threads},
                         m_transaction.storage(), alone);
        }
        ARROW_RETURN_NOT_OK(append(target.output, rows));
        ARROW_RETURN_NOT_OK(std::exchange(target.output.writer, nullptr)->close());
        m_job.progress->advance(1);
        return Status::OK();
    }

    Result<WriteSummary> finish()
    {
        ARROW_ASSIGN_OR_RAISE(std::vector<Target> targets, listTargets());
        m_job.progress->begin("Writing files", 2 * std::ssize(targets));
        ARROW_RETURN_NOT_OK(
            parallelFor(targets.size(), m_job, [&](size_t i) { return complete(targets[i]); }));
        ARROW_RETURN_NOT_OK(m_earlySync.finish());
        std::vector<std::string> paths(targets.size());
        std::ranges::transform(targets, paths.begin(),
                               [](const Target& target) { return target.output.staged; });
        ARROW_RETURN_NOT_OK(syncAll(*m_transaction.storage(), paths, m_job));

        WriteSummary summary{0, std::ssize(targets), std::ssize(m_router.partitions())};
        for (const auto& [path, bin, output] : targets) {
            ARROW_RETURN_NOT_OK(m_transaction.addFile(output.staged, path, output.rows, true));
            summary.rows += output.rows;
        }
        return summary;
    }

    Transaction& m_transaction;
    const TableDefinition& m_table;
    const WriteOptions& m_options;
    const Job& m_job;
    RowRouter m_router;
    RowBins m_bins;
    EarlySync m_earlySync;
    SortKeys m_sortKeys;
    std::optional<LineFormat> m_lineFormat; ///< Set when the bins hold lines.
    std::map<size_t, Output> m_open;        ///< By bin.
};

} // namespace

Result<WriteSummary> writeAndCommit(Transaction& transaction, const RowSource& rows,
                                    const WriteOptions& options, const Job& job)
{
    WriteSummary summary;
    if (rows) {
        ARROW_RETURN_NOT_OK(transaction.checkWritable());
        ARROW_ASSIGN_OR_RAISE(Pieces pieces, rows(transaction.table()));
        ARROW_ASSIGN_OR_RAISE(summary,
                              TableWriter(transaction, options, job).write(std::move(pieces)));
    }
    ARROW_RETURN_NOT_OK(transaction.commit(job));
    return summary;
}

Result<WriteSummary> createTable(const Warehouse& warehouse, const TableName& name,
                                 const TableDefinition& definition, const RowSource& rows,
                                 const WriteOptions& options, const Job& job)
{
    if (definition.delta)
        return createDeltaTable(warehouse, name, definition, rows, options, job);
    ARROW_ASSIGN_OR_RAISE(const auto transaction,
                          Transaction::create(warehouse, name, definition, job));
    return writeAndCommit(*transaction, rows, options, job);
}

Result<WriteSummary> insertRows(const Warehouse& warehouse, const TableName& name,
                                const RowSource& rows, const WriteOptions& options, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Destination table, Destination::open(warehouse, name, job));
    return table.write(rows, options, job);
}

} // namespace bucketscope

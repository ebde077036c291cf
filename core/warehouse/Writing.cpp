#include "core/warehouse/Writing.h"

#include "core/base/Parallel.h"
#include "core/base/RowBins.h"
#include "core/base/Sorting.h"
#include "core/base/Text.h"
#include "core/formats/FileWriter.h"
#include "core/table/FileName.h"
#include "core/warehouse/RowRouter.h"
#include "core/warehouse/Transaction.h"

#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

constexpr int64_t megabyte = 1 << 20;

/// Rows are routed on all threads, and gather in a bin for each file. Whenever they reach their
/// share of the budget, the large bins go to their files and the others to a scratch file. So the
/// memory and the open files are bounded however many files there are, and the files' bytes do
/// not depend on the number of threads.
class TableWriter {
public:
    TableWriter(Transaction& transaction, const WriteOptions& options, const Job& job)
        : m_transaction(transaction), m_table(*transaction.table().definition), m_options(options),
          m_job(job), m_router(transaction.table().definition, options),
          m_bins(transaction.storage(), job.memory->limit() / 16)
    {
        for (const auto& [name, descending] : m_table.sortColumns)
            m_sortKeys.push_back({*findColumn(m_table.columns, name), descending, !descending});
    }

    Result<WriteSummary> write(Pieces rows)
    {
        for (BatchStream& piece : rows)
            piece = mapped(std::move(piece), [this](const Batch& b) { return m_router.route(b); });
        ARROW_RETURN_NOT_OK(forEachBatch(inOrder(std::move(rows), m_job), [this](const Batch& b) {
            m_bins.add(b);
            return m_bins.heldBytes() < flushBytes() ? Status::OK() : flush();
        }));
        if (const int64_t cut = m_job.tally->cutTimestamps; cut > 0) {
            return fail("The write would lose digits finer than a microsecond in {}. Declare the "
                        "source's column as STRING to keep them.",
                        counted(cut, "timestamp"));
        }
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

    /// With few files, small steps let reading go on beside the writing.
    int64_t flushBytes() const
    {
        return std::min(std::ssize(m_bins.bins()) * 16 * megabyte, m_job.memory->limit() / 3);
    }

    Status flush()
    {
        constexpr size_t mostOpenFiles = 96;
        std::vector<size_t> ready;
        for (size_t bin = 0; m_sortKeys.empty() && bin < m_bins.bins().size(); ++bin) {
            if (m_bins.bins()[bin].bytes >= megabyte &&
                (m_open.contains(bin) || m_open.size() < mostOpenFiles)) {
                m_open.try_emplace(bin);
                ready.push_back(bin);
            }
        }
        ARROW_RETURN_NOT_OK(parallelFor(ready.size(), m_job, [&](size_t i) {
            return append(m_open.at(ready[i]), m_bins.take(ready[i]));
        }));
        return m_bins.spill(m_job);
    }

    Status append(Output& output, const BatchStream& rows)
    {
        if (!output.writer) {
            output.staged = m_transaction.newStagedPath();
            ARROW_ASSIGN_OR_RAISE(
                output.writer, FileWriter::open(*m_transaction.storage(), output.staged, m_table));
        }
        const int64_t groupBytes = std::min(16 * megabyte, m_job.memory->limit() / 8);
        std::vector<Batch> group;
        int64_t bytes = 0;
        ARROW_RETURN_NOT_OK(forEachBatch(rows, [&](const Batch& batch) {
            group.push_back(batch);
            output.rows += batch->num_rows();
            bytes += bytesOf(batch);
            if (bytes < groupBytes)
                return m_job.check();
            bytes = 0;
            return output.writer->write(std::exchange(group, {}));
        }));
        return group.empty() ? Status::OK() : output.writer->write(group);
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
        // A sync only waits, and those that wait together share a trip to the disk.
        Job waiting = m_job;
        waiting.threads = 16;
        ARROW_RETURN_NOT_OK(parallelFor(targets.size(), waiting, [&](size_t i) {
            m_job.progress->advance(1);
            return m_transaction.storage()->sync(targets[i].output.staged);
        }));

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
    SortKeys m_sortKeys;
    std::map<size_t, Output> m_open; ///< By bin.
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
    ARROW_ASSIGN_OR_RAISE(const auto transaction,
                          Transaction::create(warehouse, name, definition, job));
    return writeAndCommit(*transaction, rows, options, job);
}

Result<WriteSummary> insertRows(const Warehouse& warehouse, const TableName& name,
                                const RowSource& rows, const WriteOptions& options, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const auto transaction, Transaction::edit(warehouse, name, job));
    return writeAndCommit(*transaction, rows, options, job);
}

} // namespace bucketscope

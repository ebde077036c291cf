#include "core/warehouse/delta/DeltaWriting.h"

#include "core/base/Parallel.h"
#include "core/warehouse/Destination.h"
#include "core/warehouse/FillBins.h"
#include "core/warehouse/RowRouter.h"
#include "core/warehouse/Transaction.h"
#include "core/warehouse/delta/DeltaChange.h"

#include <algorithm>

namespace bucketscope {
namespace {

/// Routes rows on all threads, and writes files of the target size for each partition.
class PartitionWriter {
public:
    PartitionWriter(DeltaChange& change, const WriteOptions& options, const Job& job)
        : m_change(change), m_job(job), m_router(change.table().definition, options),
          m_bins(change.staging().storage, job.memory->limit() / 16)
    {
    }

    Result<WriteSummary> write(Pieces rows)
    {
        for (BatchStream& piece : rows)
            piece = mapped(std::move(piece), [this](const Batch& b) { return m_router.route(b); });
        const auto open = [this](size_t bin) -> RowSink {
            return std::bind_front(&DataWriter::append, &writerOf(bin));
        };
        ARROW_RETURN_NOT_OK(fillBins(m_bins, std::move(rows), open, m_job));
        ARROW_RETURN_NOT_OK(refuseCutTimestamps(*m_job.tally));
        return finish();
    }

    std::set<std::string> partitions() const
    {
        std::set<std::string> paths;
        for (const auto& [path, number] : m_router.partitions())
            paths.insert(path);
        return paths;
    }

private:
    DataWriter& writerOf(size_t bin)
    {
        const Staging& staging = m_change.staging();
        return m_writers.try_emplace(bin, staging, staging.properties.target, m_job).first->second;
    }

    Result<WriteSummary> finish()
    {
        std::vector<StagedFiles> written(m_bins.bins().size());
        for (size_t bin = 0; bin < written.size(); ++bin)
            writerOf(bin);
        m_job.progress->begin("Writing files", std::ssize(written));
        ARROW_RETURN_NOT_OK(parallelFor(written.size(), m_job, [&](size_t bin) {
            DataWriter& writer = m_writers.at(bin);
            ARROW_RETURN_NOT_OK(writer.append(m_bins.take(bin)));
            m_job.progress->advance(1);
            return writer.finish().Value(&written[bin]);
        }));
        WriteSummary summary{.partitions = std::ssize(m_router.partitions())};
        for (const auto& [path, number] : m_router.partitions()) {
            const auto bin = m_bins.find(m_router.label(number, 0));
            if (!bin)
                continue;
            ARROW_ASSIGN_OR_RAISE(
                const PartitionValues values,
                partitionValuesOf(path, m_change.table().definition->partitionColumns));
            m_change.add(values, written[*bin]);
            summary.files += std::ssize(written[*bin]);
            for (const StagedFile& file : written[*bin])
                summary.rows += file.rows;
        }
        return summary;
    }

    DeltaChange& m_change;
    const Job& m_job;
    RowRouter m_router;
    RowBins m_bins;
    std::map<size_t, DataWriter> m_writers; ///< By bin.
};

Status registerExisting(const Warehouse& warehouse, const TableName& name,
                        const TableDefinition& declared, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const std::string folder, localPath(declared.location));
    const DeltaLog log(warehouse.storage(), folder);
    ARROW_ASSIGN_OR_RAISE(const bool exists, log.exists());
    if (!exists) {
        return fail("There is no Delta table at {}. To create one, leave out LOCATION: Bucketscope "
                    "writes them only in the warehouse.",
                    folder);
    }
    ARROW_ASSIGN_OR_RAISE(const DeltaState state, log.read({}, job));
    const TableDefinition& found = state.schema.table;
    const auto shapeOf = [](const TableDefinition& table) {
        const Schema all = table.declaredColumns();
        return std::tuple(columnNames(all), columnTypes(all), columnNames(table.partitionColumns));
    };
    if (!declared.columns.empty() && shapeOf(declared) != shapeOf(found))
        return fail("The Delta table at {} has other columns. Leave out their list.", folder);
    for (const auto& [key, value] : declared.tableProperties) {
        if (found.property(key) != value)
            return fail("The Delta table at {} is read-only, so {} cannot be set", folder, key);
    }
    const TableDefinition marker{.columns = found.allColumns(),
                                 .hash = found.hash,
                                 .format = found.format,
                                 .external = true,
                                 .location = folder,
                                 .delta = true};
    ARROW_ASSIGN_OR_RAISE(const auto transaction,
                          Transaction::create(warehouse, name, marker, job));
    return transaction->commit(job);
}

} // namespace

Result<WriteSummary> createDeltaTable(const Warehouse& warehouse, const TableName& name,
                                      const TableDefinition& definition, const RowSource& rows,
                                      const WriteOptions& options, const Job& job)
{
    if (definition.external && (rows || definition.location.empty())) {
        return fail("Bucketscope creates Delta tables only in the warehouse, so leave out EXTERNAL "
                    "and LOCATION");
    }
    if (!definition.location.empty()) {
        ARROW_RETURN_NOT_OK(registerExisting(warehouse, name, definition, job));
        return WriteSummary();
    }
    ARROW_ASSIGN_OR_RAISE(const auto change, DeltaChange::create(warehouse, name, definition, job));
    return writeAndCommit(*change, rows, options, job);
}

Result<WriteSummary> writeAndCommit(DeltaChange& change, const RowSource& rows,
                                    const WriteOptions& options, const Job& job)
{
    WriteSummary summary;
    if (rows) {
        PartitionWriter writer(change, options, job);
        ARROW_ASSIGN_OR_RAISE(Pieces pieces, rows(change.table()));
        ARROW_ASSIGN_OR_RAISE(summary, writer.write(std::move(pieces)));
        if (options.overwrite)
            change.empty(writer.partitions());
    }
    DeltaOperation operation{rows ? "CREATE TABLE AS SELECT" : "CREATE TABLE"};
    if (change.table().generation >= 0)
        operation = {"WRITE", {{"mode", options.overwrite ? "Overwrite" : "Append"}}};
    operation.metrics["numOutputRows"] = std::to_string(summary.rows);
    ARROW_RETURN_NOT_OK(change.commit(std::move(operation), job));
    return summary;
}

} // namespace bucketscope

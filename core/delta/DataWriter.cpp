#include "core/delta/DataWriter.h"

#include "core/formats/Formats.h"

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {

DataWriter::DataWriter(Staging staging, FileTarget target, Job job)
    : m_staging(std::move(staging)), m_target(target), m_job(std::move(job))
{
}

int64_t DataWriter::groupRows(double bytesPerRow) const
{
    const int64_t largestGroup = std::min<int64_t>(16 << 20, m_job.memory->limit() / 8);
    const auto room = static_cast<double>(m_target.bytes - (m_file ? m_file->bytes : 0));
    const double bytes = std::min(room / m_shrinkage, static_cast<double>(largestGroup));
    return std::clamp<int64_t>(static_cast<int64_t>(bytes / std::max(bytesPerRow, 1.0)), 1,
                               m_target.rows - (m_file ? m_file->statistics.rows() : 0));
}

Status DataWriter::append(const BatchStream& rows)
{
    std::vector<Batch> group;
    int64_t heldRows = 0;
    double heldBytes = 0;
    ARROW_RETURN_NOT_OK(forEachBatch(rows, [&](const Batch& batch) {
        const int64_t count = batch->num_rows();
        const double bytesPerRow = static_cast<double>(bytesOf(batch)) / static_cast<double>(count);
        for (int64_t first = 0; first < count;) {
            const double average =
                (heldBytes + bytesPerRow * (count - first)) / (heldRows + count - first);
            const int64_t wanted = std::max<int64_t>(groupRows(average) - heldRows, 1);
            const int64_t taken = std::min(wanted, count - first);
            group.push_back(batch->Slice(first, taken));
            first += taken;
            heldRows += taken;
            heldBytes += bytesPerRow * taken;
            if (taken < wanted)
                break;
            ARROW_RETURN_NOT_OK(writeGroup(std::exchange(group, {})));
            heldRows = 0;
            heldBytes = 0;
        }
        return m_job.check();
    }));
    return group.empty() ? Status::OK() : writeGroup(group);
}

Status DataWriter::open()
{
    const Schema& columns = m_staging.stored->columns;
    const auto indexed = std::min(std::ssize(columns), m_staging.properties.indexedColumns);
    OpenFile file{.path = childPath(m_staging.folder, uniqueToken()),
                  .statistics = StatisticsWriter({columns.begin(), columns.begin() + indexed})};
    ARROW_ASSIGN_OR_RAISE(file.output, m_staging.storage->openWrite(file.path));
    ARROW_ASSIGN_OR_RAISE(file.writer, openParquetWriter(file.output, *m_staging.stored));
    m_file = std::move(file);
    return Status::OK();
}

Status DataWriter::writeGroup(const std::vector<Batch>& group)
{
    ARROW_RETURN_NOT_OK(m_job.check());
    if (!m_file)
        ARROW_RETURN_NOT_OK(open());
    OpenFile& file = *m_file;
    ARROW_RETURN_NOT_OK(about(file.path, caught([&] { return file.writer->write(group); })));
    ARROW_RETURN_NOT_OK(file.statistics.add(group));
    ARROW_ASSIGN_OR_RAISE(file.bytes, file.output->Tell());
    for (const Batch& batch : group)
        file.bytesInMemory += bytesOf(batch);
    m_shrinkage = static_cast<double>(file.bytes + 1) / static_cast<double>(file.bytesInMemory + 1);
    // The last tenth is not worth a row group.
    const bool isFull = file.statistics.rows() >= m_target.rows ||
                        file.bytes >= m_target.bytes - m_target.bytes / 10;
    return isFull ? close() : Status::OK();
}

Status DataWriter::close()
{
    OpenFile& file = *m_file;
    ARROW_RETURN_NOT_OK(about(file.path, caught([&] { return file.writer->close(); })));
    ARROW_ASSIGN_OR_RAISE(const Entry written, m_staging.storage->stat(file.path));
    ARROW_ASSIGN_OR_RAISE(std::string statistics, file.statistics.json());
    m_done.push_back({file.path, file.statistics.rows(), written.bytes, std::move(statistics)});
    m_file.reset();
    return Status::OK();
}

Result<StagedFiles> DataWriter::finish()
{
    if (m_file)
        ARROW_RETURN_NOT_OK(close());
    return std::move(m_done);
}

} // namespace bucketscope

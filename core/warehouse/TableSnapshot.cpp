#include "core/warehouse/TableSnapshot.h"

#include "core/base/Parallel.h"
#include "core/formats/FileReader.h"

namespace bucketscope {

int64_t TableSnapshot::bytes() const
{
    int64_t total = 0;
    for (const DataFile& file : files)
        total += file.bytes;
    return total;
}

std::optional<int64_t> TableSnapshot::rows() const
{
    int64_t total = 0;
    for (const DataFile& file : files) {
        if (!file.rows)
            return std::nullopt;
        total += *file.rows;
    }
    return total;
}

Result<SnapshotPtr> countRows(const StoragePtr& storage, const OpenTable& table, const Job& job)
{
    if (table.snapshot->rows())
        return table.snapshot;
    auto counted = std::make_shared<TableSnapshot>(*table.snapshot);
    job.progress->begin("Counting rows", counted->bytes());
    ARROW_RETURN_NOT_OK(parallelFor(counted->files.size(), job, [&](size_t i) -> Status {
        DataFile& file = counted->files[i];
        if (!file.rows) {
            ARROW_ASSIGN_OR_RAISE(
                const auto reader,
                FileReader::open(storage, file.location, file.bytes, counted->definition));
            ARROW_ASSIGN_OR_RAISE(file.rows, reader->countRows(job));
        }
        job.progress->advance(file.bytes);
        return Status::OK();
    }));
    return SnapshotPtr(counted);
}

} // namespace bucketscope

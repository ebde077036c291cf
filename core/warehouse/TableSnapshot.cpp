#include "core/warehouse/TableSnapshot.h"

#include "core/base/Parallel.h"
#include "core/base/s3/Remote.h"
#include "core/formats/FileReader.h"
#include "core/table/StatedColumns.h"
#include "core/warehouse/Acid.h"
#include "core/warehouse/FolderMemory.h"
#include "core/warehouse/delta/DeltaTable.h"

#include <algorithm>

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
    const bool allKnown =
        std::ranges::all_of(files, [](const DataFile& file) { return file.rows.has_value(); });
    return allKnown ? std::optional(knownRows()) : std::nullopt;
}

int64_t TableSnapshot::knownRows() const
{
    int64_t total = 0;
    for (const DataFile& file : files)
        total += file.rows.value_or(0);
    return total;
}

int64_t TableSnapshot::damagedFiles() const
{
    return std::ranges::count_if(files, [](const DataFile& file) { return !file.problem.empty(); });
}

bool TableSnapshot::holdsStrays(int partition) const
{
    return partitions[partition].path.empty() && !definition->partitionColumns.empty();
}

int64_t TableSnapshot::partitionCount() const
{
    return std::ssize(partitions) - (!partitions.empty() && holdsStrays(0) ? 1 : 0);
}

bool TableSnapshot::isCounted() const
{
    return std::ranges::all_of(
        files, [](const DataFile& file) { return file.rows || !file.problem.empty(); });
}

Result<std::shared_ptr<FileReader>> TableSnapshot::openFile(const StoragePtr& storage,
                                                            size_t index) const
{
    const DataFile& file = files[index];
    if (!file.problem.empty())
        return fail("{}", file.problem);
    if (standIn)
        return standIn(index);
    if (delta)
        return openDeltaFile(storage, *this, file);
    return acid ? acid->open(storage, *this, index)
                : FileReader::open(storage, file.location, file.bytes, definition);
}

Result<SnapshotPtr> countRows(const StoragePtr& storage, const OpenTable& table, const Job& job)
{
    if (table.snapshot->isCounted())
        return table.snapshot;
    auto counted = std::make_shared<TableSnapshot>(*table.snapshot);
    if (!isColumnar(counted->definition->format))
        ARROW_RETURN_NOT_OK(remote::expectDownload(*storage, counted->folder, counted->bytes()));
    job.progress->begin("Counting rows", counted->bytes());
    const Status status =
        parallelFor(counted->files.size(), remote::widened(job, counted->folder), [&](size_t i) {
            DataFile& file = counted->files[i];
            if (!file.rows) {
                const Result<int64_t> rows =
                    table.snapshot->openFile(storage, i).Map([&](const auto& reader) {
                        return reader->countRows(job);
                    });
                if (rows.ok())
                    file.rows = *rows;
                else if (!rows.status().IsCancelled())
                    file.problem = rows.status().message();
                if (rows.ok() && job.onFileCounted)
                    job.onFileCounted(file.location, *rows);
            }
            job.progress->advance(file.bytes);
            return job.check();
        });
    // What was counted before a cancel need not be counted again.
    rememberFiles(*storage, *counted);
    ARROW_RETURN_NOT_OK(status);
    return SnapshotPtr(counted);
}

} // namespace bucketscope

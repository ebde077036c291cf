#include "core/warehouse/Loading.h"

#include "core/formats/FileReader.h"
#include "core/table/FileName.h"
#include "core/warehouse/Transaction.h"

#include <algorithm>
#include <fnmatch.h>

namespace bucketscope {

Result<std::vector<Entry>> filesToLoad(Storage& storage, const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(const std::string local, localPath(path));
    ARROW_ASSIGN_OR_RAISE(const Entry named, storage.stat(local));
    if (named.isFile())
        return std::vector{named};
    const std::string pattern = named.isFolder() ? "*" : baseName(local);
    ARROW_ASSIGN_OR_RAISE(auto files, storage.list(named.isFolder() ? local : parentPath(local)));
    std::erase_if(files, [&](const Entry& file) {
        const std::string name = baseName(file.path);
        return isHiddenName(name) || ::fnmatch(pattern.c_str(), name.c_str(), 0) != 0;
    });
    if (files.empty())
        return fail("There is no file {} {}", named.isFolder() ? "in" : "at", local);
    if (const auto folder = std::ranges::find_if(files, &Entry::isFolder); folder != files.end())
        return fail("LOAD DATA takes files, and {} is a folder", folder->path);
    return files;
}

Result<WriteSummary> copyAndCommit(Transaction& transaction, const std::vector<Entry>& files,
                                   const WriteOptions& options, const Job& job)
{
    const auto& table = transaction.table().definition;
    const std::string partition = partitionPath(table->partitionColumns, options.staticPartition);
    ARROW_ASSIGN_OR_RAISE(auto taken, transaction.openPartition(partition, options.overwrite));
    WriteSummary summary{0, std::ssize(files), 1};
    for (const Entry& file : files) {
        job.progress->begin("Copying " + baseName(file.path), file.bytes);
        // Counting also shows that the file is of the table's format.
        ARROW_ASSIGN_OR_RAISE(const auto reader, FileReader::open(transaction.storage(), file.path,
                                                                  file.bytes, table));
        ARROW_ASSIGN_OR_RAISE(const int64_t rows, reader->countRows(job));
        const std::string staged = transaction.newStagedPath();
        ARROW_RETURN_NOT_OK(transaction.storage()->copyFile(file.path, staged, job));

        std::string wanted = baseName(file.path);
        if (isHiddenName(wanted))
            wanted.insert(0, "file");
        int copy = 0;
        while (!taken.insert(copyName(wanted, copy)).second)
            ++copy;
        ARROW_RETURN_NOT_OK(
            transaction.addFile(staged, childPath(partition, copyName(wanted, copy)), rows, false));
        summary.rows += rows;
    }
    ARROW_RETURN_NOT_OK(transaction.commit(job));
    return summary;
}

} // namespace bucketscope

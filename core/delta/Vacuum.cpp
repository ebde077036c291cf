#include "core/delta/Vacuum.h"

#include "core/table/FileName.h"

#include <algorithm>

namespace bucketscope {
namespace {

/// Until when each file that the log knows was needed, by its real path.
using NeededUntil = std::map<std::string, int64_t>;

Status collect(Storage& storage, const std::string& folder, bool isTop, const NeededUntil& needed,
               int64_t cutoff, const Job& job, std::vector<Entry>& found)
{
    ARROW_RETURN_NOT_OK(job.check());
    ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(folder));
    const bool isAnotherTable = !isTop && std::ranges::any_of(entries, [](const Entry& entry) {
        const std::string name = baseName(entry.path);
        return name == DeltaLog::folderName || name.starts_with(".bucketscope");
    });
    for (const Entry& entry : entries) {
        if (isAnotherTable || isHiddenName(baseName(entry.path)) ||
            absolutePath(entry.path) != entry.path)
            continue;
        if (entry.isFolder())
            ARROW_RETURN_NOT_OK(collect(storage, entry.path, false, needed, cutoff, job, found));
        const auto known = needed.find(entry.path);
        // A Parquet file that no commit names is left from a write that never finished.
        const bool isUnneeded =
            known != needed.end() ? known->second <= cutoff : entry.path.ends_with(".parquet");
        if (entry.isFile() && isUnneeded && entry.modified / 1'000'000 <= cutoff)
            found.push_back(entry);
    }
    return Status::OK();
}

} // namespace

Result<std::vector<Entry>> findUnneededFiles(Storage& storage, const std::string& folder,
                                             const DeltaState& newest, int64_t cutoff,
                                             const Job& job)
{
    NeededUntil needed;
    for (const auto& [path, time] : newest.removed) {
        int64_t& until = needed[absolutePath(locationOf(folder, path))];
        until = std::max(until, time);
    }
    for (const auto& [path, file] : newest.files)
        needed[absolutePath(locationOf(folder, path))] = INT64_MAX;
    std::vector<Entry> found;
    ARROW_RETURN_NOT_OK(collect(storage, absolutePath(folder), true, needed, cutoff, job, found));
    return found;
}

Status removeEmptyParents(Storage& storage, const std::string& path, const std::string& top)
{
    for (std::string folder = parentPath(path); folder.size() > top.size();
         folder = parentPath(folder)) {
        ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(folder));
        if (!entries.empty())
            break;
        ARROW_RETURN_NOT_OK(storage.remove(folder));
    }
    return Status::OK();
}

std::string locationOf(const std::string& folder, const std::string& loggedPath)
{
    return loggedPath.starts_with('/') ? loggedPath : childPath(folder, loggedPath);
}

} // namespace bucketscope

#include "core/warehouse/delta/Abandoned.h"

#include "core/delta/Vacuum.h"
#include "core/warehouse/ConfinedStorage.h"
#include "core/warehouse/Folders.h"

#include <set>

namespace bucketscope {
namespace {

Status removeFilesOf(const DeltaCommit& draft, const StoragePtr& storage, const std::string& home)
{
    // A copy of the folder that was taken during a commit may hold both the draft and the version.
    const Result<DeltaState> table = DeltaLog(storage, home).read(std::nullopt, {.threads = 1});
    if (!table.ok())
        return table.status().IsIOError() ? table.status() : Status::OK();
    std::set<std::string> changed;
    for (const DeltaFile& file : draft.added) {
        const std::string path = file.path();
        if (table->files.contains(path) || table->removed.contains(path) ||
            !path.ends_with(".parquet") || !folders::staysInside(path) ||
            lastLink(home, childPath(home, path)))
            continue;
        ARROW_RETURN_NOT_OK(storage->remove(childPath(home, path)));
        ARROW_RETURN_NOT_OK(removeEmptyParents(*storage, childPath(home, path), home));
        for (std::string folder = path; !folder.empty();)
            changed.insert(childPath(home, folder = parentPath(folder)));
    }
    for (const std::string& folder : changed) {
        ARROW_ASSIGN_OR_RAISE(const Entry entry, storage->stat(folder));
        if (entry.exists())
            ARROW_RETURN_NOT_OK(storage->sync(folder));
    }
    return Status::OK();
}

} // namespace

Status clearStaging(Storage& storage, const std::string& home)
{
    const std::string staging = childPath(home, folders::staging);
    ARROW_ASSIGN_OR_RAISE(const Entry file, storage.stat(childPath(staging, deltaDraftName)));
    if (file.isFile()) {
        ARROW_ASSIGN_OR_RAISE(const std::string text, storage.readText(file.path));
        // A draft is whole before any file moves, and a RESTORE adds only files of old versions.
        const Result<DeltaCommit> draft = parseDeltaCommit(text);
        if (draft.ok() && draft->operation.name != "RESTORE")
            ARROW_RETURN_NOT_OK(removeFilesOf(*draft, StoragePtr(StoragePtr(), &storage), home));
    }
    return storage.remove(staging);
}

} // namespace bucketscope

#include "core/transfer/WholeFile.h"

#include "core/base/EarlySync.h"
#include "core/base/s3/Remote.h"
#include "core/warehouse/Folders.h"

#include <arrow/io/interfaces.h>

#include <filesystem>

namespace bucketscope {
namespace {

namespace fs = std::filesystem;

Status fill(arrow::io::OutputStream& file, const std::string& path,
            const std::function<Status(const TextSink&)>& produce)
{
    const Status status = produce([&](std::string_view text) {
        const Status written = file.Write(text);
        if (written.ok() || !written.detail())
            return about(path, written);
        return Status::IOError("Cannot write ", path, ": ", written.detail()->ToString());
    });
    return status & about(path, file.Close());
}

/// Where to write `target` until it is whole. A draft is locked while it is written, so one that is
/// not was left by a crash, and is deleted here.
std::string newDraft(Storage& storage, const std::string& target)
{
    const std::string start =
        childPath(parentPath(target), "." + baseName(target).substr(0, 100) + ".bucketscope-");
    for (const Entry& entry : storage.list(parentPath(target)).ValueOr(std::vector<Entry>())) {
        if (entry.isFile() && entry.path.starts_with(start) &&
            storage.tryLock(entry.path, LockMode::Exclusive).ValueOr(nullptr))
            std::ignore = storage.remove(entry.path);
    }
    return start + uniqueToken();
}

} // namespace

Status checkIsOutside(const std::string& output, const std::string& guardedPath,
                      std::string_view what)
{
    const std::string target = absolutePath(output);
    const std::string source = absolutePath(guardedPath);
    if (target != source && !folders::isInside(target, source))
        return Status::OK();
    return fail("Writing {} would change {}, which is {}. Choose another place.", output,
                guardedPath, what);
}

Status writeWholeFile(Storage& storage, const std::string& path,
                      const std::function<Status(const TextSink&)>& produce)
{
    ARROW_RETURN_NOT_OK(remote::checkLocal(path));
    std::error_code ignored;
    const fs::file_status older = fs::status(path, ignored);
    if (fs::is_other(older)) {
        ARROW_ASSIGN_OR_RAISE(const auto device, storage.openWrite(fs::absolute(path, ignored)));
        return fill(*device, path, produce);
    }
    if (fs::is_directory(older))
        return fail("{} is a folder. Name a file in it.", path);
    const std::string target = absolutePath(path);
    ARROW_ASSIGN_OR_RAISE(const Entry folder, storage.stat(parentPath(target)));
    if (!folder.isFolder())
        return fail("Cannot write {}: there is no folder {}", path, parentPath(target));

    const std::string partial = newDraft(storage, target);
    const Status status = [&]() -> Status {
        ARROW_ASSIGN_OR_RAISE(const auto file, about(path, storage.openWrite(partial)));
        const Result<Lock> inUse = storage.tryLock(partial, LockMode::Shared);
        if (fs::exists(older))
            fs::permissions(partial, older.permissions(), ignored);
        EarlySync syncing(storage);
        ARROW_RETURN_NOT_OK(fill(*file, path, [&](const TextSink& sink) {
            return produce([&](std::string_view text) {
                syncing.noteWritten(partial, std::ssize(text));
                return sink(text);
            });
        }));
        ARROW_RETURN_NOT_OK(syncing.finish());
        ARROW_RETURN_NOT_OK(storage.sync(partial));
        ARROW_RETURN_NOT_OK(storage.rename(partial, target));
        return storage.sync(folder.path);
    }();
    return status.ok() ? status : status & storage.remove(partial);
}

} // namespace bucketscope

#include "core/transfer/WholeFile.h"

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

} // namespace

Status writeWholeFile(Storage& storage, const std::string& path,
                      const std::function<Status(const TextSink&)>& produce)
{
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

    const std::string partial = childPath(folder.path, ".bucketscope-" + uniqueToken());
    const Status status = [&]() -> Status {
        ARROW_ASSIGN_OR_RAISE(const auto file, about(path, storage.openWrite(partial)));
        if (fs::exists(older))
            fs::permissions(partial, older.permissions(), ignored);
        ARROW_RETURN_NOT_OK(fill(*file, path, produce));
        ARROW_RETURN_NOT_OK(storage.sync(partial));
        return storage.rename(partial, target);
    }();
    return status.ok() ? status : status & storage.remove(partial);
}

} // namespace bucketscope

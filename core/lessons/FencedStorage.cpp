#include "core/lessons/FencedStorage.h"

#include "core/base/Text.h"

namespace bucketscope::lessons {

FencedStorage::FencedStorage(std::string folder, int maxFiles)
    : GuardedStorage(std::make_shared<Storage>()), m_folder(std::move(folder)), m_maxFiles(maxFiles)
{
}

/// The text of a path settles it, because no statement can make a symbolic link.
Status FencedStorage::checkRead(const std::string& path) const
{
    const std::string closed = path + '/';
    if (closed.starts_with(m_folder + '/') && closed.find("/../") == std::string::npos &&
        path.find('\0') == std::string::npos)
        return Status::OK();
    return fail("{} is outside the lesson's own warehouse, which is all that it may touch", path);
}

Result<std::shared_ptr<arrow::io::OutputStream>> FencedStorage::openWrite(const std::string& path)
{
    ARROW_RETURN_NOT_OK(checkChange(path));
    if (++m_written > m_maxFiles)
        return fail("A lesson may write at most {}. Use fewer partitions or buckets",
                    counted(m_maxFiles, "file"));
    return GuardedStorage::openWrite(path);
}

} // namespace bucketscope::lessons

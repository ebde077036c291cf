#include "core/lessons/FencedStorage.h"

#include "core/base/Text.h"

namespace bucketscope::lessons {

FencedStorage::FencedStorage(std::string folder, int maxFiles)
    : m_folder(std::move(folder)), m_maxFiles(maxFiles)
{
}

/// The text of a path settles it, because no statement can make a symbolic link.
Status FencedStorage::checkInside(const std::string& path) const
{
    const std::string closed = path + '/';
    if (closed.starts_with(m_folder + '/') && closed.find("/../") == std::string::npos &&
        path.find('\0') == std::string::npos)
        return Status::OK();
    return fail("{} is outside the lesson's own warehouse, which is all that it may touch", path);
}

Result<Entry> FencedStorage::stat(const std::string& path)
{
    if (!checkInside(path).ok())
        return Entry{path};
    return Storage::stat(path);
}

Result<std::vector<Entry>> FencedStorage::list(const std::string& folder)
{
    ARROW_RETURN_NOT_OK(checkInside(folder));
    return Storage::list(folder);
}

Result<std::shared_ptr<arrow::io::RandomAccessFile>>
FencedStorage::openRead(const std::string& path)
{
    ARROW_RETURN_NOT_OK(checkInside(path));
    return Storage::openRead(path);
}

Result<std::shared_ptr<arrow::io::OutputStream>> FencedStorage::openWrite(const std::string& path)
{
    ARROW_RETURN_NOT_OK(checkInside(path));
    if (++m_written > m_maxFiles)
        return fail("A lesson may write at most {}. Use fewer partitions or buckets",
                    counted(m_maxFiles, "file"));
    return Storage::openWrite(path);
}

Status FencedStorage::makeFolder(const std::string& path)
{
    ARROW_RETURN_NOT_OK(checkInside(path));
    return Storage::makeFolder(path);
}

Status FencedStorage::remove(const std::string& path)
{
    ARROW_RETURN_NOT_OK(checkInside(path));
    return Storage::remove(path);
}

Status FencedStorage::rename(const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(checkInside(from) & checkInside(to));
    return Storage::rename(from, to);
}

Status FencedStorage::renameIfAbsent(const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(checkInside(from) & checkInside(to));
    return Storage::renameIfAbsent(from, to);
}

Status FencedStorage::link(const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(checkInside(from) & checkInside(to));
    return Storage::link(from, to);
}

Status FencedStorage::setModified(const std::string& path, int64_t nanoseconds)
{
    ARROW_RETURN_NOT_OK(checkInside(path));
    return Storage::setModified(path, nanoseconds);
}

Status FencedStorage::sync(const std::string& /*path*/)
{
    return Status::OK();
}

Result<Lock> FencedStorage::tryLock(const std::string& path, LockMode mode)
{
    ARROW_RETURN_NOT_OK(checkInside(path));
    return Storage::tryLock(path, mode);
}

} // namespace bucketscope::lessons

#include "core/base/GuardedStorage.h"

namespace bucketscope {

Result<Entry> GuardedStorage::stat(const std::string& path)
{
    return checkRead(path).ok() ? m_inner->stat(path) : Entry{path};
}

Result<std::vector<Entry>> GuardedStorage::list(const std::string& folder)
{
    ARROW_RETURN_NOT_OK(checkRead(folder));
    return m_inner->list(folder);
}

Result<std::shared_ptr<arrow::io::RandomAccessFile>>
GuardedStorage::openRead(const std::string& path)
{
    ARROW_RETURN_NOT_OK(checkRead(path));
    return m_inner->openRead(path);
}

Result<std::shared_ptr<arrow::io::OutputStream>> GuardedStorage::openWrite(const std::string& path)
{
    ARROW_RETURN_NOT_OK(checkChange(path));
    return m_inner->openWrite(path);
}

Status GuardedStorage::makeFolder(const std::string& path)
{
    ARROW_RETURN_NOT_OK(checkChange(path));
    return m_inner->makeFolder(path);
}

Status GuardedStorage::remove(const std::string& path)
{
    ARROW_RETURN_NOT_OK(checkChange(path));
    return m_inner->remove(path);
}

Status GuardedStorage::rename(const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(checkChange(from) & checkChange(to));
    return m_inner->rename(from, to);
}

Status GuardedStorage::renameIfAbsent(const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(checkChange(from) & checkChange(to));
    return m_inner->renameIfAbsent(from, to);
}

Status GuardedStorage::link(const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(checkChange(from) & checkChange(to));
    return m_inner->link(from, to);
}

Status GuardedStorage::setModified(const std::string& path, int64_t nanoseconds)
{
    ARROW_RETURN_NOT_OK(checkChange(path));
    return m_inner->setModified(path, nanoseconds);
}

Status GuardedStorage::sync(const std::string& path)
{
    return m_inner->sync(path);
}

Result<Lock> GuardedStorage::tryLock(const std::string& path, LockMode mode)
{
    ARROW_RETURN_NOT_OK(checkRead(path));
    return m_inner->tryLock(path, mode);
}

Result<Storage::Scratch> GuardedStorage::openScratch()
{
    return m_inner->openScratch();
}

} // namespace bucketscope

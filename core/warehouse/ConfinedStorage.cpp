#include "core/warehouse/ConfinedStorage.h"

#include "core/warehouse/Folders.h"

#include <filesystem>

namespace bucketscope {
namespace {

bool isLink(const std::string& path)
{
    std::error_code ignored;
    return std::filesystem::is_symlink(path, ignored);
}

class ConfinedStorage : public Storage {
public:
    ConfinedStorage(std::string root, StoragePtr inner)
        : m_root(std::move(root)), m_inner(std::move(inner))
    {
    }

    Result<Entry> stat(const std::string& path) override { return m_inner->stat(path); }
    Result<std::vector<Entry>> list(const std::string& folder) override
    {
        return m_inner->list(folder);
    }
    Result<std::shared_ptr<arrow::io::RandomAccessFile>> openRead(const std::string& path) override
    {
        return m_inner->openRead(path);
    }
    Status sync(const std::string& path) override { return m_inner->sync(path); }
    Result<Lock> tryLock(const std::string& path, LockMode mode) override
    {
        return m_inner->tryLock(path, mode);
    }
    Result<Scratch> openScratch() override { return m_inner->openScratch(); }

    Result<std::shared_ptr<arrow::io::OutputStream>> openWrite(const std::string& path) override
    {
        ARROW_RETURN_NOT_OK(check(path));
        // Unlike the other changes, this one would follow a link at the path's end.
        if (isLink(path))
            ARROW_RETURN_NOT_OK(m_inner->remove(path));
        return m_inner->openWrite(path);
    }
    Status makeFolder(const std::string& path) override
    {
        ARROW_RETURN_NOT_OK(check(path));
        return m_inner->makeFolder(path);
    }
    Status remove(const std::string& path) override
    {
        ARROW_RETURN_NOT_OK(check(path));
        return m_inner->remove(path);
    }
    Status rename(const std::string& from, const std::string& to) override
    {
        ARROW_RETURN_NOT_OK(check(from) & check(to));
        return m_inner->rename(from, to);
    }
    Status renameIfAbsent(const std::string& from, const std::string& to) override
    {
        ARROW_RETURN_NOT_OK(check(from) & check(to));
        return m_inner->renameIfAbsent(from, to);
    }
    Status link(const std::string& from, const std::string& to) override
    {
        ARROW_RETURN_NOT_OK(check(from) & check(to));
        return m_inner->link(from, to);
    }
    Status setModified(const std::string& path, int64_t nanoseconds) override
    {
        ARROW_RETURN_NOT_OK(check(path));
        return m_inner->setModified(path, nanoseconds);
    }

private:
    /// A last slash would have the system follow a link before it.
    bool isPlainlyInside(const std::string& path) const
    {
        return !m_root.empty() && folders::isInside(path, m_root) && !path.ends_with('/') &&
               folders::staysInside(path.substr(1));
    }

    Status check(const std::string& path) const
    {
        if (!isPlainlyInside(path))
            return fail("{} lies outside the warehouse, so it is read-only", path);
        const std::optional<std::string> link = lastLink(m_root, parentPath(path));
        if (!link)
            return Status::OK();
        // A link to what is missing has no real path, and is refused too.
        std::error_code ignored;
        const std::string real = std::filesystem::canonical(*link, ignored);
        if (real == m_root || folders::isInside(real, m_root))
            return Status::OK();
        return fail("{} is a link to a folder outside the warehouse, so it is read-only", *link);
    }

    std::string m_root;
    StoragePtr m_inner;
};

} // namespace

StoragePtr confinedTo(std::string root, StoragePtr storage)
{
    return std::make_shared<ConfinedStorage>(std::move(root), std::move(storage));
}

std::optional<std::string> lastLink(const std::string& root, std::string path)
{
    while (path.size() > root.size() && !isLink(path))
        path = parentPath(path);
    return path.size() > root.size() ? std::optional(path) : std::nullopt;
}

} // namespace bucketscope

#include "core/warehouse/ConfinedStorage.h"

#include "core/base/GuardedStorage.h"
#include "core/warehouse/Folders.h"

#include <filesystem>

namespace bucketscope {
namespace {

bool isLink(const std::string& path)
{
    std::error_code ignored;
    return std::filesystem::is_symlink(path, ignored);
}

class ConfinedStorage : public GuardedStorage {
public:
    ConfinedStorage(std::string root, StoragePtr inner)
        : GuardedStorage(std::move(inner)), m_root(std::move(root))
    {
    }

    Result<std::shared_ptr<arrow::io::OutputStream>> openWrite(const std::string& path) override
    {
        // Unlike the other changes, this one would follow a link at the path's end.
        if (isLink(path))
            ARROW_RETURN_NOT_OK(remove(path));
        return GuardedStorage::openWrite(path);
    }

protected:
    /// A last slash would have the system follow a link before it.
    bool isPlainlyInside(const std::string& path) const
    {
        return !m_root.empty() && folders::isInside(path, m_root) && !path.ends_with('/') &&
               folders::staysInside(path.substr(1));
    }

    Status checkChange(const std::string& path) const override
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

private:
    std::string m_root;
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

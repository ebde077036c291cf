#include "core/base/Storage.h"
#include "core/base/s3/S3Path.h"

#include <chrono>
#include <filesystem>
#include <random>

namespace bucketscope {

std::string absolutePath(const std::string& path)
{
    if (isS3Path(path))
        return normalS3Path(path);
    std::error_code error;
    const auto absolute = std::filesystem::absolute(path, error);
    const auto resolved = std::filesystem::weakly_canonical(absolute, error);
    std::string text = error ? absolute.lexically_normal() : resolved;
    if (text.size() > 1 && text.ends_with('/'))
        text.pop_back();
    return text;
}

std::string childPath(const std::string& folder, std::string_view name)
{
    if (name.empty())
        return folder;
    return fmt::format("{}{}{}", folder, folder.empty() || folder.ends_with('/') ? "" : "/", name);
}

std::string parentPath(std::string_view path)
{
    const size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? "" : std::string(path.substr(0, slash ? slash : 1));
}

std::string baseName(std::string_view path)
{
    return std::string(path.substr(path.rfind('/') + 1));
}

int64_t nanosecondsNow()
{
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string uniqueToken()
{
    std::random_device source;
    return fmt::format("{:08x}{:08x}", source(), source());
}

} // namespace bucketscope

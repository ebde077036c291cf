#include "core/base/s3/S3Path.h"

#include "core/base/Text.h"

namespace bucketscope {

bool isS3Path(std::string_view path)
{
    const std::string start = lowerCase(path.substr(0, 5));
    return start == "s3:" || start.starts_with("s3:/") || start == "s3a:/" || start == "s3n:/";
}

std::string normalS3Path(std::string_view path)
{
    std::string rest(path.substr(path.find(':') + 1));
    rest.erase(0, rest.find_first_not_of('/'));
    rest.erase(rest.find_last_not_of('/') + 1);
    // A secret may itself hold slashes, but no bucket's name has a colon.
    if (const size_t at = rest.find('@');
        at != std::string::npos && rest.find(':') < rest.find('/'))
        rest.replace(0, at, "***");
    return "s3://" + rest;
}

std::string s3Key(std::string_view path)
{
    constexpr std::string_view scheme = "s3://";
    return path.starts_with(scheme) ? std::string(path.substr(scheme.size())) : "";
}

std::string s3Bucket(std::string_view path)
{
    const std::string key = s3Key(path);
    return key.substr(0, key.find('/'));
}

std::string uriOfPath(const std::string& path)
{
    return isS3Path(path) ? path : "file:" + path;
}

} // namespace bucketscope

#pragma once

#include <string>
#include <string_view>

namespace bucketscope {

/// Whether it starts with s3://, or with Hadoop's s3a:// or s3n://. What parentPath() leaves of
/// those counts too, so that it is never taken for a local path.
bool isS3Path(std::string_view path);

inline bool isRelativePath(std::string_view path)
{
    return !path.starts_with('/') && !isS3Path(path);
}

/// `s3://bucket/key`, with no slash at the end. Keys that were typed before an `@` are blanked, so
/// that no message can repeat them.
std::string normalS3Path(std::string_view path);

/// `bucket/key` of a normal path. Empty above the bucket.
std::string s3Key(std::string_view path);
std::string s3Bucket(std::string_view path);

/// For showing or in SQL: `file:/a/b`, or an S3 path as it is.
std::string uriOfPath(const std::string& path);

} // namespace bucketscope

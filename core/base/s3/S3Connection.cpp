#include "core/base/s3/S3Connection.h"

#include "core/base/Text.h"

#include <cstdlib>

namespace bucketscope {
namespace {

std::string firstSet(std::initializer_list<const char*> names, const char* otherwise = "")
{
    for (const char* name : names) {
        if (const char* value = std::getenv(name); value && *value != 0)
            return value;
    }
    return otherwise;
}

} // namespace

S3Connection S3Connection::fromEnvironment()
{
    return {firstSet({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}),
            firstSet({"AWS_REGION", "AWS_DEFAULT_REGION"}),
            firstSet({"AWS_PROFILE"}, "default"),
            firstSet({"AWS_ACCESS_KEY_ID"}),
            firstSet({"AWS_SECRET_ACCESS_KEY"}),
            firstSet({"AWS_SESSION_TOKEN"})};
}

Status S3Connection::validate() const
{
    if (endpoint.find('@') != std::string::npos)
        return fail("Keys do not belong in the endpoint. Give only its host and port.");
    if (const std::string address = lowerCase(endpoint); address.find("://") != std::string::npos &&
                                                         !address.starts_with("http://") &&
                                                         !address.starts_with("https://"))
        return fail("An endpoint starts with https:// or http://, unlike {}", endpoint);
    if (accessKey.empty() != secretKey.empty())
        return fail("An access key and its secret key are both needed.");
    return Status::OK();
}

} // namespace bucketscope

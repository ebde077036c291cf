#pragma once

#include "core/base/Errors.h"

namespace bucketscope {

/// How to reach a bucket. With neither keys nor a profile, requests are anonymous.
struct S3Connection {
    std::string endpoint; ///< `https://host:port`. Empty for the profile's, or else Amazon's.
    std::string region;   ///< Empty for the profile's, or else us-east-1.
    std::string profile;  ///< Of the AWS configuration files. Keys come before it.
    std::string accessKey;
    std::string secretKey;
    std::string sessionToken;
    /// How long the server may stay silent. A request that times out is tried once more.
    int patienceSeconds = 10;

    /// By the variables that the AWS tools read, such as AWS_ENDPOINT_URL and AWS_PROFILE.
    static S3Connection fromEnvironment();

    Status validate() const;
};

} // namespace bucketscope

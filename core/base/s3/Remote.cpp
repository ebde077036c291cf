#include "core/base/s3/Remote.h"

#include "core/base/s3/S3Path.h"
#include "core/base/s3/S3Storage.h"

#include <algorithm>

namespace bucketscope::remote {
namespace {

S3Storage* storeOf(Storage& storage, const std::string& folder)
{
    return isS3Path(folder) ? dynamic_cast<S3Storage*>(&storage) : nullptr;
}

} // namespace

Job widened(Job job, const std::string& folder)
{
    constexpr int requestsAtOnce = 16;
    if (isS3Path(folder))
        job.threads = std::max(job.threads, requestsAtOnce);
    return job;
}

Status listAhead(Storage& storage, const std::string& folder)
{
    S3Storage* store = storeOf(storage, folder);
    return store ? store->listAhead(folder) : Status::OK();
}

Status expectDownload(Storage& storage, const std::string& folder, int64_t bytes)
{
    S3Storage* store = storeOf(storage, folder);
    return store ? store->expectDownload(folder, bytes) : Status::OK();
}

Status checkLocal(const std::string& path)
{
    if (!isS3Path(path))
        return Status::OK();
    return fail("Bucketscope only reads from S3, so it cannot write {}. Choose a local place.",
                normalS3Path(path));
}

} // namespace bucketscope::remote

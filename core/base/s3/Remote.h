#pragma once

#include "core/base/Storage.h"

/// What the engine does differently for a table in an object store. For a local folder, each of
/// these does nothing.
namespace bucketscope::remote {

/// `job` with more threads, since they mostly wait for the network.
Job widened(Job job, const std::string& folder);

/// Before the folder is walked: one listing of all of it takes far fewer requests.
Status listAhead(Storage& storage, const std::string& folder);

/// Before up to `bytes` are read. Asks the user if that is a lot, and fails if they decline.
Status expectDownload(Storage& storage, const std::string& folder, int64_t bytes);

/// Refuses an S3 path as a place to write.
Status checkLocal(const std::string& path);

} // namespace bucketscope::remote

#pragma once

#include "core/base/Storage.h"
#include "core/base/s3/S3Connection.h"

#include <arrow/type_fwd.h>

#include <future>

namespace bucketscope {

class Visit;

/// Requests to one server, through Arrow's S3 file system. Each ends as soon as its visit is
/// stopped, and fails in words for the user, which never hold a key. Paths are normal S3 paths.
class S3Client {
public:
    static Result<std::shared_ptr<S3Client>> connect(S3Connection connection);

    Result<Entry> stat(const std::string& path, Visit& visit) const;
    /// In no order. A missing folder is empty.
    Result<std::vector<Entry>> list(const std::string& folder, bool recursive, Visit& visit) const;
    /// The range lies within the file.
    Result<std::shared_ptr<arrow::Buffer>> read(const Entry& file, int64_t offset, int64_t bytes,
                                                Visit& visit) const;

private:
    template <typename Call>
    auto request(const std::string& path, Visit& visit, const Call& call) const;
    Status explain(const Status& failure, const std::string& path, Visit& visit) const;

    S3Connection m_connection;
    /// Made by the first request, since Arrow first waits for those of all other clients.
    std::shared_future<Result<std::shared_ptr<arrow::fs::FileSystem>>> m_files;
};

/// `status`, for main() to return. Once S3 has been used it ends the process here instead, because
/// shutting that library down would wait for every request that Cancel left behind.
int leaveWith(int status);

} // namespace bucketscope

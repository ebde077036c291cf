#pragma once

#include "core/base/Storage.h"
#include "core/base/s3/S3Connection.h"

#include <map>

namespace bucketscope {

class S3Client;
class Visit;

/// The local disk, and `s3://` paths beside it, which are only ever read.
class S3Storage : public Storage {
public:
    /// Hears what a job is about to download, as a sentence, on any thread. A failure ends the job.
    using Ask = std::function<Status(const std::string& question, const std::stop_token& stop)>;
    static constexpr int64_t defaultDownloadLimit = int64_t{1} << 30;

    /// Create the first before other threads, since it sets a variable of the environment.
    S3Storage();

    /// An empty `bucket` stands for all that have no connection of their own.
    void connect(const std::string& bucket, S3Connection connection);
    /// A job asks, once, before it downloads more than `limit` bytes. Call it before any job.
    void askBeyond(int64_t limit, Ask ask);
    int64_t bytesFetched() const { return m_fetched; }

    Result<Entry> stat(const std::string& path) override;
    Result<std::vector<Entry>> list(const std::string& folder) override;
    Result<std::shared_ptr<arrow::io::RandomAccessFile>> openRead(const std::string& path) override;
    Result<Lock> tryLock(const std::string& path, LockMode mode) override;

    /// Lists all that is below `folder`, a thousand objects to a request, for the job's later
    /// calls.
    Status listAhead(const std::string& folder);
    Status expectDownload(const std::string& folder, int64_t bytes);

private:
    struct Bucket {
        S3Connection connection;
        std::shared_ptr<S3Client> client;
        std::atomic<bool> isSeen = false;
    };
    /// The ends of objects, where the footers are, which each query reads several times.
    struct Tails;

    Result<std::shared_ptr<Bucket>> bucketOf(const std::string& path);
    Result<std::shared_ptr<arrow::Buffer>> fetch(const S3Client& client, const Entry& file,
                                                 int64_t offset, int64_t bytes);

    int64_t m_limit = INT64_MAX;
    Ask m_ask;
    std::atomic<int64_t> m_fetched = 0;
    std::shared_ptr<Tails> m_tails;
    std::mutex m_mutex; ///< Guards the two below.
    std::map<std::string, S3Connection> m_connections;
    std::map<std::string, std::shared_ptr<Bucket>> m_buckets;
};

} // namespace bucketscope

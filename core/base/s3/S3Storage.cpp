#include "core/base/s3/S3Storage.h"

#include "core/base/Text.h"
#include "core/base/s3/S3Client.h"
#include "core/base/s3/S3File.h"
#include "core/base/s3/S3Path.h"
#include "core/base/s3/Visit.h"

#include <arrow/buffer.h>

namespace bucketscope {
namespace {

/// Outside a job, each call is a visit of its own.
std::shared_ptr<Visit> visit()
{
    return Visit::current() ? Visit::current() : std::make_shared<Visit>(std::stop_token());
}

} // namespace

struct S3Storage::Tails {
    static constexpr int64_t longest = 1 << 20;
    static constexpr int64_t mostBytes = 64 << 20;
    using Key = std::tuple<std::string, int64_t, int64_t>;

    S3File::Bytes find(const Entry& file, int64_t offset, int64_t bytes)
    {
        const std::scoped_lock lock(mutex);
        const auto found = tails.find({file.path, file.bytes, file.modified});
        const int64_t start = found == tails.end() ? INT64_MAX : file.bytes - found->second->size();
        return offset < start ? nullptr : arrow::SliceBuffer(found->second, offset - start, bytes);
    }

    void keep(const Entry& file, const S3File::Bytes& tail)
    {
        // Its time is in whole seconds, so an object this new could change again unnoticed.
        constexpr int64_t settledNanoseconds = 2'000'000'000;
        if (tail->size() > longest || nanosecondsNow() - file.modified < settledNanoseconds)
            return;
        const std::scoped_lock lock(mutex);
        if (held += tail->size(); held > mostBytes) {
            tails.clear();
            held = tail->size();
        }
        tails[{file.path, file.bytes, file.modified}] = tail;
    }

    std::mutex mutex;
    std::map<Key, S3File::Bytes> tails;
    int64_t held = 0;
};

S3Storage::S3Storage() : m_tails(std::make_shared<Tails>())
{
    // Or the AWS library would look for keys and a region at an address that nobody named.
    [[maybe_unused]] static const int once = ::setenv("AWS_EC2_METADATA_DISABLED", "true", 1);
    m_connections[""] = S3Connection::fromEnvironment();
}

void S3Storage::connect(const std::string& bucket, S3Connection connection)
{
    const std::scoped_lock lock(m_mutex);
    m_connections[bucket] = std::move(connection);
    m_buckets.clear();
}

void S3Storage::askBeyond(int64_t limit, Ask ask)
{
    m_limit = limit;
    m_ask = std::move(ask);
}

Result<std::shared_ptr<S3Storage::Bucket>> S3Storage::bucketOf(const std::string& path)
{
    const std::string name = s3Bucket(path);
    if (name.find_first_of(":@") != std::string::npos)
        return fail("Keys and servers do not belong in an S3 path. It is just s3://BUCKET/FOLDER.");
    if (name.empty())
        return fail("An S3 path names its bucket: s3://BUCKET/FOLDER.");
    const std::scoped_lock lock(m_mutex);
    std::shared_ptr<Bucket>& known = m_buckets[name];
    if (!known) {
        auto bucket = std::make_shared<Bucket>();
        bucket->connection = m_connections.at(m_connections.contains(name) ? name : "");
        ARROW_ASSIGN_OR_RAISE(bucket->client, S3Client::connect(bucket->connection));
        known = std::move(bucket);
    }
    return known;
}

Result<Entry> S3Storage::stat(const std::string& path)
{
    if (!isS3Path(path))
        return Storage::stat(path);
    if (auto listed = visit()->entry(path))
        return std::move(*listed);
    ARROW_ASSIGN_OR_RAISE(const auto bucket, bucketOf(path));
    ARROW_ASSIGN_OR_RAISE(Entry entry, bucket->client->stat(path, *visit()));
    if (!entry.exists() && !bucket->isSeen) {
        // Keys that may read only one folder are refused this, which shows that the bucket exists.
        const Result<Entry> top = bucket->client->stat("s3://" + s3Bucket(path), *visit());
        if (top.ok() && !top->exists()) {
            const std::string& endpoint = bucket->connection.endpoint;
            return fail("There is no S3 bucket named {}{}.", s3Bucket(path),
                        endpoint.empty() ? "" : " at " + endpoint);
        }
    }
    bucket->isSeen = true;
    return entry;
}

Result<std::vector<Entry>> S3Storage::list(const std::string& folder)
{
    if (!isS3Path(folder))
        return Storage::list(folder);
    const auto own = visit();
    if (auto listed = own->listing(folder))
        return std::move(*listed);
    ARROW_ASSIGN_OR_RAISE(const auto bucket, bucketOf(folder));
    ARROW_ASSIGN_OR_RAISE(auto entries, bucket->client->list(folder, false, *own));
    own->remember(folder, std::move(entries));
    return own->listing(folder).value_or(std::vector<Entry>());
}

Status S3Storage::listAhead(const std::string& folder)
{
    if (!Visit::current() || !Visit::current()->beginWalk(folder))
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto bucket, bucketOf(folder));
    ARROW_ASSIGN_OR_RAISE(auto entries, bucket->client->list(folder, true, *visit()));
    std::map<std::string, std::vector<Entry>> folders;
    for (Entry& entry : entries)
        folders[parentPath(entry.path)].push_back(std::move(entry));
    for (auto& [path, inside] : folders)
        visit()->remember(path, std::move(inside));
    return Status::OK();
}

Result<std::shared_ptr<arrow::io::RandomAccessFile>> S3Storage::openRead(const std::string& path)
{
    if (!isS3Path(path))
        return Storage::openRead(path);
    ARROW_ASSIGN_OR_RAISE(const Entry file, stat(path));
    if (!file.isFile())
        return Status::IOError("Cannot read ", path, ": there is no such object");
    ARROW_ASSIGN_OR_RAISE(const auto bucket, bucketOf(path));
    return std::make_shared<S3File>(
        file.bytes, [this, client = bucket->client, file](int64_t offset, int64_t bytes) {
            return fetch(*client, file, offset, bytes);
        });
}

Result<S3File::Bytes> S3Storage::fetch(const S3Client& client, const Entry& file, int64_t offset,
                                       int64_t bytes)
{
    if (S3File::Bytes known = m_tails->find(file, offset, bytes))
        return known;
    const auto own = visit();
    if (own->addFetched(bytes) > m_limit) {
        ARROW_RETURN_NOT_OK(own->approveOnce([&] {
            return m_ask(fmt::format("This needs to download more than {} from s3://{}.",
                                     formatBytes(m_limit), s3Bucket(file.path)),
                         own->stop());
        }));
    }
    ARROW_ASSIGN_OR_RAISE(S3File::Bytes read, client.read(file, offset, bytes, *own));
    m_fetched += bytes;
    if (offset + bytes == file.bytes)
        m_tails->keep(file, read);
    return read;
}

Status S3Storage::expectDownload(const std::string& folder, int64_t bytes)
{
    if (bytes <= m_limit)
        return Status::OK();
    const auto own = visit();
    return own->approveOnce([&] {
        return m_ask(
            fmt::format("This will download up to {} from {}.", formatBytes(bytes), folder),
            own->stop());
    });
}

Result<Lock> S3Storage::tryLock(const std::string& path, LockMode mode)
{
    // Nothing of ours writes there, so there is no one to keep out.
    return isS3Path(path) ? Lock(std::make_shared<int>()) : Storage::tryLock(path, mode);
}

} // namespace bucketscope

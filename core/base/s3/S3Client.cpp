#include "core/base/s3/S3Client.h"

#include "core/base/Secrets.h"
#include "core/base/Text.h"
#include "core/base/s3/S3Path.h"
#include "core/base/s3/Visit.h"

#include <arrow/buffer.h>
#include <arrow/filesystem/s3fs.h>

#include <algorithm>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/auth/SSOCredentialsProvider.h>
#include <aws/core/config/ConfigAndCredentialsCacheManager.h>
#include <filesystem>
#include <thread>

namespace bucketscope {
namespace {

namespace fs = arrow::fs;

bool mentions(const std::string& text, std::string_view part)
{
    return text.find(part) != std::string::npos;
}

bool isTimeout(const std::string& message)
{
    return mentions(message, "curlCode: 28");
}

/// Arrow's own strategy goes on for minutes when a server is silent.
class FewRetries : public fs::S3RetryStrategy {
public:
    bool ShouldRetry(const AWSErrorDetail& error, int64_t retries) override
    {
        return error.should_retry && retries < (isTimeout(error.message) ? 1 : 4);
    }
    int64_t CalculateDelayBeforeNextRetry(const AWSErrorDetail& /*error*/, int64_t retries) override
    {
        return int64_t{50} << retries;
    }
};

/// Unlike the default chain, it asks no host that the profile does not name.
class ProfileKeys : public Aws::Auth::AWSCredentialsProviderChain {
public:
    explicit ProfileKeys(const std::string& profile)
    {
        using namespace Aws::Auth;
        AddProvider(std::make_shared<ProfileConfigFileAWSCredentialsProvider>(profile.c_str()));
        AddProvider(std::make_shared<ProcessCredentialsProvider>(profile));
        AddProvider(std::make_shared<SSOCredentialsProvider>(profile));
    }
};

Status applyProfile(S3Connection& connection, fs::S3Options& options)
{
    const std::string& name = connection.profile;
    Aws::Config::ReloadCachedConfigFile();
    Aws::Config::ReloadCachedCredentialsFile();
    if (connection.region.empty())
        connection.region = Aws::Config::GetCachedConfigValue(name, "region");
    if (connection.endpoint.empty())
        connection.endpoint = Aws::Config::GetCachedConfigValue(name, "endpoint_url");
    if (!connection.accessKey.empty())
        return Status::OK();
    if (Aws::Config::HasCachedConfigProfile(name) || Aws::Config::HasCachedCredentialsProfile(name))
        options.credentials_provider = std::make_shared<ProfileKeys>(name);
    else if (name != "default")
        return fail("There is no profile named {} in the AWS configuration files.", name);
    return Status::OK();
}

void applyEndpoint(std::string endpoint, fs::S3Options& options)
{
    if (const size_t end = endpoint.find("://"); end != std::string::npos) {
        options.scheme = lowerCase(endpoint.substr(0, end));
        endpoint.erase(0, end + 3);
    }
    options.endpoint_override = endpoint.substr(0, endpoint.find_last_not_of('/') + 1);
}

/// The place for trusted certificates that is built into curl holds only where it was built.
std::string trustedCertificates()
{
    std::error_code ignored;
    for (const char* file : {const_cast<const char*>(std::getenv("AWS_CA_BUNDLE")),
                             "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/cert.pem",
                             "/etc/ssl/ca-bundle.pem"}) {
        if (file && std::filesystem::exists(file, ignored))
            return file;
    }
    return "";
}

Entry entryOf(const fs::FileInfo& info)
{
    Entry entry{"s3://" + info.path()};
    if (info.IsDirectory())
        entry.kind = Entry::Kind::Folder;
    else if (info.IsFile())
        entry = {entry.path, Entry::Kind::File, info.size(),
                 info.mtime().time_since_epoch().count()};
    // A listing gives milliseconds, and the object's own header whole seconds.
    entry.modified -= entry.modified % 1'000'000'000;
    return entry;
}

} // namespace

Result<std::shared_ptr<S3Client>> S3Client::connect(S3Connection connection)
{
    ARROW_RETURN_NOT_OK(fs::EnsureS3Initialized());
    fs::S3Options options = fs::S3Options::Anonymous();
    if (!connection.profile.empty())
        ARROW_RETURN_NOT_OK(applyProfile(connection, options));
    ARROW_RETURN_NOT_OK(connection.validate());
    if (!connection.accessKey.empty())
        options.ConfigureAccessKey(connection.accessKey, connection.secretKey,
                                   connection.sessionToken);
    applyEndpoint(connection.endpoint, options);
    options.region = connection.region.empty() ? "us-east-1" : connection.region;
    options.connect_timeout = options.request_timeout = connection.patienceSeconds;
    options.retry_strategy = std::make_shared<FewRetries>();
    options.tls_ca_file_path = trustedCertificates();

    auto client = std::make_shared<S3Client>();
    client->m_connection = std::move(connection);
    client->m_files = std::async(std::launch::deferred, [options] {
        return Result<std::shared_ptr<fs::FileSystem>>(fs::S3FileSystem::Make(options));
    });
    return client;
}

/// Arrow cannot interrupt a request, so it runs on a thread that a cancel leaves behind. `call`
/// owns all that it uses.
template <typename Call>
auto S3Client::request(const std::string& path, Visit& visit, const Call& call) const
{
    using Answer = std::invoke_result_t<Call, fs::FileSystem&>;
    const auto mayGoOn = [&visit] {
        return visit.stop().stop_requested() ? Status::Cancelled("Cancelled") : visit.failure();
    };
    if (const Status status = mayGoOn(); !status.ok())
        return Answer(status);
    std::packaged_task<Answer()> task([files = m_files, call] {
        return files.get().ok() ? call(**files.get()) : Answer(files.get().status());
    });
    std::future<Answer> future = task.get_future();
    std::thread(std::move(task)).detach();
    while (future.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        if (const Status status = mayGoOn(); !status.ok())
            return Answer(status);
    }
    Answer answer = future.get();
    return answer.ok() ? answer : Answer(explain(answer.status(), path, visit));
}

Status S3Client::explain(const Status& failure, const std::string& path, Visit& visit) const
{
    std::string reason = failure.message();
    const bool isNetwork = mentions(reason, "NETWORK_CONNECTION") || mentions(reason, "curlCode");
    const bool isSilence = isTimeout(reason);
    const bool isRefusal = mentions(reason, "ACCESS_DENIED") || mentions(reason, "SIGNATURE") ||
                           mentions(reason, "ACCESS_KEY");
    // Arrow starts with the names of the call and of the error's code.
    if (constexpr std::string_view start = " operation: "; mentions(reason, start))
        reason.erase(0, reason.find(start) + start.size());
    if (reason.starts_with("curlCode")) {
        reason.erase(0, reason.find(' ', reason.find(',')) + 1);
        reason.resize(std::min(reason.find("; Details"), reason.size()));
    }
    for (const std::string& secret :
         {m_connection.secretKey, m_connection.sessionToken, m_connection.accessKey})
        reason = blanked(std::move(reason), secret);
    const std::string server = m_connection.endpoint.empty() ? "Amazon S3" : m_connection.endpoint;
    if (isSilence) {
        return visit.abandon(Status::IOError(
            fmt::format("{} has stopped answering: it was silent for {}, twice, about {}.", server,
                        counted(m_connection.patienceSeconds, "second"), path)));
    }
    if (isNetwork) {
        return visit.abandon(Status::IOError(fmt::format(
            "Cannot reach {} for {}. Check the endpoint, and that the server is up. ({})", server,
            path, reason)));
    }
    if (isRefusal) {
        return Status::IOError(fmt::format(
            "{} refused access to {}. Check the keys or the profile, and that they may list and "
            "read this bucket.",
            server, path));
    }
    return Status::IOError(fmt::format("Cannot read {} from {}: {}", path, server, reason));
}

Result<Entry> S3Client::stat(const std::string& path, Visit& visit) const
{
    return request(path, visit, [key = s3Key(path)](fs::FileSystem& files) {
        return files.GetFileInfo(key).Map(entryOf);
    });
}

Result<std::vector<Entry>> S3Client::list(const std::string& folder, bool recursive,
                                          Visit& visit) const
{
    fs::FileSelector selector;
    selector.base_dir = s3Key(folder);
    selector.allow_not_found = true;
    selector.recursive = recursive;
    ARROW_ASSIGN_OR_RAISE(const auto found,
                          request(folder, visit, [selector](fs::FileSystem& files) {
                              return files.GetFileInfo(selector);
                          }));
    std::vector<Entry> entries;
    for (const fs::FileInfo& info : found) {
        // Hadoop on EMR marks each folder with such an empty object beside it.
        if (!info.path().ends_with("_$folder$"))
            entries.push_back(entryOf(info));
    }
    return entries;
}

Result<std::shared_ptr<arrow::Buffer>> S3Client::read(const Entry& file, int64_t offset,
                                                      int64_t bytes, Visit& visit) const
{
    fs::FileInfo info(s3Key(file.path), fs::FileType::File);
    info.set_size(file.bytes);
    auto read = request(file.path, visit, [info, offset, bytes](fs::FileSystem& files) {
        return files.OpenInputFile(info).Map(
            [&](const auto& input) { return input->ReadAt(offset, bytes); });
    });
    if (read.ok() && (*read)->size() < bytes)
        return Status::IOError(file.path, " has changed since it was listed. Try again.");
    return read;
}

int leaveWith(int status)
{
    if (!fs::IsS3Initialized())
        return status;
    std::fflush(nullptr);
    std::_Exit(status);
}

} // namespace bucketscope

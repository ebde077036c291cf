#include "tests/support/S3Server.h"

#include "core/base/Storage.h"
#include "tests/support/Testing.h"

#include <arrow/filesystem/localfs.h>
#include <arrow/filesystem/s3fs.h>

#include <QStandardPaths>

#include <arpa/inet.h>
#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace bucketscope::testing {
namespace {

int freePort()
{
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    const int probe = ::socket(AF_INET, SOCK_STREAM, 0);
    if (probe < 0 || ::bind(probe, reinterpret_cast<sockaddr*>(&address), size) != 0 ||
        ::getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size) != 0)
        must(fail("There is no free port"));
    ::close(probe);
    return ntohs(address.sin_port);
}

std::shared_ptr<arrow::fs::FileSystem> filesAt(const S3Connection& connection)
{
    must(arrow::fs::EnsureS3Initialized());
    auto options = arrow::fs::S3Options::FromAccessKey(connection.accessKey, connection.secretKey);
    options.scheme = "http";
    options.endpoint_override = connection.endpoint.substr(std::string_view("http://").size());
    options.region = connection.region;
    options.allow_bucket_creation = true;
    options.allow_delayed_open = true; // One request for each small file.
    options.background_writes = false;
    return must(arrow::fs::S3FileSystem::Make(options));
}

} // namespace

bool S3Server::isInstalled()
{
    return !QStandardPaths::findExecutable("minio").isEmpty();
}

S3Server::S3Server()
{
    const std::string address = fmt::format("127.0.0.1:{}", freePort());
    m_connection = {"http://" + address, "us-east-1", "", "tester", "a-secret/of-the-test"};
    // No test may reach another server, or use the keys of whoever runs it.
    for (const auto& [name, value] : {std::pair("AWS_EC2_METADATA_DISABLED", std::string("true")),
                                      {"AWS_ENDPOINT_URL_S3", m_connection.endpoint},
                                      {"AWS_REGION", m_connection.region},
                                      {"AWS_ACCESS_KEY_ID", m_connection.accessKey},
                                      {"AWS_SECRET_ACCESS_KEY", m_connection.secretKey},
                                      {"AWS_SESSION_TOKEN", ""},
                                      {"AWS_PROFILE", ""},
                                      {"AWS_CONFIG_FILE", "/dev/null"},
                                      {"AWS_SHARED_CREDENTIALS_FILE", "/dev/null"}})
        qputenv(name, value.c_str());

    m_process.setEnvironment({"HOME=" + m_folder.path(), "MINIO_UPDATE=off", "MINIO_BROWSER=off",
                              "MINIO_CALLHOME_ENABLE=off", "MINIO_CI_CD=on",
                              "_MINIO_DRIVE_SYNC=off",
                              QString("MINIO_ROOT_USER=") + m_connection.accessKey.c_str(),
                              QString("MINIO_ROOT_PASSWORD=") + m_connection.secretKey.c_str()});
    m_process.setChildProcessModifier([] { ::prctl(PR_SET_PDEATHSIG, SIGKILL); });
    m_process.start("minio",
                    {"server", "--quiet", "--address", address.c_str(), m_folder.filePath("data")});
    const auto files = filesAt(m_connection);
    if (!QTest::qWaitFor([&] { return files->CreateDir("lake").ok(); }, 60'000))
        must(fail("MinIO did not start: {}", m_process.readAllStandardError().toStdString()));
}

S3Server::~S3Server()
{
    kill();
}

void S3Server::upload(const std::string& folder, const std::string& name) const
{
    const auto local = std::make_shared<arrow::fs::LocalFileSystem>();
    const auto files = filesAt(m_connection);
    arrow::fs::FileSelector all;
    all.base_dir = folder;
    all.recursive = true;
    std::vector<arrow::fs::FileLocator> from;
    std::vector<arrow::fs::FileLocator> to;
    for (const arrow::fs::FileInfo& file : must(local->GetFileInfo(all))) {
        if (file.IsFile()) {
            from.push_back({local, file.path()});
            to.push_back({files, childPath("lake", name) + file.path().substr(folder.size())});
        }
    }
    must(arrow::fs::CopyFiles(from, to));
}

void S3Server::setStalled(bool stalled) const
{
    if (m_process.processId() > 0)
        ::kill(static_cast<pid_t>(m_process.processId()), stalled ? SIGSTOP : SIGCONT);
}

void S3Server::kill()
{
    m_process.kill();
    m_process.waitForFinished();
}

} // namespace bucketscope::testing

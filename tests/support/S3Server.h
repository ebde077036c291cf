#pragma once

#include "core/base/s3/S3Connection.h"

#include <QProcess>
#include <QTemporaryDir>

namespace bucketscope::testing {

/// A real MinIO on a free loopback port, with one bucket, `lake`.
class S3Server {
public:
    /// `./run test` installs it.
    static bool isInstalled();

    S3Server();
    S3Server(const S3Server&) = delete;
    S3Server& operator=(const S3Server&) = delete;
    ~S3Server();

    const S3Connection& connection() const { return m_connection; }
    /// Copies a local folder to `s3://lake/name`.
    void upload(const std::string& folder, const std::string& name) const;
    /// A stalled server takes connections, and answers none.
    void setStalled(bool stalled) const;
    void kill();

private:
    QTemporaryDir m_folder;
    QProcess m_process;
    S3Connection m_connection;
};

} // namespace bucketscope::testing

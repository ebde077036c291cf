#pragma once

#include "core/base/s3/S3Connection.h"

#include <QObject>

#include <map>
#include <set>

class QStatusBar;

namespace bucketscope {
class S3Storage;
}

namespace bucketscope::ui {

class Workspace;

/// The window's side of S3: the connection of each bucket, the question before a large download,
/// and the count of bytes fetched. All but the keys is remembered between runs.
class S3Access : public QObject {
    Q_OBJECT

public:
    S3Access(std::shared_ptr<S3Storage> storage, QWidget* window);

    /// The count starts afresh with each folder that `workspace` opens.
    void addTo(QStatusBar* bar, const Workspace* workspace);
    /// Asks for the connection first, unless that of the bucket is known.
    void open(const QString& path);
    void ask(const QString& path = {});

Q_SIGNALS:
    void opened(const QString& path);

private:
    void keep(const std::string& bucket, const S3Connection& connection);

    std::shared_ptr<S3Storage> m_storage;
    QWidget* m_window;
    int64_t m_fetchedBefore = 0;

    std::map<std::string, S3Connection> m_connections;
    std::set<std::string> m_awaitingKeys; ///< Buckets that were opened with keys in an earlier run.
};

} // namespace bucketscope::ui

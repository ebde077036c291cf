#include "ui/remote/S3Access.h"

#include "core/base/Text.h"
#include "core/base/s3/S3Path.h"
#include "core/base/s3/S3Storage.h"
#include "ui/remote/S3Dialog.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"

#include <QCoreApplication>
#include <QPointer>
#include <QSettings>
#include <QStatusBar>
#include <QTimer>

#include <future>

namespace bucketscope::ui {

namespace {

constexpr auto group = "s3";

/// On a worker thread, which waits for the answer.
Status askToDownload(const QPointer<QWidget>& window, const std::string& question,
                     const std::stop_token& stop)
{
    auto answer = std::make_shared<std::promise<void>>();
    const std::future<void> answered = answer->get_future();
    const auto agrees = std::make_shared<std::atomic<bool>>(false);
    // The promise is broken when the dialog goes, whichever button closed it.
    QMetaObject::invokeMethod(qApp, [window, question, agrees, answer = std::move(answer)] {
        if (window)
            confirm(window, qs(question),
                    "That may take long, and your provider may charge for it.", "Download",
                    [agrees, answer] { *agrees = true; });
    });
    while (!stop.stop_requested() &&
           answered.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    }
    return *agrees ? Status::OK() : Status::Cancelled("Cancelled");
}

} // namespace

S3Access::S3Access(std::shared_ptr<S3Storage> storage, QWidget* window)
    : QObject(window), m_storage(std::move(storage)), m_window(window)
{
    QSettings settings;
    const qint64 limit =
        settings.value("downloadLimit", qint64{S3Storage::defaultDownloadLimit}).toLongLong();
    m_storage->askBeyond(limit, std::bind_front(askToDownload, QPointer(window)));
    settings.beginGroup(group);
    for (const QString& name : settings.childGroups()) {
        const auto saved = [&](const char* key) {
            return settings.value(name + '/' + key).toString().toStdString();
        };
        const std::string bucket = name.toStdString();
        m_connections[bucket] = {saved("endpoint"), saved("region"), saved("profile")};
        m_storage->connect(bucket, m_connections[bucket]);
        if (settings.value(name + "/usesKeys").toBool())
            m_awaitingKeys.insert(bucket);
    }
}

void S3Access::addTo(QStatusBar* bar, const Workspace* workspace)
{
    auto* fetched = new Label({}, Label::Tone::Muted);
    fetched->setAccessibleName("Fetched from S3");
    fetched->setToolTip("Since this folder was opened. Footers and small files are fetched once.");
    bar->addPermanentWidget(fetched);
    fetched->hide();
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, fetched, [this, fetched, workspace] {
        const int64_t bytes = m_storage->bytesFetched() - m_fetchedBefore;
        fetched->setText(qs("Fetched " + formatBytes(bytes) + " from S3"));
        fetched->setVisible(bytes > 0 || isS3Path(workspace->warehouse().root()));
    });
    connect(workspace, &Workspace::warehouseChanged, this,
            [this, workspace, root = std::string()]() mutable {
                if (root != workspace->warehouse().root())
                    m_fetchedBefore = m_storage->bytesFetched();
                root = workspace->warehouse().root();
            });
    timer->start(250);
}

void S3Access::open(const QString& path)
{
    const std::string normal = normalS3Path(path.toStdString());
    const std::string bucket = s3Bucket(normal);
    const bool isKnown = m_connections.contains(bucket)
                             ? !m_awaitingKeys.contains(bucket)
                             : !S3Connection::fromEnvironment().accessKey.empty();
    if (isKnown)
        Q_EMIT opened(qs(normal));
    else
        ask(qs(normal));
}

void S3Access::ask(const QString& path)
{
    const QString wanted = path.isEmpty() ? QSettings().value("lastS3Path").toString() : path;
    const std::string bucket = s3Bucket(wanted.toStdString());
    const auto known = m_connections.find(bucket);
    auto* dialog = new S3Dialog(
        wanted, known == m_connections.end() ? S3Connection::fromEnvironment() : known->second,
        m_awaitingKeys.contains(bucket), m_window);
    connect(dialog, &S3Dialog::succeeded, this, [this, dialog](const QString& chosen) {
        keep(s3Bucket(chosen.toStdString()), dialog->connection());
        QSettings().setValue("lastS3Path", chosen);
        Q_EMIT opened(chosen);
    });
    dialog->open();
}

void S3Access::keep(const std::string& bucket, const S3Connection& connection)
{
    m_connections[bucket] = connection;
    m_awaitingKeys.erase(bucket);
    m_storage->connect(bucket, connection);
    QSettings settings;
    settings.beginGroup(group + ('/' + qs(bucket)));
    settings.setValue("endpoint", qs(connection.endpoint));
    settings.setValue("region", qs(connection.region));
    settings.setValue("profile", qs(connection.profile));
    settings.setValue("usesKeys", !connection.accessKey.empty());
}

} // namespace bucketscope::ui

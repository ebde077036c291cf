#include "ui/remote/RunOnButton.h"

#include "core/cluster/Cluster.h"
#include "ui/remote/ClusterDialog.h"
#include "ui/widgets/Controls.h"

#include <QMenu>
#include <QSettings>

namespace bucketscope::ui {

namespace {

constexpr auto savedKey = "clusters";
constexpr int mostSaved = 8;

/// As saved: the URL without secrets, the user, beeline, and whether there were any secrets.
QStringList savedFormOf(const ClusterConnection& connection)
{
    const bool hasSecrets =
        !connection.password.empty() || connection.publicUrl() != connection.url;
    return {qs(connection.publicUrl()), qs(connection.user), qs(connection.beeline),
            hasSecrets ? "ask" : ""};
}

ClusterConnection connectionOf(const QStringList& saved)
{
    return {saved.value(0).toStdString(), saved.value(1).toStdString(), "",
            saved.value(2).toStdString()};
}

/// Those that were made since the program started, secrets and all, by their saved form.
QMap<QStringList, ClusterConnection>& unlocked()
{
    static QMap<QStringList, ClusterConnection> connections;
    return connections;
}

void remember(const ClusterConnection& connection)
{
    const QStringList saved = savedFormOf(connection);
    unlocked()[saved] = connection;
    QStringList all = QSettings().value(savedKey).toStringList();
    all.removeIf([&](const QString& old) { return old.split('\t').mid(0, 2) == saved.mid(0, 2); });
    all.prepend(saved.join('\t'));
    QSettings().setValue(savedKey, all.mid(0, mostSaved));
}

} // namespace

RunOnButton::RunOnButton(QString here) : m_here(std::move(here))
{
    setAccessibleName("Run on");
    setProperty("look", "menu");
    setAutoDefault(false);
    setFocusPolicy(Qt::TabFocus);
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, &RunOnButton::fillMenu);
    use(nullptr);
}

void RunOnButton::fillMenu()
{
    menu()->clear();
    const auto add = [this](const QString& caption, bool isChosen, const auto& choose) {
        QAction* action = menu()->addAction(plainCaption(caption), this, choose);
        action->setCheckable(true);
        action->setChecked(isChosen);
    };
    add(m_here.left(1).toUpper() + m_here.mid(1), !m_cluster, [this] { use(nullptr); });
    const QStringList all = QSettings().value(savedKey).toStringList();
    for (const QString& each : all) {
        const QStringList saved = each.split('\t');
        add(saved.value(1) + " at " + saved.value(0).section("://", 1),
            m_cluster && savedFormOf(m_cluster->connection()) == saved, [this, saved] {
                if (unlocked().contains(saved) || saved.value(3).isEmpty())
                    use(std::make_shared<Cluster>(unlocked().value(saved, connectionOf(saved))));
                else
                    ask(connectionOf(saved));
            });
    }
    menu()->addSeparator();
    menu()->addAction("Connect to a cluster…", this, [this, all] {
        ClusterConnection known{.user = qEnvironmentVariable("USER").toStdString()};
        ask(all.isEmpty() ? known : connectionOf(all.front().split('\t')));
    });
    if (!all.isEmpty()) {
        menu()->addAction("Forget these clusters", this, [this] {
            QSettings().remove(savedKey);
            unlocked().clear();
            use(nullptr);
        });
    }
}

void RunOnButton::ask(const ClusterConnection& known)
{
    auto* dialog = new ClusterDialog(known, window());
    connect(dialog, &ClusterDialog::connected, this,
            [this](const std::shared_ptr<Cluster>& cluster) {
                remember(cluster->connection());
                use(cluster);
            });
    dialog->open();
}

void RunOnButton::use(std::shared_ptr<Cluster> cluster)
{
    m_cluster = std::move(cluster);
    const QString place = m_cluster ? qs(m_cluster->connection().server()) : m_here;
    setText(plainCaption("Run on: " + fontMetrics().elidedText(place, Qt::ElideMiddle, 170)));
    Q_EMIT changed();
}

} // namespace bucketscope::ui

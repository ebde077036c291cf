#include "ui/remote/ClusterDialog.h"

#include "core/cluster/Cluster.h"
#include "ui/remote/Fields.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

ClusterDialog::ClusterDialog(const ClusterConnection& known, QWidget* parent)
    : JobDialog("Connect to a cluster", "Connect", parent)
{
    QFormLayout* rows = makeForm(form());
    m_url = addField(rows, "JDBC URL", known.url, "jdbc:hive2://host:10000/default");
    m_user = addField(rows, "User", known.user);
    m_password = addField(rows, "Password", {}, "If the server asks for one", QLineEdit::Password);
    m_beeline = addField(rows, "beeline", known.beeline, "Its path, or its name if it is in PATH");
    rows->addRow(
        Label::paragraph("HiveServer2 or Spark's Thrift server is reached through your own "
                         "beeline program. Passwords are never saved."));
    setMinimumWidth(560);
    (known.url.empty() ? m_url : m_password)->setFocus();
}

void ClusterDialog::start()
{
    const auto cluster = std::make_shared<Cluster>(ClusterConnection{
        typedIn(m_url), typedIn(m_user), m_password->text().toStdString(), typedIn(m_beeline)});
    task()->start([cluster](const Job& job) { return cluster->engine(job).status(); },
                  [this, cluster](const Status& status) {
                      if (!status.ok())
                          return showFailure(status.IsCancelled() ? fail("Cancelled.") : status);
                      Q_EMIT connected(cluster);
                      accept();
                  });
}

} // namespace bucketscope::ui

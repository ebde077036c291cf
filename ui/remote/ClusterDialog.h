#pragma once

#include "core/cluster/ClusterConnection.h"
#include "ui/import/JobDialog.h"

class QLineEdit;

namespace bucketscope {
class Cluster;
}

namespace bucketscope::ui {

/// Asks how to reach a cluster, and connects to it.
class ClusterDialog : public JobDialog {
    Q_OBJECT

public:
    ClusterDialog(const ClusterConnection& known, QWidget* parent);

Q_SIGNALS:
    void connected(const std::shared_ptr<bucketscope::Cluster>& cluster);

private:
    void start() override;

    QLineEdit* m_url = nullptr;
    QLineEdit* m_user = nullptr;
    QLineEdit* m_password = nullptr;
    QLineEdit* m_beeline = nullptr;
};

} // namespace bucketscope::ui

#pragma once

#include <QPushButton>

#include <memory>

namespace bucketscope {
class Cluster;
struct ClusterConnection;
} // namespace bucketscope

namespace bucketscope::ui {

/// Chooses between this computer and a cluster. Each button has a session of its own there, and
/// all offer the same clusters, which are remembered without their passwords.
class RunOnButton : public QPushButton {
    Q_OBJECT

public:
    /// `here` is what it says while no cluster is chosen.
    explicit RunOnButton(QString here = "this computer");

    /// Null for this computer.
    const std::shared_ptr<Cluster>& cluster() const { return m_cluster; }

Q_SIGNALS:
    void changed();

private:
    void fillMenu();
    void ask(const ClusterConnection& known);
    void use(std::shared_ptr<Cluster> cluster);

    QString m_here;
    std::shared_ptr<Cluster> m_cluster;
};

} // namespace bucketscope::ui

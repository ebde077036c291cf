#pragma once

#include <QObject>

class QAction;

namespace bucketscope::ui {

class Task;
class Workspace;

/// What the menu and the tool bar offer for the selected table: its DDL, its report, and
/// registering it on a cluster.
class TableActions : public QObject {
    Q_OBJECT

public:
    TableActions(Workspace* workspace, QWidget* window);

    QList<QAction*> actions() const { return {m_ddl, m_report}; }
    QAction* registering() const { return m_register; }
    Task* task() const { return m_task; }
    /// Declares the layout that the check found, as DDL that the user can edit or forget.
    void useDetectedLayout();

Q_SIGNALS:
    void finished(const QString& summary);

private:
    void update();
    void exportReport();

    Workspace* m_workspace;
    QWidget* m_window;
    Task* m_task;
    QAction* m_ddl;
    QAction* m_report;
    QAction* m_register;
};

} // namespace bucketscope::ui

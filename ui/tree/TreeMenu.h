#pragma once

#include "core/sql/Statement.h"
#include "ui/tree/WarehouseModel.h"

class QMenu;

namespace bucketscope::ui {

class Task;

/// The tree's context menu, and the DDL behind it. It asks before anything is deleted.
class TreeMenu : public QObject {
    Q_OBJECT

public:
    TreeMenu(Workspace* workspace, QWidget* window);

    void popUp(const WarehouseModel::Item& item, QPoint position);
    void createDatabase();
    Task* task() const { return m_task; }

Q_SIGNALS:
    void newTableRequested();
    void importRequested();
    void sqlRequested(const QString& text);
    void finished(const QString& summary);

private:
    void addBrowsingActions(QMenu* menu, const WarehouseModel::Item& item);
    void addDatabaseActions(QMenu* menu, const std::string& database);
    void addTableActions(QMenu* menu, const TableName& name);
    void addTableChanges(QMenu* menu, const SnapshotPtr& table);
    void addReadingActions(QMenu* menu, const SnapshotPtr& table, const TablePart& part);
    void addPartActions(QMenu* menu, const SnapshotPtr& table, const TablePart& part);
    void rename(const TableName& name);
    void addColumn(const SnapshotPtr& table);
    void addDestructive(QMenu* menu, const QString& verb, const std::string& subject,
                        const std::string& loss, const sql::Statement& statement);
    void run(const sql::Statement& statement, const TableName& selectAfter = {});

    Workspace* m_workspace;
    QWidget* m_window;
    Task* m_task;
};

} // namespace bucketscope::ui

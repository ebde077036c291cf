#pragma once

#include "core/warehouse/Warehouse.h"

#include <QMainWindow>

class QSplitter;
class QTabWidget;

namespace bucketscope::ui {

class FindingsCard;
class JobDialog;
class Label;
class S3Access;
class SqlTab;
class TableActions;
class Task;
class TreeMenu;
class TreePanel;
class Workspace;

/// The tree, the tabs and the menus around one warehouse.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    enum Tab { Layout, Data, Sample, Design, Sql, Learn };

    /// Applies the chosen appearance. A window is built much sooner before that than after.
    static void prepareApplication();

    explicit MainWindow(StoragePtr storage = std::make_shared<Storage>());

    /// What was last open, or the demo.
    void openLast();
    /// A warehouse of ours, or else anyone's folder or file, read-only.
    void openFolder(const QString& folder);
    void openDemo();
    /// A script is loaded, a CSV file imported, and all else goes to openFolder().
    void openPath(const QString& path);

    Workspace* workspace() const { return m_workspace; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    static QStringList recentFolders();

    /// The last one that could be written to, or the demo.
    static QString ownWarehouse();

    void buildTabs();
    QWidget* makeDesignTab(const FindingsCard* findings);
    void buildLearnTab();
    void buildCentre();
    void buildFileMenu();
    void buildToolBar(const QList<QAction*>& first);
    void buildViewMenu();
    void buildStatusBar();
    /// With the keyboard focus.
    void goTo(int tab);
    void fillRecent(QMenu* menu);
    void adopt(const Warehouse& warehouse, const QString& folder);
    void openDialog(JobDialog* dialog);
    bool isWriting() const;
    void chooseImport();
    void importFile(const QString& path);
    void newTable();
    void showInSql(const QString& text);
    void announceSuccess(const QString& text);
    void announceFailure(const QString& text);

    Workspace* m_workspace;
    Task* m_opening;
    TreePanel* m_tree;
    TreeMenu* m_treeMenu;
    TableActions* m_tableActions;
    S3Access* m_s3 = nullptr; ///< Null if the storage reaches only local disks.
    QTabWidget* m_tabs;
    SqlTab* m_sql;
    QSplitter* m_splitter = nullptr;
    QWidget* m_banner = nullptr;
    Label* m_bannerText;
    Label* m_status;
    /// A file to import as soon as a warehouse is open.
    QString m_waitingImport;
    /// A table to select then.
    TableName m_waitingTable;
};

} // namespace bucketscope::ui

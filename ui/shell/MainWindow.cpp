#include "ui/shell/MainWindow.h"

#include "core/base/s3/S3Path.h"
#include "core/base/s3/S3Storage.h"
#include "ui/data/DataTab.h"
#include "ui/design/DesignTab.h"
#include "ui/design/RewriteDialog.h"
#include "ui/import/ImportDialog.h"
#include "ui/import/NewTableDialog.h"
#include "ui/layout/FindingsCard.h"
#include "ui/layout/LayoutTab.h"
#include "ui/learn/LearnTab.h"
#include "ui/remote/S3Access.h"
#include "ui/sample/SampleTab.h"
#include "ui/shell/DemoWarehouse.h"
#include "ui/shell/TableActions.h"
#include "ui/shell/Workspace.h"
#include "ui/sql/ScriptFile.h"
#include "ui/sql/SqlEditor.h"
#include "ui/sql/SqlTab.h"
#include "ui/tree/TreeMenu.h"
#include "ui/tree/TreePanel.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Task.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDir>
#include <QMimeData>
#include <QSettings>
#include <QSplitter>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolBar>

#include <algorithm>

namespace bucketscope::ui {

namespace {

constexpr int recentCount = 8;

QString droppedPath(const QDropEvent* event)
{
    const QList<QUrl> urls = event->mimeData()->urls();
    return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

bool isForImport(const QFileInfo& file)
{
    const QStringList suffixes = file.completeSuffix().toLower().split('.');
    return suffixes.contains("csv") || suffixes.contains("tsv") || suffixes.contains("txt");
}

} // namespace

MainWindow::MainWindow(StoragePtr storage)
    : m_workspace(new Workspace(std::move(storage), this)), m_opening(new Task(this)),
      m_tree(new TreePanel(m_workspace)), m_treeMenu(new TreeMenu(m_workspace, this)),
      m_tableActions(new TableActions(m_workspace, this)), m_tabs(new QTabWidget),
      m_sql(new SqlTab(m_workspace)), m_bannerText(Label::paragraph()), m_status(Label::elided())
{
    setWindowTitle("Bucketscope");
    setWindowIcon(QIcon(":/icons/bucketscope.svg"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    m_sql->editor()->setAcceptDrops(false);
    if (auto s3 = std::dynamic_pointer_cast<S3Storage>(m_workspace->warehouse().storage())) {
        m_s3 = new S3Access(std::move(s3), this);
        connect(m_s3, &S3Access::opened, this, &MainWindow::openFolder);
    }
    buildTabs();
    buildCentre();
    buildFileMenu();
    buildViewMenu();
    buildStatusBar();
    if (!restoreGeometry(QSettings().value("window/geometry").toByteArray()))
        resize(QSize(1360, 840).boundedTo(screen()->availableSize() - QSize(0, 32)));

    connect(m_tree, &TreePanel::menuRequested, m_treeMenu, &TreeMenu::popUp);
    connect(m_treeMenu, &TreeMenu::newTableRequested, this, &MainWindow::newTable);
    connect(m_treeMenu, &TreeMenu::importRequested, this, &MainWindow::chooseImport);
    connect(m_treeMenu, &TreeMenu::sqlRequested, this, &MainWindow::showInSql);
    connect(m_treeMenu, &TreeMenu::finished, this, &MainWindow::announceSuccess);
    connect(m_tableActions, &TableActions::finished, this, &MainWindow::announceSuccess);
    connect(m_workspace, &Workspace::failed, this, &MainWindow::announceFailure);
    connect(m_workspace, &Workspace::catalogChanged, this, [this] {
        if (!m_waitingImport.isEmpty() && !m_workspace->databases().empty())
            importFile(std::exchange(m_waitingImport, {}));
    });
    // Other programs may have changed the warehouse meanwhile. Each look at S3 is paid for, so
    // that waits for F5.
    connect(qApp, &QApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
        if (state == Qt::ApplicationActive && m_workspace->isSettled() &&
            !isS3Path(m_workspace->warehouse().root()))
            m_workspace->refresh();
    });
}

void MainWindow::buildTabs()
{
    auto* layout = new LayoutTab(m_workspace);
    auto* sample = new SampleTab(m_workspace);
    m_tabs->setAccessibleName("Views");
    m_tabs->addTab(layout, "Layout");
    m_tabs->addTab(new DataTab(m_workspace), "Data");
    m_tabs->addTab(sample, "Sample");
    m_tabs->addTab(makeDesignTab(layout->findings()), "Design");
    m_tabs->addTab(m_sql, "SQL");
    buildLearnTab();
    connect(layout, &LayoutTab::rowsRequested, this, [this] { goTo(Data); });
    connect(layout, &LayoutTab::sqlRequested, this, &MainWindow::showInSql);
    connect(layout, &LayoutTab::detectedLayoutAccepted, m_tableActions,
            &TableActions::useDetectedLayout);
    connect(m_tree, &TreePanel::rowsRequested, this, [this] { m_tabs->setCurrentIndex(Data); });
    connect(sample, &SampleTab::sqlRequested, this, &MainWindow::showInSql);
}

/// Lessons have tables of their own, so the tree makes way for them.
void MainWindow::buildLearnTab()
{
    auto* learn = new LearnTab;
    m_tabs->addTab(learn, "Learn");
    const auto makeRoom = [this, learn] {
        const bool isLearning = m_tabs->currentWidget() == learn;
        const bool isProjecting = isLearning && learn->isProjecting();
        m_tree->setHidden(isLearning);
        findChild<QToolBar*>(Qt::FindDirectChildrenOnly)->setHidden(isProjecting);
        statusBar()->setHidden(isProjecting);
    };
    connect(m_tabs, &QTabWidget::currentChanged, learn, makeRoom);
    connect(learn, &LearnTab::projectingChanged, learn, makeRoom);
}

QWidget* MainWindow::makeDesignTab(const FindingsCard* findings)
{
    auto* design = new DesignTab(m_workspace);
    connect(findings, &FindingsCard::remedyRequested, this, [this, design](Finding::Kind kind) {
        goTo(Design);
        design->showRemedy(kind);
    });
    connect(design, &DesignTab::rewriteRequested, this, [this, design] {
        RewriteDialog* dialog = design->makeRewriteDialog(ownWarehouse());
        connect(dialog, &RewriteDialog::copiedElsewhere, this, [this](const TableName& table) {
            m_waitingTable = table;
            openFolder(ownWarehouse());
        });
        openDialog(dialog);
    });
    connect(design, &DesignTab::sqlRequested, this, &MainWindow::showInSql);
    connect(design, &DesignTab::finished, this, &MainWindow::announceSuccess);
    return design;
}

void MainWindow::goTo(int tab)
{
    m_tabs->setCurrentIndex(tab);
    m_tabs->currentWidget()->setFocus();
}

void MainWindow::buildCentre()
{
    QPushButton* dismiss = makeButton("Dismiss", Look::Link);
    dismiss->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_bannerText->setAccessibleName("Announcement");
    m_banner = makeRow({m_bannerText, dismiss});
    m_banner->layout()->setContentsMargins(0, 8, 0, 0);
    m_banner->hide();
    connect(dismiss, &QPushButton::clicked, m_banner, &QWidget::hide);

    auto* right = new QWidget;
    QVBoxLayout* column = makeColumn(right, 0);
    column->setContentsMargins(8, 2, 12, 10);
    column->addWidget(m_banner);
    column->addWidget(m_tabs, 1);
    m_splitter = new QSplitter;
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(m_tree);
    m_splitter->addWidget(right);
    m_splitter->setStretchFactor(1, 1);
    if (!m_splitter->restoreState(QSettings().value("window/splitter").toByteArray()))
        m_splitter->setSizes({280, 1000});
    setCentralWidget(m_splitter);
}

void MainWindow::buildStatusBar()
{
    m_status->setContentsMargins(8, 0, 0, 0);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(m_status, 1);
    for (const auto& [task, activity] :
         {std::pair(m_opening, "Opening"), std::pair(m_workspace->loading(), "Reading the table"),
          std::pair(m_treeMenu->task(), "Changing the warehouse"),
          std::pair(m_tableActions->task(), "Making the report")}) {
        auto* bar = new BusyBar(task, activity);
        statusBar()->addPermanentWidget(bar);
        bar->hide();
    }
    if (m_s3)
        m_s3->addTo(statusBar(), m_workspace);
}

void MainWindow::openLast()
{
    const QString last = recentFolders().value(0);
    if (QFileInfo::exists(last))
        openFolder(last);
    else
        openDemo();
}

QStringList MainWindow::recentFolders()
{
    return QSettings().value("recentFolders").toStringList();
}

QString MainWindow::ownWarehouse()
{
    const QString folder = QSettings().value("ownWarehouse").toString();
    return QFileInfo(folder).isDir() ? folder : demoFolder();
}

void MainWindow::openDemo()
{
    openFolder(demoFolder());
}

void MainWindow::openFolder(const QString& folder)
{
    if (isWriting()) {
        announceFailure("A statement or export is still running. Let it end, or cancel it, first.");
        return;
    }
    const bool isDemo = folder == demoFolder();
    m_opening->start(
        [storage = m_workspace->warehouse().storage(), path = folder.toStdString(),
         isDemo](const Job& job) {
            return isDemo ? ui::openDemo(storage, path, job)
                          : Warehouse::openOrBrowse(storage, path, job);
        },
        [this, folder](const Result<Warehouse>& warehouse) {
            if (warehouse.ok())
                return adopt(*warehouse, folder);
            m_waitingImport.clear();
            if (!warehouse.status().IsCancelled())
                announceFailure("Cannot open " + folder + ". " + qs(warehouse.status().message()));
        });
}

void MainWindow::adopt(const Warehouse& warehouse, const QString& folder)
{
    const bool isDemo = folder == demoFolder();
    m_banner->hide();
    m_workspace->setWarehouse(warehouse);
    if (isDemo && m_waitingTable.table.empty())
        m_waitingTable = {"shop", "sales"};
    m_workspace->refresh(std::exchange(m_waitingTable, {}));
    m_status->setText(qs(warehouse.root()));
    // choosePath() saves nothing there.
    setProperty("readOnlyPath", warehouse.isBrowsed() ? qs(warehouse.root()) : QString());
    setWindowTitle((isDemo ? "Demo warehouse" : qs(baseName(warehouse.root()))) +
                   (warehouse.isBrowsed() ? " (read-only)" : "") + " – Bucketscope");
    if (!warehouse.isBrowsed())
        QSettings().setValue("ownWarehouse", folder);
    if (isDemo && m_sql->editor()->document()->isEmpty() &&
        m_sql->scriptFile()->caption().isEmpty())
        m_sql->editor()->setPlainText(demoScript("welcome"));

    QStringList recent = recentFolders();
    recent.removeAll(folder);
    recent.prepend(folder);
    QSettings().setValue("recentFolders", recent.mid(0, recentCount));
}

void MainWindow::openPath(const QString& path)
{
    if (m_s3 && isS3Path(path.toStdString()))
        return m_s3->open(path);
    const QFileInfo info(path);
    const bool isScript = QStringList{"hql", "sql", "q"}.contains(info.suffix().toLower());
    if (!info.exists()) {
        announceFailure("There is no file or folder " + path + ". Choose Open folder to find one.");
    } else if (info.isDir() || (!isScript && !isForImport(info))) {
        openFolder(QDir::cleanPath(info.absoluteFilePath()));
    } else if (isScript) {
        m_tabs->setCurrentIndex(Sql);
        m_sql->scriptFile()->openPath(info.absoluteFilePath());
        if (!m_workspace->isOpen() && !m_opening->isBusy())
            openLast();
    } else {
        importFile(path);
    }
}

void MainWindow::chooseImport()
{
    choosePath(this, Choose::FileToOpen, "Import CSV",
               "Tables (*.csv *.tsv *.txt *.gz *.parquet *.orc);;All files (*)", {},
               [this](const QString& path) { importFile(path); });
}

void MainWindow::importFile(const QString& path)
{
    const auto importLater = [this, path] {
        m_waitingImport = path;
        if (!m_opening->isBusy() && !m_workspace->warehouse().checkWritable().ok())
            openFolder(ownWarehouse());
    };
    if (m_workspace->warehouse().isBrowsed())
        confirm(this, "This folder is open read-only.",
                "Open your warehouse at " + ownWarehouse() + " and import the file there?",
                "Open and import", importLater);
    else if (m_workspace->databases().empty())
        importLater();
    else
        openDialog(new ImportDialog(m_workspace, path, this));
}

void MainWindow::newTable()
{
    openDialog(new NewTableDialog(m_workspace, this));
}

void MainWindow::openDialog(JobDialog* dialog)
{
    connect(dialog, &JobDialog::succeeded, this, [this](const QString& summary) {
        announceSuccess(summary);
        m_tabs->setCurrentIndex(Layout);
    });
    dialog->open();
}

void MainWindow::showInSql(const QString& text)
{
    m_tabs->setCurrentIndex(Sql);
    m_sql->editor()->appendStatements(text);
}

/// One line goes to the status bar. More than that has notes, which stay until dismissed.
void MainWindow::announceSuccess(const QString& text)
{
    constexpr int mostLines = 6;
    statusBar()->showMessage(text.section('\n', 0, 0), 15'000);
    QStringList lines = text.split('\n');
    if (lines.size() > mostLines)
        lines = lines.first(mostLines)
                << QString("There are %1 more notes.").arg(lines.size() - mostLines);
    m_bannerText->say(lines.join('\n'), Label::Tone::Plain);
    m_banner->setVisible(lines.size() > 1);
}

void MainWindow::announceFailure(const QString& text)
{
    m_bannerText->say(text, Label::Tone::Error);
    m_banner->show();
}

bool MainWindow::isWriting() const
{
    return std::ranges::any_of(findChildren<Task*>(), &Task::isWriting);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (isWriting()) {
        event->ignore();
        confirm(this, "A statement or export is still running. Stop it and quit?",
                "Nothing is left half written.", "Stop and quit", [this] {
                    for (Task* task : findChildren<Task*>())
                        task->abandon();
                    QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
                });
        return;
    }
    m_sql->scriptFile()->keepDraft();
    QSettings().setValue("window/geometry", saveGeometry());
    QSettings().setValue("window/splitter", m_splitter->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedPath(event).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openPath(droppedPath(event));
}

} // namespace bucketscope::ui

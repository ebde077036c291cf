#include "core/base/s3/S3Path.h"
#include "ui/remote/S3Access.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/TableActions.h"
#include "ui/shell/Workspace.h"
#include "ui/sql/ScriptFile.h"
#include "ui/sql/SqlTab.h"
#include "ui/trash/TrashActions.h"
#include "ui/tree/TreeMenu.h"
#include "ui/tree/TreePanel.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QStyleHints>
#include <QTabWidget>
#include <QToolBar>

namespace bucketscope::ui {

namespace {

constexpr auto appearanceKey = "window/appearance";

void applyChosenTheme()
{
    applyTheme(static_cast<Appearance>(QSettings().value(appearanceKey).toInt()));
}

void addAppearances(QMenu* menu)
{
    auto* group = new QActionGroup(menu);
    for (const char* caption : {"As the &system", "&Light", "&Dark"}) {
        const int appearance = group->actions().size();
        QAction* action = menu->addAction(caption, [appearance] {
            QSettings().setValue(appearanceKey, appearance);
            applyChosenTheme();
        });
        action->setCheckable(true);
        action->setChecked(appearance == QSettings().value(appearanceKey).toInt());
        group->addAction(action);
    }
    QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, menu,
                     applyChosenTheme);
}

} // namespace

void MainWindow::prepareApplication()
{
    applyChosenTheme();
}

void MainWindow::buildFileMenu()
{
    QMenu* menu = menuBar()->addMenu("&File");
    const auto open = [this](const QString& path) { openFolder(path); };
    QAction* folder = menu->addAction("&Open folder…", QKeySequence::Open, this, [this, open] {
        choosePath(this, Choose::Folder,
                   "Open a table or warehouse, or an empty folder for a new one", {}, {}, open);
    });
    menu->addAction("Open &file…", this, [this, open] {
        choosePath(this, Choose::FileToOpen, "Open a Parquet, ORC or text file", {}, {}, open);
    });
    if (m_s3)
        menu->addAction("Open S&3…", m_s3, [this] { m_s3->ask(); });
    QMenu* recent = menu->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(recent); });
    menu->addAction("Open the d&emo", this, &MainWindow::openDemo);
    menu->addSeparator();
    const QList<QAction*> changes = {
        menu->addAction("&Import CSV…", Qt::CTRL | Qt::Key_I, this, &MainWindow::chooseImport),
        menu->addAction("&New table…", QKeySequence::New, this, &MainWindow::newTable),
        menu->addAction("New &database…", m_treeMenu, &TreeMenu::createDatabase)};
    for (QAction* change : changes) {
        change->setEnabled(false);
        connect(m_workspace, &Workspace::catalogChanged, change, [this, change] {
            change->setEnabled(!m_workspace->databases().empty() &&
                               !m_workspace->warehouse().isBrowsed());
        });
    }
    menu->addSeparator();
    auto* trash = new TrashActions(m_workspace, this);
    connect(trash, &TrashActions::finished, this, &MainWindow::announceSuccess);
    trash->addTo(menu, statusBar());
    menu->addSeparator();
    menu->addActions(m_tableActions->actions());
    menu->addAction(m_tableActions->registering());
    menu->addSeparator();
    const auto addScriptAction = [&](const QString& caption, const QKeySequence& keys,
                                     void (ScriptFile::*act)()) {
        menu->addAction(caption, keys, this, [this, act] {
            m_tabs->setCurrentIndex(Sql);
            (m_sql->scriptFile()->*act)();
        });
    };
    addScriptAction("Open s&cript…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, &ScriptFile::open);
    addScriptAction("&Save script", QKeySequence::Save, &ScriptFile::save);
    addScriptAction("Save script &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, &ScriptFile::saveAs);
    menu->addSeparator();
    menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    buildToolBar({folder, changes[0], changes[1]});
}

void MainWindow::buildToolBar(const QList<QAction*>& first)
{
    QToolBar* tools = addToolBar("Main");
    tools->setMovable(false);
    tools->addActions(first);
    Label* note = Label::elided();
    note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    note->setIndent(6);
    QWidget* middle = makeRow({note});
    middle->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tools->addWidget(middle);
    tools->addActions(m_tableActions->actions());
    connect(m_workspace, &Workspace::warehouseChanged, note, [this, note] {
        note->setText(m_workspace->warehouse().isBrowsed()
                          ? "Read-only. To make tables, open an empty folder or the demo."
                          : "");
    });
}

void MainWindow::fillRecent(QMenu* menu)
{
    menu->clear();
    for (const QString& folder : recentFolders()) {
        const auto open =
            isS3Path(folder.toStdString()) ? &MainWindow::openPath : &MainWindow::openFolder;
        menu->addAction(plainCaption(folder), this,
                        [this, open, folder] { (this->*open)(folder); });
    }
    if (menu->isEmpty())
        menu->addAction("None yet")->setEnabled(false);
}

void MainWindow::buildViewMenu()
{
    QMenu* menu = menuBar()->addMenu("&View");
    for (int tab = 0; tab < m_tabs->count(); ++tab) {
        menu->addAction(m_tabs->tabText(tab), QKeySequence(QString("Ctrl+%1").arg(tab + 1)), this,
                        [this, tab] { goTo(tab); });
    }
    menu->addSeparator();
    menu->addAction("&Filter the tree", QKeySequence::Find, m_tree, &TreePanel::focusFilter);
    menu->addAction("&Refresh", Qt::Key_F5, this, [this] { m_workspace->refresh(); });
    addAppearances(menu->addMenu("&Appearance"));

    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("&About Bucketscope", this, [this] {
        QMessageBox::about(this, "About Bucketscope",
                           "Bucketscope " BUCKETSCOPE_VERSION
                           "\n\nAn explorer for partitioned and bucketed tables, "
                           "built on Apache Arrow and Qt.");
    });
    help->addAction("About &Qt", qApp, &QApplication::aboutQt);
}

} // namespace bucketscope::ui

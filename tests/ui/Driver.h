#pragma once

#include "tests/support/Testing.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Workspace.h"

#include <QTemporaryDir>

class QAbstractItemModel;

namespace bucketscope::testing {

/// The real window on a warehouse of its own, used as a person would: through what is visible, by
/// its caption or accessible name. Each call waits until the window is idle, and throws when it
/// cannot do what it is asked.
class Driver {
public:
    /// `script` fills the warehouse first.
    explicit Driver(const std::string& script,
                    const StoragePtr& storage = std::make_shared<Storage>());

    ui::MainWindow& window() { return *m_window; }
    ui::Workspace& workspace() { return *m_window->workspace(); }
    /// In a scratch folder, which also holds "warehouse".
    QString path(const QString& name) const { return m_folder.filePath(name); }
    /// Closes the window and opens a new one, as the next start would.
    void restart();
    void settle();

    /// Searches the dialog in front, or else the window. Any name matches an empty one.
    template <typename Widget>
    Widget* find(const QString& name = {})
    {
        return static_cast<Widget*>(find(Widget::staticMetaObject, name));
    }

    void showTab(ui::MainWindow::Tab tab);
    void click(const QString& caption, bool wait = true);
    void clickAt(QWidget* widget, QPointF position);
    /// Replaces the text of a field, editor or editable list.
    void type(const QString& name, const QString& text);
    void choose(const QString& name, const QString& item);
    /// From the menu of a button.
    void pick(const QString& name, const QString& item);
    /// The window's action whose caption, without any `&`, starts so.
    QAction* action(const QString& start);
    void useMenu(const QString& start);
    void answerFileDialog(const QString& path);
    /// Opens the tree's items on the way, and clicks the last.
    void clickInTree(const QStringList& path);
    void chooseFromTreeMenu(const QStringList& path, const QString& action);

    /// All that the labels in front say.
    QString text();
    /// A line for each row, with `|` between cells.
    QStringList rows(const QString& gridName);
    /// Indented by a space for each level, with each item's figure.
    static QStringList outline(const QAbstractItemModel& model, const QModelIndex& parent = {});
    QStringList tree();

private:
    QWidget* front();
    QWidget* find(const QMetaObject& type, const QString& name);
    QPoint revealInTree(const QStringList& path);

    QTemporaryDir m_folder;
    StoragePtr m_storage;
    std::unique_ptr<ui::MainWindow> m_window;
};

/// `sales` has two months of four buckets, and customer 5 fills bucket 2. `customers` has two.
std::string shopScript();

} // namespace bucketscope::testing

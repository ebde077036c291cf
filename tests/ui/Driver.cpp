#include "tests/ui/Driver.h"

#include "ui/tree/WarehouseModel.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/Task.h"

#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QTabBar>
#include <QTimer>
#include <QTreeView>

#include <algorithm>

namespace bucketscope::testing {

namespace {

void require(bool condition, const QString& complaint)
{
    if (!condition)
        must(fail("{}", complaint.toStdString()));
}

void trigger(QMenu* menu, const QString& caption)
{
    const QList<QAction*> actions = menu->actions();
    const auto action = std::ranges::find(actions, caption, &QAction::text);
    require(action != actions.end(), "The menu has no " + caption);
    menu->setActiveAction(*action);
    QTest::keyClick(menu, Qt::Key_Return);
}

} // namespace

Driver::Driver(const std::string& script, const StoragePtr& storage) : m_storage(storage)
{
    QSettings().clear();
    must(Session(must(Warehouse::open(storage, path("warehouse").toStdString())))
             .runScript(script, {}));
    QSettings().setValue("recentFolders", QStringList(path("warehouse")));
    restart();
}

void Driver::restart()
{
    if (m_window)
        m_window->close();
    m_window = std::make_unique<ui::MainWindow>(m_storage);
    m_window->resize(1280, 690);
    m_window->show();
    m_window->openLast();
    settle();
}

void Driver::settle()
{
    QCoreApplication::processEvents();
    const auto isIdle = [this] {
        return std::ranges::none_of(m_window->findChildren<ui::Task*>(), &ui::Task::isBusy);
    };
    QTimer patience;
    patience.setSingleShot(true);
    patience.start(std::chrono::minutes(2));
    // Unlike qWaitFor(), this wakes as soon as an answer arrives.
    while (!isIdle() && patience.isActive()) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::processEvents();
    }
    require(isIdle(), "The window stays busy");
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    QCoreApplication::processEvents();
}

QWidget* Driver::front()
{
    QWidget* dialog = QApplication::activeModalWidget();
    return dialog ? dialog : m_window.get();
}

QWidget* Driver::find(const QMetaObject& type, const QString& name)
{
    for (QWidget* widget : front()->findChildren<QWidget*>()) {
        const auto* button = qobject_cast<QAbstractButton*>(widget);
        const bool isNamed =
            name.isEmpty() || widget->accessibleName() == name || widget->objectName() == name ||
            (button && widget->accessibleName().isEmpty() && button->text().remove('&') == name);
        if (isNamed && widget->isVisible() && type.cast(widget))
            return widget;
    }
    require(false,
            QString("No %1 called '%2' is visible in:\n%3").arg(type.className(), name, text()));
    return nullptr;
}

void Driver::showTab(ui::MainWindow::Tab tab)
{
    auto* tabs = find<QTabBar>();
    clickAt(tabs, tabs->tabRect(tab).center());
}

void Driver::click(const QString& caption, bool wait)
{
    auto* button = find<QAbstractButton>(caption);
    require(button->isEnabled(), caption + " is disabled in:\n" + text());
    QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(8, button->height() / 2));
    if (wait)
        settle();
}

void Driver::clickAt(QWidget* widget, QPointF position)
{
    QTest::mouseClick(widget, Qt::LeftButton, {}, position.toPoint());
    settle();
}

void Driver::type(const QString& name, const QString& text)
{
    auto* field = find<QWidget>(name);
    QTest::keySequence(field, QKeySequence::SelectAll);
    QKeyEvent typing(QEvent::KeyPress, Qt::Key_unknown, {}, text);
    QApplication::sendEvent(field, &typing);
    settle();
}

void Driver::choose(const QString& name, const QString& item)
{
    auto* choice = find<QComboBox>(name);
    require(choice->findText(item) >= 0, name + " has no " + item);
    choice->setCurrentIndex(choice->findText(item));
    settle();
}

void Driver::pick(const QString& name, const QString& item)
{
    QMenu* menu = find<QPushButton>(name)->menu();
    menu->popup({});
    trigger(menu, item);
    settle();
}

QAction* Driver::action(const QString& start)
{
    for (QAction* each : m_window->findChildren<QAction*>()) {
        if (each->text().remove('&').startsWith(start))
            return each;
    }
    require(false, "There is no action " + start);
    return nullptr;
}

void Driver::useMenu(const QString& start)
{
    action(start)->trigger();
    settle();
}

void Driver::answerFileDialog(const QString& path)
{
    auto* name = find<QLineEdit>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
    settle();
}

QPoint Driver::revealInTree(const QStringList& path)
{
    auto* view = find<QTreeView>("Warehouse");
    QModelIndex index;
    for (const QString& name : path) {
        view->expand(index);
        index = view->model()
                    ->match(view->model()->index(0, 0, index), Qt::DisplayRole, name, 1,
                            Qt::MatchExactly)
                    .value(0);
        require(index.isValid(), "The tree has no " + name);
    }
    view->scrollTo(index);
    return view->visualRect(index).center();
}

void Driver::clickInTree(const QStringList& path)
{
    clickAt(find<QTreeView>("Warehouse")->viewport(), revealInTree(path));
}

void Driver::chooseFromTreeMenu(const QStringList& path, const QString& action)
{
    QContextMenuEvent event(QContextMenuEvent::Mouse, revealInTree(path), {});
    QApplication::sendEvent(find<QTreeView>("Warehouse")->viewport(), &event);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    require(menu, "No menu opened");
    trigger(menu, action);
    settle();
}

QString Driver::text()
{
    QStringList texts;
    for (const QLabel* label : front()->findChildren<QLabel*>()) {
        if (label->isVisible())
            texts << label->text();
    }
    return texts.join('\n');
}

QStringList Driver::rows(const QString& gridName)
{
    const QAbstractItemModel* model = find<QTableView>(gridName)->model();
    QStringList lines;
    for (int row = 0; row < model->rowCount(); ++row) {
        QStringList cells;
        for (int column = 0; column < model->columnCount(); ++column) {
            const QModelIndex cell = model->index(row, column);
            cells << (cell.data(ui::nullRole).toBool() ? "<null>" : cell.data().toString());
        }
        lines << cells.join('|');
    }
    return lines;
}

QStringList Driver::outline(const QAbstractItemModel& model, const QModelIndex& parent)
{
    QStringList lines;
    for (int row = 0; row < model.rowCount(parent); ++row) {
        const QModelIndex index = model.index(row, 0, parent);
        lines << (index.data().toString() + ' ' +
                  index.data(ui::WarehouseModel::FigureRole).toString())
                     .trimmed();
        for (const QString& line : outline(model, index))
            lines << ' ' + line;
    }
    return lines;
}

QStringList Driver::tree()
{
    return outline(*m_window->findChild<QTreeView*>()->model());
}

std::string shopScript()
{
    std::string script =
        "CREATE TABLE customers (customer INT, name STRING) CLUSTERED BY (customer) INTO 2 BUCKETS;"
        "INSERT INTO customers VALUES (4, ''), (5, '<b>Ann</b>'), (6, NULL);"
        "CREATE TABLE sales (id INT, customer INT) PARTITIONED BY (month STRING) "
        "CLUSTERED BY (customer) INTO 4 BUCKETS STORED AS PARQUET;"
        "INSERT INTO sales PARTITION (month) VALUES ";
    // Each month has 100 sales to each of the customers 0 to 3, and 600 to customer 5.
    for (int id = 0; id < 2000; ++id) {
        script += fmt::format("{}({}, {}, '{}')", id > 0 ? "," : "", id, id % 10 < 4 ? id % 10 : 5,
                              id < 1000 ? "01" : "02");
    }
    return script + ';';
}

} // namespace bucketscope::testing

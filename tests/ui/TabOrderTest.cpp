#include "tests/ui/Driver.h"

#include <QApplication>
#include <QFocusFrame>
#include <QLineEdit>
#include <QPushButton>
#include <QTabBar>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

QString focused()
{
    const QWidget* widget = QApplication::focusWidget();
    const auto* button = qobject_cast<const QPushButton*>(widget);
    return button && button->accessibleName().isEmpty() ? button->text() : widget->accessibleName();
}

void activate(Driver& driver)
{
    driver.window().activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&driver.window()));
}

/// The first controls that Tab reaches from the tab bar.
QStringList stops(Driver& driver, int count)
{
    activate(driver);
    driver.find<QTabBar>()->setFocus();
    QStringList names;
    while (names.size() < count) {
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        names << focused();
    }
    return names;
}

} // namespace

class TabOrderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tabPassesOverNoControl()
    {
        Driver driver("CREATE TABLE t USING DELTA AS SELECT 1 AS n");
        QCOMPARE(stops(driver, 5),
                 QStringList({"Ranges", "Column across", "Column up", "Z-order…", "File ranges"}));

        driver.window().openFolder(testPath("data/warehouses/spark-parquet-skewed").c_str());
        driver.settle();
        QCOMPARE(stops(driver, 3), QStringList({"Use this layout", "Rows", "Bar chart"}));
        QCOMPARE(driver.find<QFocusFrame>()->widget(), QApplication::focusWidget());
        driver.showTab(MainWindow::Data);
        const QStringList data = stops(driver, 5);
        for (const char* name : {"Rows", "Load all rows", "Export CSV…", "Data rows"})
            QVERIFY2(data.contains(name), qPrintable(data.join(", ")));
        driver.showTab(MainWindow::Design);
        QCOMPARE(stops(driver, 2), QStringList({"Reset", "Partition by"}));
    }

    void aTabsShortcutGoesToItsMainView()
    {
        Driver driver(shopScript());
        activate(driver);
        QTest::keyClick(&driver.window(), Qt::Key_2, Qt::ControlModifier);
        driver.settle();
        QCOMPARE(focused(), "Data rows");
        QTest::keyClick(&driver.window(), Qt::Key_1, Qt::ControlModifier);
        QCOMPARE(focused(), "Bar chart");
    }

    void theFilterLeadsIntoTheTree()
    {
        Driver driver(shopScript());
        activate(driver);
        auto* filter = driver.find<QLineEdit>("Filter");
        for (const auto& [table, key] :
             {std::pair("sales", Qt::Key_Return), std::pair("customers", Qt::Key_Down)}) {
            filter->setFocus();
            driver.type("Filter", table);
            QTest::keyClick(filter, key);
            driver.settle();
            QCOMPARE(focused(), "Warehouse");
            QCOMPARE(driver.workspace().selectedName().table, table);
        }
    }
};

REGISTER_TEST(TabOrderTest);
#include "TabOrderTest.moc"

#include "tests/ui/Driver.h"
#include "ui/sql/SqlEditor.h"

#include <QAction>
#include <QPushButton>
#include <QTableView>

using namespace bucketscope;
using namespace bucketscope::testing;

class TrashDialogTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void undoesADropAndAnOverwrite()
    {
        Driver driver(shopScript());
        const QStringList before = driver.tree();
        QVERIFY(!driver.action("Undo")->isEnabled());
        driver.showTab(ui::MainWindow::Sql);
        driver.find<ui::SqlEditor>()->setPlainText(
            "INSERT OVERWRITE TABLE customers VALUES (1, 'x')");
        driver.click("Run all");
        driver.chooseFromTreeMenu({"default", "sales"}, "Drop table…");
        VERIFY_CONTAINS(driver.text(), "trash");
        driver.click("Drop table");
        QVERIFY(!driver.tree().join(' ').contains("sales"));

        driver.click("Undo dropping default.sales");
        QCOMPARE(driver.workspace().selectedName().table, "sales");
        driver.useMenu("Undo overwriting default.customers");
        QCOMPARE(driver.tree(), before);
        QVERIFY(!driver.action("Undo")->isEnabled());
    }

    void undoesADeltaOverwriteBeforeAnOlderDrop()
    {
        Driver driver(shopScript() + "CREATE TABLE d USING DELTA AS SELECT * FROM sales;"
                                     "DROP TABLE customers");
        driver.showTab(ui::MainWindow::Sql);
        driver.find<ui::SqlEditor>()->setPlainText(
            "INSERT OVERWRITE TABLE d SELECT * FROM sales LIMIT 1");
        driver.click("Run all");
        QCOMPARE(driver.workspace().stateOf({"default", "d"}).snapshot->rows(), 1);
        driver.click("Undo version 1 of default.d");
        QCOMPARE(driver.workspace().stateOf({"default", "d"}).snapshot->rows(),
                 driver.workspace().stateOf({"default", "sales"}).snapshot->rows());
        QVERIFY(driver.action("Undo dropping default.customers")->isEnabled());
    }

    void restoresAnyEntryAndEmpties()
    {
        Driver driver(shopScript() + "DROP TABLE sales; TRUNCATE TABLE customers");
        driver.useMenu("Trash");
        const QStringList rows = driver.rows("Changes in the trash");
        QCOMPARE(rows.size(), 2);
        QVERIFY(rows[0].startsWith("emptying default.customers|"));
        VERIFY_CONTAINS(driver.text(), "7 days");
        auto* grid = driver.find<QTableView>("Changes in the trash");
        driver.clickAt(grid->viewport(), grid->visualRect(grid->model()->index(1, 0)).center());
        driver.click("Restore");
        QCOMPARE(driver.workspace().selectedTable()->rows(), 2000);

        driver.useMenu("Trash");
        driver.click("Empty the trash…");
        driver.click("Empty the trash");
        QCOMPARE(driver.rows("Changes in the trash"), QStringList());
        QVERIFY(!driver.find<QPushButton>("Restore")->isEnabled());
    }
};

REGISTER_TEST(TrashDialogTest);
#include "TrashDialogTest.moc"

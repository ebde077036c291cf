#include "tests/support/GatedStorage.h"
#include "tests/ui/Driver.h"
#include "ui/layout/FindingsCard.h"
#include "ui/widgets/BusyBar.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QTableView>
#include <QTreeView>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

bool showsACheck(Driver& driver)
{
    return driver.find<ui::FindingsCard>()->findChild<ui::BusyBar*>()->isVisible();
}

} // namespace

class BackgroundWorkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void countsShowAsTheyComeIn()
    {
        const auto storage = std::make_shared<GatedStorage>(Call::OpenRead, "late.parquet");
        Driver driver("CREATE TABLE three (n INT) STORED AS PARQUET;"
                      "INSERT INTO three VALUES (1), (2), (3)",
                      storage);
        const std::string content = readFile(driver.path("warehouse/three/000000_0").toStdString());
        for (int file = 0; file < 600; ++file)
            writeFile(driver.path("many/p=%1/%2").arg(file / 300).arg(file).toStdString(), content);
        writeFile(driver.path("many/p=1/late.parquet").toStdString(), content);
        {
            const auto held = storage->hold();
            driver.window().openPath(driver.path("many"));
            QTRY_VERIFY(driver.text().contains("≥ 1,800"));
            QVERIFY(driver.tree().contains("  p=0 900"));
            QVERIFY(driver.tree().filter("p=1 ").value(0).endsWith("B"));
        }
        driver.settle();
        QCOMPARE(driver.find<QLabel>("Rows")->text(), "1,803");
        QVERIFY(driver.tree().contains("  p=1 903"));
    }

    void aCheckThatWasAskedForOutlastsTheSelection()
    {
        const auto storage = std::make_shared<GatedStorage>(Call::OpenRead, "month=02/0");
        Driver driver(shopScript(), storage);
        auto* tree = driver.find<QTreeView>("Warehouse");
        tree->setFocus();
        {
            const auto held = storage->hold();
            QTest::keyClick(tree, Qt::Key_Down);
            QTRY_VERIFY(showsACheck(driver));
            driver.click("Cancel checking", false);
        }
        driver.settle();
        {
            const auto held = storage->hold();
            driver.click("Check every row", false);
            QTest::keyClick(tree, Qt::Key_Up);
            QTRY_VERIFY(driver.text().contains("default.customers"));
            QTest::keyClick(tree, Qt::Key_Down);
            QTRY_VERIFY(showsACheck(driver));
            QTest::keyClick(tree, Qt::Key_Up);
        }
        driver.settle();
        QVERIFY(driver.workspace().stateOf({"default", "sales"}).check);
        QCOMPARE(driver.workspace().selectedName().table, "customers");
    }

    void pagesOnDiskAreFetchedInTheBackground()
    {
        Driver driver(shopScript());
        driver.showTab(MainWindow::Sql);
        driver.type("SQL editor", "SELECT a.id * 100 + b.id AS n, repeat('x', 400) FROM sales a "
                                  "CROSS JOIN sales b WHERE b.id < 100 ORDER BY n;");
        driver.click("Run all");
        auto* grid = driver.find<QTableView>("Result rows");
        const QModelIndex far = grid->model()->index(170'000, 0);
        QCOMPARE(far.data().toString(), "…");
        grid->scrollTo(far);
        driver.settle();
        QCOMPARE(far.data().toString(), "170000");

        grid->setCurrentIndex(far.siblingAtRow(120'000));
        QTest::keySequence(grid, QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "120000");
    }
};

REGISTER_TEST(BackgroundWorkTest);
#include "BackgroundWorkTest.moc"

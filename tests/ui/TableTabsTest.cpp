#include "tests/ui/Driver.h"
#include "ui/layout/ShareChart.h"
#include "ui/widgets/FileMap.h"
#include "ui/widgets/Grid.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QPushButton>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

class TableTabsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void layoutShowsTheSkewAndItsKey()
    {
        Driver driver(shopScript());
        driver.clickInTree({"default", "sales"});
        QCOMPARE(driver.find<QLabel>("Rows")->text(), "2,000");
        QCOMPARE(driver.find<QLabel>("Skew")->text(), "2.8×");
        VERIFY_CONTAINS(driver.text(), "One key fills bucket 2");
        QCOMPARE(driver.rows("Top keys"), QStringList({"5|1,200|85.7%", "1|200|14.3%"}));
        QTest::keyClick(driver.find<ui::ShareChart>(), Qt::Key_Right);
        driver.settle();
        QCOMPARE(driver.rows("Top keys"), QStringList("2|200|100.0%"));
        driver.click("Bytes");
        VERIFY_CONTAINS(driver.text(), "Bytes per bucket");
    }

    void layoutCopesWithEmptyAndUnbucketedTables()
    {
        Driver driver(
            "CREATE TABLE empty (a INT) PARTITIONED BY (p INT) CLUSTERED BY (a) INTO 4096 BUCKETS;"
            "CREATE TABLE plain (a INT COMMENT 'key'); INSERT INTO plain VALUES (1)");
        QCOMPARE(driver.find<QLabel>("Skew")->text(), "no data");
        VERIFY_CONTAINS(driver.text(), "The table is empty");
        driver.clickInTree({"default", "plain"});
        VERIFY_CONTAINS(driver.text(), "Rows per file");
        QCOMPARE(driver.rows("Columns"), QStringList("a|int||key"));
    }

    void aBarACellOrAFileShowsItsRows()
    {
        Driver driver(shopScript());
        driver.clickInTree({"default", "sales"});
        auto* chart = driver.find<ui::ShareChart>();
        driver.clickAt(chart->viewport(), chart->slotOf(1).center());
        VERIFY_CONTAINS(driver.text(), "First 1,000 of 1,400 rows");
        driver.click("Load all rows");
        QCOMPARE(driver.rows("Data rows").size(), 1400);

        driver.showTab(MainWindow::Layout);
        auto* map = driver.find<ui::FileMap>();
        driver.clickAt(map, map->cellRect(1, 3).center());
        QCOMPARE(driver.rows("Data rows").size(), 100);
        QCOMPARE(driver.rows("Data rows").last(), "1993|3|02");

        driver.showTab(MainWindow::Layout);
        driver.clickInTree({"default", "sales", "month=01", "000002_0"});
        QCOMPARE(driver.rows("Data rows").first(), "2|2|01");
    }

    void dataKeepsNullApartFromEmptyText()
    {
        Driver driver(shopScript());
        driver.showTab(MainWindow::Data);
        const QAbstractItemModelTester tester(driver.find<ui::Grid>("Data rows")->model());
        QCOMPARE(driver.rows("Data rows"), QStringList({"4|", "6|<null>", "5|<b>Ann</b>"}));
        driver.clickInTree({"default", "customers", "000001_0"});
        QCOMPARE(driver.rows("Data rows"), QStringList("5|<b>Ann</b>"));
    }

    void pagesThroughALargeResult()
    {
        Driver driver(shopScript());
        driver.showTab(MainWindow::Sql);
        driver.type("SQL editor", "SELECT a.id * 1000 + b.id n FROM sales a CROSS JOIN sales b "
                                  "WHERE a.id < 300 AND b.id < 1000 ORDER BY n;");
        driver.click("Run all");
        auto* grid = driver.find<ui::Grid>("Result rows");
        for (const int row : {0, 511, 512, 65'535, 65'536, 299'999})
            QCOMPARE(grid->model()->index(row, 0).data().toInt(), row);
        const int narrow = grid->columnWidth(0);
        grid->scrollToBottom();
        QTRY_VERIFY(grid->columnWidth(0) > narrow);
    }

    void copiedCellsStayText()
    {
        Driver driver(
            "CREATE TABLE t (a STRING, n INT); INSERT INTO t VALUES ('=1+1', -2), ('a\\tb', NULL)");
        driver.showTab(MainWindow::Data);
        auto* grid = driver.find<ui::Grid>("Data rows");
        QTest::keySequence(grid, QKeySequence::SelectAll);
        QTest::keySequence(grid, QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "'=1+1\t-2\n\"a\tb\"\t");
    }

    void everyTabFitsASmallScreen()
    {
        Driver driver(shopScript());
        for (const auto tab :
             {MainWindow::Layout, MainWindow::Data, MainWindow::Sample, MainWindow::Sql}) {
            driver.showTab(tab);
            const QSize needed = driver.window().minimumSizeHint();
            QVERIFY(needed.width() <= 1280 && needed.height() <= 690);
        }
    }
};

REGISTER_TEST(TableTabsTest);
#include "TableTabsTest.moc"

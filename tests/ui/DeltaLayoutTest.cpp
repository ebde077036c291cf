#include "tests/ui/Driver.h"
#include "ui/layout/RangeView.h"
#include "ui/sql/SqlEditor.h"

#include <QComboBox>
#include <QLabel>
#include <QSlider>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;
using ui::RangeView;

namespace {

/// Version 0 has each half of a row of the grid in a file.
constexpr const char* gridScript =
    "CREATE TABLE grid USING DELTA TBLPROPERTIES ('bucketscope.rowsPerFile'='4') AS "
    "SELECT n, n % 8 AS x, n div 8 AS y FROM (SELECT posexplode(split(space(63), ' ')) AS (n, b)) "
    "a;"
    "OPTIMIZE grid ZORDER BY (x, y)";

QPoint cellOf(const RangeView& view, long double x, long double y)
{
    return view.rectOf({FileRanges::Range{x, x}, FileRanges::Range{y, y}}).center().toPoint();
}

void drag(RangeView* view, QPoint from, QPoint to)
{
    QTest::mousePress(view, Qt::LeftButton, {}, from);
    QTest::mouseMove(view, to);
    QTest::mouseRelease(view, Qt::LeftButton, {}, to);
}

} // namespace

class DeltaLayoutTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aQueryBoxTouchesFewerFilesAfterZOrder()
    {
        Driver driver(gridScript);
        driver.clickInTree({"default", "grid"});
        VERIFY_CONTAINS(driver.text(), "Version 1 of 1 · OPTIMIZE ZORDER BY x, y");
        QCOMPARE(driver.find<QComboBox>("Column across")->currentText(), "x");
        auto* view = driver.find<RangeView>();
        drag(view, cellOf(*view, 2, 2), cellOf(*view, 3, 5));
        VERIFY_CONTAINS(driver.text(), "reads 2 of 16 files");

        QTest::keyClick(driver.find<QSlider>("Version"), Qt::Key_Left);
        driver.settle();
        VERIFY_CONTAINS(driver.text(), "Version 0 of 1");
        VERIFY_CONTAINS(driver.text(), "reads 4 of 16 files");
        drag(view, cellOf(*view, 2, 2), cellOf(*view, 3, 2));
        VERIFY_CONTAINS(driver.text(), "reads 8 of 16 files");
        QTest::keyClick(view, Qt::Key_Up);
        QTest::keyClick(view, Qt::Key_Left, Qt::ShiftModifier);

        driver.click("Show query");
        VERIFY_CONTAINS(driver.find<ui::SqlEditor>()->toPlainText(),
                        "grid VERSION AS OF 0\nWHERE x = 3 AND y BETWEEN 3 AND 6");
        driver.click("Run statement");
        QCOMPARE(driver.rows("Result rows").size(), 4);
        VERIFY_CONTAINS(driver.text(), "4 of 16 files");
    }

    void theTotalsFollowTheVersion()
    {
        Driver driver("CREATE TABLE t USING DELTA AS SELECT 1 AS n; INSERT INTO t VALUES (2), (3)");
        QCOMPARE(driver.find<QLabel>("Rows")->text(), "3");
        QTest::keyClick(driver.find<QSlider>("Version"), Qt::Key_Left);
        driver.settle();
        QCOMPARE(driver.find<QLabel>("Rows")->text(), "1");
        QCOMPARE(driver.find<QLabel>("Files")->text(), "1");
        VERIFY_CONTAINS(driver.text(), "Delta · version 0");
        VERIFY_CONTAINS(driver.text(), "Findings\nof version 1");
        driver.click("Sizes");
        QCOMPARE(driver.find<QLabel>("Rows")->text(), "3");
    }

    void aFileLeadsToItsRows()
    {
        Driver driver(gridScript);
        driver.clickInTree({"default", "grid"});
        auto* view = driver.find<RangeView>();
        driver.clickAt(view, cellOf(*view, 7, 6));
        driver.showTab(MainWindow::Data);
        QCOMPARE(driver.rows("Data rows"), QStringList({"54|6|6", "55|7|6", "62|6|7", "63|7|7"}));
    }

    void offersToZOrderByTheColumnsShown()
    {
        Driver driver(gridScript);
        driver.clickInTree({"default", "grid"});
        driver.choose("Column up", "n");
        driver.click("Z-order…");
        driver.click("Run statement");
        driver.showTab(MainWindow::Layout);
        VERIFY_CONTAINS(driver.text(), "Version 2 of 2 · OPTIMIZE ZORDER BY x, n");
        driver.click("Sizes");
        VERIFY_CONTAINS(driver.text(), "Rows per file");
    }

    void browsesAnotherWritersTable()
    {
        Driver driver("");
        driver.window().openFolder(testPath("data/delta/delta-plain").c_str());
        driver.settle();
        VERIFY_CONTAINS(driver.tree().join('\n'), "delta_plain 1,004");
        VERIFY_CONTAINS(driver.text(), "Delta · partitioned by region · version 5");
        VERIFY_CONTAINS(driver.text(), "The log is true to every file");
        driver.showTab(MainWindow::Sample);
        driver.click("Run");
        QVERIFY(!driver.rows("Result rows").isEmpty());
    }
};

REGISTER_TEST(DeltaLayoutTest);
#include "DeltaLayoutTest.moc"

#include "core/base/Storage.h"
#include "tests/ui/Driver.h"
#include "ui/layout/ShareChart.h"
#include "ui/widgets/FileMap.h"
#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QSvgRenderer>
#include <QTableView>
#include <QTimer>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

constexpr auto notesScript = "CREATE TABLE notes (n INT, note STRING) STORED AS PARQUET;"
                             "INSERT INTO notes VALUES (-1, '=1+1'), (2, 'a\\tb'), (NULL, NULL)";

void showNotes(Driver& driver)
{
    driver.clickInTree({"default", "notes"});
    driver.showTab(MainWindow::Data);
}

std::string exportCsv(Driver& driver)
{
    driver.click("Export CSV…");
    const QString path = driver.path(QString::fromStdString(uniqueToken()) + ".csv");
    driver.answerFileDialog(path);
    return readFile(path.toStdString());
}

/// Opens the context menu as the Menu key does.
void saveChart(Driver& driver, QWidget* chart, int item, const QString& name)
{
    QTimer::singleShot(0, chart, [item] {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        menu->setActiveAction(menu->actions().at(item));
        QTest::keyClick(menu, Qt::Key_Return);
    });
    QContextMenuEvent event(QContextMenuEvent::Keyboard, {5, 5}, chart->mapToGlobal(QPoint(5, 5)));
    QApplication::sendEvent(chart, &event);
    driver.answerFileDialog(driver.path(name));
}

bool hasColor(const QImage& image, const QColor& color)
{
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (image.pixel(x, y) == color.rgb())
                return true;
        }
    }
    return false;
}

} // namespace

class ExportsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void followsTheChoicesForCsv()
    {
        Driver driver(notesScript);
        showNotes(driver);
        QCOMPARE(exportCsv(driver), "\uFEFFn,note\r\n-1,'=1+1\r\n2,\"a\tb\"\r\n,\r\n");
        VERIFY_CONTAINS(driver.text(), "1 cell that a spreadsheet would run");
        for (const char* item : {"CSV with bars", "Header row", "Byte order mark, for Excel",
                                 "Exact values: leave =1+1 as it is"})
            driver.pick("More exports", item);
        QCOMPARE(exportCsv(driver), "-1|\"=1+1\"\r\n2|\"a\tb\"\r\n|\r\n");
        QVERIFY(!driver.text().contains("spreadsheet"));
    }

    void copiesAllRowsAsItDoesSelectedCells()
    {
        Driver driver(notesScript);
        showNotes(driver);
        driver.pick("More exports", "Copy all rows");
        QCOMPARE(QApplication::clipboard()->text(), "n\tnote\n-1\t'=1+1\n2\t\"a\tb\"\n\t\n");
        VERIFY_CONTAINS(driver.text(), "Copied 3 rows to the clipboard. 1 cell");
        auto* grid = driver.find<QTableView>("Data rows");
        grid->selectAll();
        QTest::keySequence(grid, QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "-1\t'=1+1\n2\t\"a\tb\"\n\t");
    }

    void exportsParquetAndImportsItAgain()
    {
        Driver driver(notesScript);
        showNotes(driver);
        const QStringList rows = driver.rows("Data rows");
        driver.pick("More exports", "Export Parquet…");
        driver.answerFileDialog(driver.path("copy"));
        driver.click("Import CSV");
        driver.answerFileDialog(driver.path("copy.parquet"));
        QCOMPARE(driver.rows("Preview"), rows);
        QVERIFY(!driver.text().contains("Separator"));
        driver.click("Import");
        driver.clickInTree({"default", "copy"});
        driver.showTab(MainWindow::Data);
        QCOMPARE(driver.rows("Data rows"), rows);
    }

    void savesCharts()
    {
        Driver driver(shopScript());
        driver.clickInTree({"default", "sales"});
        auto* chart = driver.find<ui::ShareChart>();
        saveChart(driver, chart, 0, "bars");
        const QImage picture(driver.path("bars.png"));
        QVERIFY(picture.width() > 2 * chart->width());
        QVERIFY(hasColor(picture, ui::theme().hot));

        saveChart(driver, chart, 1, "bars");
        QVERIFY(readFile(driver.path("bars.svg").toStdString()).find("clip") == std::string::npos);

        saveChart(driver, driver.find<ui::FileMap>(), 1, "map");
        QVERIFY(QSvgRenderer(driver.path("map.svg")).isValid());
        const auto svg = QString::fromStdString(readFile(driver.path("map.svg").toStdString()));
        QVERIFY(svg.contains("<text") && !svg.contains("<image"));
    }
};

REGISTER_TEST(ExportsTest);
#include "ExportsTest.moc"

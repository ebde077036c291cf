#include "tests/support/GatedStorage.h"
#include "tests/ui/Driver.h"
#include "ui/layout/HistogramView.h"
#include "ui/layout/TreemapView.h"
#include "ui/widgets/Task.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QDir>
#include <QDropEvent>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QMimeData>
#include <QToolButton>
#include <QTreeView>

#include <filesystem>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

QString fixture(const QString& name)
{
    return QString::fromStdString(testPath("data/warehouses/")) + name;
}

QString contentOf(const QString& path)
{
    return QString::fromStdString(readFile(path.toStdString()));
}

QString copyOf(Driver& driver, const QString& name)
{
    std::filesystem::copy(fixture(name).toStdString(), driver.path(name).toStdString(),
                          std::filesystem::copy_options::recursive);
    return driver.path(name);
}

void drop(Driver& driver, const QString& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&driver.window(), &enter);
    QApplication::sendEvent(&driver.window(), &release);
    driver.settle();
}

} // namespace

class BrowsingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void detectsAndAcceptsEachEnginesLayout()
    {
        Driver driver("");
        for (const QString& file : QDir(fixture("")).entryList({"hive2-*.json", "spark-*.json"})) {
            const QJsonObject known =
                QJsonDocument::fromJson(contentOf(fixture(file)).toUtf8()).object();
            drop(driver, fixture(file.chopped(5)));
            QVERIFY2(driver.text().contains("Rows per bucket"), qPrintable(file));
            QVERIFY(!driver.workspace().selectedTable()->definition->isBucketed());
            driver.click("Use this layout");
            QVERIFY2(driver.text().contains(QString("into %1 buckets · hash %2 · from your DDL")
                                                .arg(known["bucket_count"].toInt())
                                                .arg(known["hash"].toString())),
                     qPrintable(file + driver.text()));
            QCOMPARE(driver.find<QLabel>("Rows")->text().remove(',').toInt(),
                     known["rows"].toInt());
        }
    }

    void leadsFromAFindingToItsFile()
    {
        Driver driver("");
        driver.click("Open folder");
        driver.answerFileDialog(fixture("spark-parquet-misplaced"));
        VERIFY_CONTAINS(driver.text(), "Detected, certain. Bucketed by customer_id into 8 buckets");
        VERIFY_CONTAINS(driver.text(), "172 rows in the wrong bucket");
        VERIFY_CONTAINS(driver.text(), "Remedy: Rewrite");
        VERIFY_CONTAINS(driver.tree().join('\n'), "part-00000…_00005.c000.snappy.parquet 172");
        driver.click("Export report");
        driver.answerFileDialog(driver.path("report.html"));
        VERIFY_CONTAINS(contentOf(driver.path("report.html")), "172 rows in the wrong bucket");

        driver.click("Show 1 file");
        VERIFY_CONTAINS(driver.find<QAbstractItemView>("Details")->currentIndex().data().toString(),
                        "belongs in bucket 3");
        driver.click("Show the file");
        QCOMPARE(driver.rows("Data rows").size(), 172);
        VERIFY_CONTAINS(driver.text(), "snappy");
        VERIFY_CONTAINS(driver.rows("Blocks of the file").last(), "1|172|");
        VERIFY_CONTAINS(driver.rows("Columns of the file").at(1), "customer_id|int|0|");
    }

    void remembersEditsAndForgetsDdl()
    {
        Driver driver("");
        drop(driver, fixture("hive2-text-bucketed"));
        driver.click("Paste DDL");
        driver.type("DDL", "CREATE TABLE t (a INT) PARTITIONED BY (p INT)");
        driver.click("Use this DDL");
        VERIFY_CONTAINS(driver.text(), "The DDL has the table partitioned");
        driver.type("DDL", contentOf(fixture("hive2-text-bucketed.ddl")));
        driver.click("Use this DDL");
        driver.restart();
        VERIFY_CONTAINS(driver.text(), "clustered by user_id into 5 buckets");

        driver.click("Edit DDL");
        driver.type("DDL",
                    contentOf(fixture("hive2-text-bucketed.ddl")).replace("INTO 5", "INTO 10"));
        driver.click("Use this DDL");
        VERIFY_CONTAINS(driver.text(), "Another number of buckets");
        driver.showTab(MainWindow::Sql);
        driver.type("SQL editor", "SELECT count(user_id) > 0 FROM hive2_text_bucketed;");
        driver.click("Run all");
        QCOMPARE(driver.rows("Result rows"), QStringList("true"));

        driver.click("Edit DDL");
        driver.click("Forget");
        driver.restart();
        VERIFY_CONTAINS(driver.text(), "Bucketed by _c1 into 5 buckets");
    }

    void isReadOnlyAndLeadsImportsHome()
    {
        Driver driver("");
        drop(driver, fixture("hive2-orc-bucketed/000001_0"));
        QCOMPARE(driver.tree(),
                 QStringList({"default", " hive2_orc_bucketed 35", "  000001_0 35"}));
        VERIFY_CONTAINS(driver.window().windowTitle(), "read-only");
        QVERIFY(!driver.find<QToolButton>("New table")->isEnabled());
        writeFile(driver.path("a.csv").toStdString(), "a,b\n1,2\n");
        drop(driver, driver.path("a.csv"));
        driver.click("Open and import");
        driver.click("Import");
        QVERIFY(driver.tree().contains(" a 1"));
        QVERIFY(QFileInfo::exists(driver.path("warehouse/a")));
    }

    void marksWhatCannotBeRead()
    {
        Driver driver("");
        const QString table = copyOf(driver, "hive2-orc-bucketed");
        QVERIFY(QFile::resize(table + "/000001_0", 100));
        drop(driver, table);
        QCOMPARE(driver.tree(), QStringList({"default", " hive2_orc_bucketed ≥ 71", "  000000_0 70",
                                             "  000001_0 damaged", "  000002_0 1"}));
        VERIFY_CONTAINS(driver.text(), "Rows (partial)");
        VERIFY_CONTAINS(driver.text(), "1 file cannot be read");
        driver.click("Export report");
        driver.answerFileDialog(table + "/report.html");
        VERIFY_CONTAINS(driver.text(), "which is open read-only");
        driver.click("OK");

        writeFile(driver.path("lake/events/_delta_log/0.json").toStdString(), "{}");
        drop(driver, driver.path("lake"));
        QCOMPARE(driver.tree(), QStringList({"default", " events cannot open"}));
        VERIFY_CONTAINS(driver.text(), "Delta");
    }

    void aStrayFileIsNoPartition()
    {
        Driver driver("");
        for (const char* path : {"t/p=1/000000_0", "t/p=2/000000_0", "t/notes.txt"})
            writeFile(driver.path(path).toStdString(), "1\n");
        drop(driver, driver.path("t"));
        QCOMPARE(driver.find<QLabel>("Partitions")->text(), "2");
        QCOMPARE(driver.find<QLabel>("Skew")->text(), "1.0×");
    }

    void keepsAReportOutOfOurOwnTable()
    {
        Driver driver(shopScript());
        driver.click("Export report");
        driver.answerFileDialog(driver.path("warehouse/customers/report.html"));
        VERIFY_CONTAINS(driver.text(), "which is read as the table's data");
        QVERIFY(!QFileInfo::exists(driver.path("warehouse/customers/report.html")));
    }

    void showsAUuidAsText()
    {
        Driver driver("");
        drop(driver, QString::fromStdString(testPath("data/formats/duckdb.parquet")));
        driver.showTab(MainWindow::Data);
        QCOMPARE(driver.rows("Data rows").first().section('|', 0, 0),
                 "61616161-6161-6161-6161-616161616161");
    }

    void aSecondOpenReadsNoFile()
    {
        const auto storage = std::make_shared<GatedStorage>(Call::OpenRead, "/spark-");
        Driver driver("", storage);
        drop(driver, copyOf(driver, "spark-parquet-skewed"));
        const QStringList keys = driver.rows("Top keys");
        QVERIFY(storage->takeArrivals() > 0 && !keys.isEmpty());
        driver.restart();
        QCOMPARE(driver.rows("Top keys"), keys);
        QCOMPARE(storage->arrivals(), 0);
    }

    void aLargeTableListsFirstAndIsCheckedOnRequest()
    {
        const auto storage = std::make_shared<GatedStorage>(Call::OpenRead, "/late");
        Driver driver("", storage);
        for (int file = 0; file <= 5000; ++file)
            writeFile(driver.path("many/p=%1/%2").arg(file / 100).arg(file).toStdString(), "x\n");
        writeFile(driver.path("many/p=9/late").toStdString(), "y\n");
        const auto held = storage->hold();
        driver.window().openPath(driver.path("many"));
        QTRY_VERIFY(driver.tree().contains("  p=1 200 B"));
        auto* view = driver.find<QTreeView>();
        const QPersistentModelIndex folder = view->model()->index(1, 0, view->currentIndex());
        view->expand(folder);
        storage->release();
        driver.settle();
        QVERIFY(driver.tree().contains("  p=1 100") && view->isExpanded(folder));

        driver.click("Check every row", false);
        driver.workspace().checking()->cancel();
        driver.settle();
        VERIFY_CONTAINS(driver.text(), "The check was cancelled.");
        driver.click("Check every row");
        VERIFY_CONTAINS(driver.find<QLabel>("Detected layout")->text(), "bucket");
    }

    void theTreemapSharesTheTreesSelection()
    {
        Driver driver("");
        const QAbstractItemModelTester tester(driver.find<QTreeView>()->model());
        drop(driver, fixture("pyarrow-partitioned"));
        VERIFY_CONTAINS(driver.find<ui::HistogramView>()->accessibleDescription(), "files");
        auto* treemap = driver.find<ui::TreemapView>();
        driver.clickAt(treemap, treemap->rectOf({"label=plain"}).topLeft() + QPointF(6, 6));
        QCOMPARE(driver.find<QTreeView>()->currentIndex().data().toString(), "label=plain");
        QTest::keyClick(treemap, Qt::Key_Return);
        driver.settle();
        VERIFY_CONTAINS(driver.rows("Data rows").first(), "|plain");
    }

    void profilesTheSelection()
    {
        Driver driver(shopScript());
        driver.clickInTree({"default", "sales"});
        driver.showTab(MainWindow::Data);
        driver.click("Profile");
        QCOMPARE(driver.rows("Profile"),
                 QStringList({"id|int||0|2,000|0|1999", "customer|int||0|5|0|5",
                              "month|string||0|2|01|02"}));
        driver.clickInTree({"default", "sales", "month=02"});
        QTest::keyClick(driver.find<QAbstractItemView>("Profile"), Qt::Key_Down);
        QCOMPARE(driver.find<ui::HistogramView>()->accessibleDescription(),
                 "The tallest is 5: 600 rows");
        driver.clickInTree({"default", "customers"});
        QCOMPARE(driver.rows("Profile").last(), "name|string||1 (33.3%)|2|''|<b>Ann</b>");
    }
};

REGISTER_TEST(BrowsingTest);
#include "BrowsingTest.moc"

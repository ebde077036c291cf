#include "tests/ui/Driver.h"

#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>

#include <filesystem>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

class CountingStorage : public Storage {
public:
    Result<std::shared_ptr<arrow::io::RandomAccessFile>> openRead(const std::string& path) override
    {
        ++opened;
        return Storage::openRead(path);
    }
    Status sync(const std::string& /*path*/) override { return Status::OK(); }

    std::atomic<int> opened = 0;
};

} // namespace

class DesignTabTest : public QObject {
    Q_OBJECT

    static void openSales(Driver& driver)
    {
        driver.clickInTree({"default", "sales"});
        driver.showTab(MainWindow::Design);
    }

    static const TableDefinition& selected(Driver& driver)
    {
        return *driver.workspace().selectedTable()->definition;
    }

private Q_SLOTS:
    void theDemosSkewIsFixedInThreeClicks()
    {
        Driver driver(readFile(testPath("../resources/demo/shop.hql")),
                      std::make_shared<CountingStorage>());
        driver.clickInTree({"shop", "sales"});
        VERIFY_CONTAINS(driver.text(), "One key fills bucket 6");
        const QWidget* second = driver.find<QPushButton>("Try fewer files");
        QCOMPARE(second->visibleRegion().boundingRect(), second->rect());
        driver.click("Show details");
        VERIFY_CONTAINS(driver.text(), "Remedy: More buckets will not split a key");
        driver.click("Close");
        driver.click("Try another key");
        QCOMPARE(driver.find<QLabel>("Today skew")->text(), "▲ skew 5.2×");
        QCOMPARE(driver.find<QLabel>("After skew")->text(), "skew 1.0×");
        driver.click("Rewrite…");
        driver.click("Rewrite");
        QCOMPARE(driver.find<QLabel>("Skew")->text(), "1.0×");
        QCOMPARE(driver.find<QLabel>("Rows")->text(), "300,000");
        QVERIFY(!driver.text().contains("fills bucket"));
    }

    void theSliderReadsNoFile()
    {
        const auto storage = std::make_shared<CountingStorage>();
        Driver driver(shopScript(), storage);
        openSales(driver);
        const int opened = storage->opened;
        for (int step = 0; step < 3; ++step)
            QTest::keyClick(driver.find<QSlider>("Bucket count"), Qt::Key_Right);
        driver.settle();
        VERIFY_CONTAINS(driver.find<QLabel>("After files")->text(), "14 files");
        auto* curve = driver.find<QWidget>("Skew curve");
        driver.clickAt(curve, QPointF(1, 10));
        VERIFY_CONTAINS(driver.find<QLabel>("After files")->text(), "2 files");
        QCOMPARE(storage->opened, opened);
    }

    void aRecommendationBecomesANewTable()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.click("Recommend");
        VERIFY_CONTAINS(driver.text(), "Do not bucket this table");
        driver.click("Try id");
        driver.click("Script");
        VERIFY_CONTAINS(driver.find<QPlainTextEdit>("Script of the design")->toPlainText(),
                        "CLUSTERED BY (id)");
        driver.click("Rewrite…");
        driver.click("As a new table");
        driver.type("New table", "customers");
        driver.click("Rewrite");
        VERIFY_CONTAINS(driver.text(), "already");
        driver.type("New table", "by_id");
        driver.click("Rewrite");
        QCOMPARE(driver.workspace().selectedName().table, "by_id");
        QCOMPARE(selected(driver).bucketColumns, std::vector<std::string>{"id"});
    }

    void queriesAreWeighedOnEachLayout()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.click("Queries");
        QVERIFY(driver.rows("Layouts compared").size() >= 7);
        driver.type("Workload", "SELECT * FROM sales WHERE nothing = 1");
        driver.click("Estimate");
        VERIFY_CONTAINS(driver.text(), "nothing");
        driver.type("Workload", "SELECT * FROM sales WHERE id = 7");
        driver.click("Estimate");
        QCOMPARE(driver.rows("Layouts compared").filter("Sorted by id").value(0).section('|', 2),
                 "1");
        driver.click("Open Z-order in SQL");
        driver.click("Run all");
        QVERIFY(driver.workspace().tables().contains({"default", "sales_by_z"}));
    }

    void joinAdviceFillsInTheOtherTable()
    {
        Driver driver(
            "CREATE TABLE a (k INT) CLUSTERED BY (k) INTO 4 BUCKETS; CREATE TABLE b (k INT);"
            "INSERT INTO a VALUES (1), (2), (3); INSERT INTO b VALUES (1)");
        driver.showTab(MainWindow::Design);
        driver.click("Join");
        VERIFY_CONTAINS(driver.text(), "default.b has no buckets");
        driver.click("Try that on default.b");
        driver.click("Rewrite…");
        driver.click("Rewrite");
        driver.showTab(MainWindow::Design);
        driver.click("Join");
        VERIFY_CONTAINS(driver.text(), "✓ Yes");
    }

    void joinAdviceGoesByDetectedBuckets()
    {
        Driver driver("");
        const std::filesystem::path folder = driver.path("spark").toStdString();
        std::filesystem::create_directory(folder);
        // Spark bucketed them by customer_id, into 8 and 4.
        std::filesystem::copy(testPath("data/warehouses/spark-parquet-bucketed"), folder / "a");
        std::filesystem::copy(testPath("data/warehouses/spark-orc-partitioned-bucketed"),
                              folder / "b", std::filesystem::copy_options::recursive);
        driver.window().openFolder(driver.path("spark"));
        driver.settle();
        driver.showTab(MainWindow::Design);
        driver.click("Join");
        VERIFY_CONTAINS(driver.text(), "default.b is detected as bucketed by customer_id into 4");
        VERIFY_CONTAINS(driver.text(), "The buckets match");
        VERIFY_CONTAINS(driver.text(), "Choose Use this layout for default.a");
        driver.click("Script");
        VERIFY_CONTAINS(driver.find<QPlainTextEdit>("Script of the design")->toPlainText(),
                        "REPARTITION(8, customer_id)");
        driver.showTab(MainWindow::Layout);
        for (const char* table : {"a", "b"}) {
            driver.clickInTree({"default", table});
            driver.click("Use this layout");
        }
        driver.showTab(MainWindow::Design);
        driver.click("Join");
        VERIFY_CONTAINS(driver.text(), "✓ Yes");
    }

    void misplacedRowsOfOurOwnTableAreConcatenated()
    {
        Driver driver("CREATE TABLE a (k INT) CLUSTERED BY (k) INTO 2 BUCKETS; INSERT INTO a "
                      "VALUES (1), (2)");
        writeFile(driver.path("warehouse/a/000000_0_copy_1").toStdString(), "5\n");
        driver.restart();
        VERIFY_CONTAINS(driver.text(),
                        "Remedy: Rewrite the table with ALTER TABLE ... CONCATENATE");
        driver.click("Repair");
        driver.click("Compact and repair");
        driver.showTab(MainWindow::Layout);
        VERIFY_CONTAINS(driver.text(), "All 3 rows were hashed");
    }

    void copiesAreCompactedAndEmptyTextIsAskedAbout()
    {
        Driver driver("CREATE TABLE a (k INT, s STRING); INSERT INTO a VALUES (1, '');"
                      "INSERT INTO a VALUES (2, 'x')");
        driver.showTab(MainWindow::Design);
        driver.click("Compact and repair");
        QCOMPARE(driver.workspace().selectedTable()->files.size(), 1);
        driver.pick("Partition by", "s");
        driver.click("Rewrite…");
        QVERIFY(!driver.find<QPushButton>("Rewrite")->isEnabled());
        driver.click("Let empty text in s become NULL");
        driver.click("Rewrite");
        QCOMPARE(selected(driver).partitionColumns.size(), 1);
    }

    void aForeignTableIsRepairedIntoOurWarehouse()
    {
        Driver driver("CREATE TABLE a (k INT)");
        driver.window().openFolder(
            QString::fromStdString(testPath("data/warehouses/spark-parquet-misplaced")));
        driver.settle();
        driver.click("Repair");
        driver.click("Rewrite…");
        driver.type("New table", "mended");
        driver.click("Rewrite");
        QCOMPARE(driver.workspace().selectedName().table, "mended");
        QVERIFY(!driver.workspace().warehouse().isBrowsed());
        VERIFY_CONTAINS(driver.text(), "Every row is in its right bucket");
    }
};

REGISTER_TEST(DesignTabTest);
#include "DesignTabTest.moc"

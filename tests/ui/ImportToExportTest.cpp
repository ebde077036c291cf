#include "tests/support/GatedStorage.h"
#include "tests/ui/Driver.h"
#include "ui/import/ColumnTable.h"

#include <QApplication>
#include <QComboBox>
#include <QDirIterator>
#include <QDropEvent>
#include <QMimeData>
#include <QPushButton>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

QString write(Driver& driver, const QString& name, std::string_view content)
{
    writeFile(driver.path(name).toStdString(), content);
    return driver.path(name);
}

void startImport(Driver& driver, const QString& path)
{
    driver.click("Import CSV");
    driver.answerFileDialog(path);
}

void press(Driver& driver, QWidget* window, Qt::Key key)
{
    QTest::keyClick(window->focusWidget() ? window->focusWidget() : window, key);
    driver.settle();
}

/// Whether pressing Tab gets there.
bool tabTo(Driver& driver, const QWidget* target)
{
    QWidget* window = target->window();
    for (int presses = 0; presses < 60 && window->focusWidget() != target; ++presses)
        press(driver, window, Qt::Key_Tab);
    return window->focusWidget() == target;
}

QStringList filesOf(const Driver& driver)
{
    QStringList files;
    QDirIterator each(driver.path("warehouse"), QDir::Files | QDir::Hidden,
                      QDirIterator::Subdirectories);
    while (each.hasNext())
        files << each.next();
    return files;
}

} // namespace

class ImportToExportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void importsBucketsSamplesAndExports()
    {
        Driver driver("");
        VERIFY_CONTAINS(driver.text(), "no tables yet");
        std::string csv = "Order Id,Region,Note\n";
        for (int id = 0; id < 40; ++id)
            csv += fmt::format("{},{},\"note, {}\"\n", id, id < 20 ? "east" : "west", id);
        startImport(driver, write(driver, "My Orders.csv", csv));
        QCOMPARE(driver.rows("Preview").first(), "0|east|note, 0");
        driver.pick("Partition by", "region");
        driver.pick("Bucket by", "order_id");
        driver.type("Buckets", "4");
        driver.click("Import");
        VERIFY_CONTAINS(driver.text(),
                        "partitioned by region · clustered by order_id into 4 buckets");
        QVERIFY(driver.tree().contains("   000003_0 5"));

        driver.showTab(MainWindow::Sample);
        driver.type("Bucket number", "2");
        driver.click("+ Add condition");
        driver.choose("Condition value", "west");
        driver.choose("Order by", "order_id");
        driver.choose("Direction", "descending");
        driver.type("Limit", "3");
        VERIFY_CONTAINS(driver.text(), "Will read 1 of 8 files");
        driver.click("Run");
        driver.click("Export CSV…");
        driver.answerFileDialog(driver.path("sample"));
        VERIFY_CONTAINS(driver.text(), "Exported 3 rows");
        QCOMPARE(
            QString::fromStdString(readFile(driver.path("sample.csv").toStdString())).remove('\r'),
            "order_id,note,region\n37,\"note, 37\",west\n33,\"note, 33\",west\n29,\"note, "
            "29\",west\n");
    }

    void turnsAMessyFileIntoASampleByKeyboard()
    {
        Driver driver("");
        std::string csv = "Report\n\nId;Day;Town;Sum;Items\n";
        for (int id = 0; id < 40'000; ++id)
            csv += fmt::format("{:06};14/03/2024;Köln;1.234,5;{}\n", id, id < 39'999 ? "1" : "n/a");
        startImport(driver, write(driver, "messy.csv", csv));
        QCOMPARE(driver.find<QComboBox>("Numbers")->currentText(), "auto: 1.234,5");
        QCOMPARE(driver.find<QComboBox>("Dates")->currentText(), "auto: day first");
        VERIFY_CONTAINS(driver.text(), "Column id is text");
        auto* database = driver.find<QComboBox>("Database");
        QVERIFY(tabTo(driver, database));
        QVERIFY(tabTo(driver, driver.find<QWidget>("Table name")));
        press(driver, database->window(), Qt::Key_Return);
        VERIFY_CONTAINS(driver.text(),
                        "If that means NULL, say so (“Read as NULL” in a new import).");
        QVERIFY(!driver.text().contains("Column id is text"));

        driver.showTab(MainWindow::Sample);
        QVERIFY(tabTo(driver, driver.find<QWidget>("Size")));
        driver.type("Size", "5000");
        VERIFY_CONTAINS(driver.text(), "Exactly 5,000 rows, each as likely as any other");
        QVERIFY(tabTo(driver, driver.find<QWidget>("Run")));
        press(driver, &driver.window(), Qt::Key_Space);
        driver.pick("More exports", "CSV with semicolons");
        driver.pick("More exports", "Decimal commas: 1,5");
        QVERIFY(tabTo(driver, driver.find<QWidget>("Export CSV…")));
        press(driver, &driver.window(), Qt::Key_Space);
        driver.answerFileDialog(driver.path("sample.csv"));
        const std::string sample = readFile(driver.path("sample.csv").toStdString());
        QVERIFY(sample.starts_with("\uFEFFid;day;town;sum;items\r\n"));
        QCOMPARE(QString::fromStdString(sample).count(";2024-03-14;Köln;1234,5;"), 5000);
    }

    void enterInTheColumnsOrOnCancelImportsNothing()
    {
        Driver driver("");
        startImport(driver, write(driver, "t.csv", "a\n1\n"));
        auto* columns = driver.find<ui::ColumnTable>();
        QTest::keyClick(columns, Qt::Key_Return);
        driver.settle();
        QVERIFY(tabTo(driver, driver.find<QWidget>("Cancel")));
        press(driver, columns->window(), Qt::Key_Return);
        QVERIFY(!QApplication::activeModalWidget());
        QCOMPARE(filesOf(driver), QStringList());
    }

    void takesADroppedFileAndAChosenType()
    {
        Driver driver("");
        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(write(driver, "codes.csv", "code;n\n1;2\n"))});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent drop({9, 9}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QApplication::sendEvent(&driver.window(), &enter);
        QApplication::sendEvent(&driver.window(), &drop);
        driver.settle();
        driver.find<ui::ColumnTable>()->item(0, ui::ColumnTable::TypeName)->setText("decimal(5,2)");
        driver.click("Import");
        driver.showTab(MainWindow::Data);
        QCOMPARE(driver.rows("Data rows"), QStringList("1.00|2"));
    }

    void addsToATableOnlyWhenTold()
    {
        Driver driver("CREATE TABLE t (a INT); INSERT INTO t VALUES (1)");
        startImport(driver, write(driver, "t.csv", "a\n2\n"));
        VERIFY_CONTAINS(driver.text(), "default.t exists");
        QVERIFY(!driver.find<QPushButton>("Import")->isEnabled());
        driver.click("Add the rows to this table");
        driver.click("Import");
        QVERIFY(driver.tree().contains(" t 2"));
    }

    void pointsToTheChoicesThatAFileCallsFor()
    {
        Driver driver("");
        startImport(driver, write(driver, "t.csv", "who\tday\tsum\nZo\xEB\t03/04/2025\t1,234\n"));
        VERIFY_CONTAINS(driver.text(), "▸ Encoding");
        driver.choose("Encoding", "windows-1252");
        VERIFY_CONTAINS(driver.text(), "▸ Numbers\n▸ Dates");
        QVERIFY(!driver.text().contains("--"));
        driver.choose("Numbers", "1.234,5");
        driver.choose("Dates", "day first");
        QVERIFY(!driver.text().contains("▸"));
        driver.click("Import");
        driver.showTab(MainWindow::Data);
        QCOMPARE(driver.rows("Data rows"), QStringList("Zoë|2025-04-03|1.234"));
    }

    void asksBeforeEmptyTextBecomesNull()
    {
        Driver driver("");
        startImport(driver, write(driver, "t.csv", "n,p\n1,\"\"\n"));
        driver.pick("Partition by", "p");
        driver.click("Import");
        VERIFY_CONTAINS(driver.text(), "Store empty text as NULL?");
        driver.click("Cancel");
        QCOMPARE(filesOf(driver), QStringList());
        driver.click("Import");
        driver.click("Store as NULL");
        driver.showTab(MainWindow::Data);
        QCOMPARE(driver.rows("Data rows"), QStringList("1|<null>"));
    }

    void asksBeforeTimestampsAreCut()
    {
        Driver driver("");
        startImport(driver, QString::fromStdString(testPath("data/formats/pyarrow-int96.parquet")));
        driver.click("Import");
        VERIFY_CONTAINS(driver.text(), "Cut timestamps to microseconds?");
        driver.click("Cut them");
        QVERIFY(driver.tree().contains(" pyarrow_int96 2"));
    }

    void aRaggedOrMissingFileChangesNothing()
    {
        Driver driver("");
        std::string csv = "a,b\n";
        for (int row = 0; row < 300'000; ++row)
            csv += "1,2\n";
        const QString path = write(driver, "ragged.csv", csv + "1,2,3\n");
        startImport(driver, path);
        driver.click("Import");
        VERIFY_CONTAINS(driver.text().remove(','), "300002");
        QVERIFY(QFile::remove(path));
        driver.click("Import");
        VERIFY_CONTAINS(driver.find<QWidget>("Message")->property("text").toString(), "ragged.csv");
        driver.click("Cancel");
        QCOMPARE(filesOf(driver), QStringList());

        driver.window().openPath(path);
        VERIFY_CONTAINS(driver.text(), "There is no file or folder " + path);
    }

    void thePreviewPointsOutARowOfTotals_data()
    {
        QTest::addColumn<int>("rows");
        QTest::addColumn<QString>("end");
        QTest::addColumn<bool>("isTotal");
        QTest::newRow("short") << 2 << "Total,2\n" << true;
        QTest::newRow("beyond the preview") << 300'000 << "Grand total,9\r\n,\r\n\r\n" << true;
        QTest::newRow("not last") << 2 << "Total,2\ntea,1\n" << false;
        QTest::newRow("within a value") << 2 << "\"tea\ntotal\",1\n" << false;
    }

    void thePreviewPointsOutARowOfTotals()
    {
        QFETCH(int, rows);
        QFETCH(QString, end);
        QFETCH(bool, isTotal);
        Driver driver("");
        const QString csv = "item,n\n" + QString("tea,1\n").repeated(rows) + end;
        startImport(driver, write(driver, "items.csv", csv.toStdString()));
        QCOMPARE(driver.text().contains("The last line looks like a row of totals"), isTotal);
        driver.click("Import");
        QCOMPARE(
            driver.text().contains(QString("Line %1 looks like a row of totals").arg(rows + 2)),
            isTotal);
    }

    void aCancelledImportChangesNothing()
    {
        const auto storage = std::make_shared<GatedStorage>(Call::OpenWrite, "/new-");
        Driver driver("", storage);
        startImport(driver, write(driver, "slow.csv", "a,b\n1,2\n"));
        const auto held = storage->hold();
        driver.click("Import", false);
        QTRY_VERIFY(storage->arrivals() > 0);
        driver.click("Cancel", false);
        storage->release();
        driver.settle();
        VERIFY_CONTAINS(driver.text(), "Cancelled. The warehouse is as it was.");
        QCOMPARE(filesOf(driver), QStringList());
    }
};

REGISTER_TEST(ImportToExportTest);
#include "ImportToExportTest.moc"

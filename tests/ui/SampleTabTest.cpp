#include "tests/ui/Driver.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

class SampleTabTest : public QObject {
    Q_OBJECT

    static void openSales(Driver& driver)
    {
        driver.clickInTree({"default", "sales"});
        driver.showTab(MainWindow::Sample);
    }

    static QString hiveql(Driver& driver)
    {
        return driver.find<QPlainTextEdit>("HiveQL of the sample")->toPlainText().simplified();
    }

private Q_SLOTS:
    void theExportIsTheRandomSampleOnShow()
    {
        Driver driver(shopScript());
        driver.clickInTree({"default", "sales"});
        driver.showTab(MainWindow::Sample);
        driver.click("Random");
        driver.pick("Columns to show", "id");
        driver.click("Run");
        const QStringList shown = driver.rows("Result rows");
        QCOMPARE(shown.size(), 100);
        driver.type("Size", "5");
        VERIFY_CONTAINS(driver.text(), "before the form changed");
        driver.click("Export CSV…");
        driver.answerFileDialog(driver.path("drawn.csv"));
        const QString csv =
            QString::fromStdString(readFile(driver.path("drawn.csv").toStdString()));
        QCOMPARE(csv.simplified().split(' '), QStringList("id") + shown);
    }

    void aBlockSampleGivesTheSameRowsInSql()
    {
        Driver driver(shopScript());
        driver.clickInTree({"default", "sales"});
        driver.showTab(MainWindow::Sample);
        driver.click("Block");
        driver.choose("Unit", "rows");
        driver.choose("Order by", "id");
        driver.click("Run");
        const QStringList shown = driver.rows("Result rows");
        QCOMPARE(shown.size(), 10);
        driver.click("Copy");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "SET bucketscope.sample.unit=row;");
        driver.click("Open in SQL");
        driver.click("Run statement");
        QCOMPARE(driver.rows("Result rows"), shown);
    }

    void theSampleFormSaysWhatIsWrong()
    {
        Driver driver(shopScript());
        driver.showTab(MainWindow::Sample);
        driver.click("+ Add condition");
        driver.type("Condition value", "many");
        VERIFY_CONTAINS(driver.text(), "The condition on customer needs a number");
        QVERIFY(!driver.find<QPushButton>("Run")->isEnabled());
        driver.click("Remove condition");
        VERIFY_CONTAINS(driver.text(), "Will read 1 of 2 files");
        driver.type("Bucket number", "3");
        VERIFY_CONTAINS(driver.text(), "This sample cannot run");
    }

    void suggestsValuesAndJoinsConditionsWithOr()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.click("+ Add condition");
        driver.choose("Condition column", "customer");
        QCOMPARE(driver.find<QComboBox>("Condition test")->findText("contains"), -1);
        driver.choose("Condition value", "5");
        driver.click("+ Add condition");
        driver.choose("And or or", "or");
        driver.click("Remove condition");
        driver.type("Condition value", "3");
        VERIFY_CONTAINS(hiveql(driver), "WHERE id = 3;");
        driver.click("+ Add condition");
        driver.choose("And or or", "or");
        auto* last = driver.find<QComboBox>("And or or")->parentWidget();
        QTest::keyClicks(last->findChild<QLineEdit*>(), "4");
        VERIFY_CONTAINS(hiveql(driver), "WHERE id = 3 OR id = 4;");
    }

    void estimatesComparesChartsAndExports()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.click("Stratified");
        driver.type("Size", "300");
        driver.type("Seed", "123456");
        driver.click("Summary");
        driver.pick("Groups", "month");
        driver.click("Run");
        QCOMPARE(driver.rows("Summary rows").first(), "01|300|1,000|exact|");
        driver.choose("Function", "average");
        driver.choose("Measured column", "id");
        driver.click("Run");
        driver.click("Compare with whole table");
        const QStringList cells = driver.rows("Summary rows").first().split('|');
        QCOMPARE(cells.mid(3), QStringList({"± " + cells[3].mid(2), "500", ""}));
        VERIFY_CONTAINS(driver.text(), "of 2 intervals");
        driver.click("Chart");
        VERIFY_CONTAINS(driver.find<QWidget>("Summary chart")->accessibleDescription(),
                        "whole table");
        driver.click("Export CSV…");
        driver.answerFileDialog(driver.path("summary.csv"));
        VERIFY_CONTAINS(readFile(driver.path("summary.csv").toStdString()).c_str(),
                        "month,avg_id,estimate,low_95,high_95,whole_table");
    }

    void joinsAndWithholdsAnIntervalForAHandfulOfKeys()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.type("Bucket number", "2");
        driver.choose("Joined table", "default.customers");
        driver.click("Summary");
        driver.pick("Groups", "customers.name");
        driver.click("Run");
        QCOMPARE(driver.rows("Summary rows"), QStringList("<b>Ann</b>|1,200|1,714|none|"));
        VERIFY_CONTAINS(driver.text(), "No honest interval: the sample holds only 2 keys");
    }

    void offersARandomSampleWhenABlockOvershoots()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.click("Block");
        driver.choose("Ending", "whole blocks");
        driver.type("Size", "1");
        driver.click("Run");
        VERIFY_CONTAINS(driver.text(), "Asked for 1%: 20 of 2,000 rows");
        VERIFY_CONTAINS(driver.text(), "Got 100 rows");
        driver.pick("Copy as", "Spark");
        VERIFY_CONTAINS(driver.text(), "Nothing was copied");
        driver.click("Draw a random sample instead");
        QCOMPARE(driver.rows("Result rows").size(), 20);
        driver.pick("Copy as", "Trino");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "ORDER BY random()");
    }

    void theMapAndTheResultAskForTheSameBytes()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.click("Block");
        for (const auto& [unit, size] : {std::pair("percent", "30"), std::pair("bytes", "200")}) {
            driver.choose("Unit", unit);
            driver.type("Size", size);
            driver.click("Run");
            const QString asked =
                driver.text().section("The sample asks for ", 1).section(',', 0, 0);
            VERIFY_CONTAINS(driver.text(), "files · " + asked + " of ");
        }
        VERIFY_CONTAINS(driver.text(), "Asked for 200 B a partition");
        VERIFY_CONTAINS(driver.text(), "The sample asks for 400 B");
    }

    void tabGoesThroughAConditionInOrder()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.click("+ Add condition");
        for (const char* name : {"Condition column", "Condition test", "Condition value",
                                 "Remove condition", "+ Add condition", "Rows"}) {
            QCOMPARE(driver.window().focusWidget(), driver.find<QWidget>(name));
            QTest::keyClick(driver.window().focusWidget(), Qt::Key_Tab);
        }
    }

    void saysWhenALimitIsNotFair()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.type("Limit", "5");
        VERIFY_CONTAINS(driver.text(), "A limit keeps only the first rows");
        driver.click("Random");
        QVERIFY(!driver.text().contains("A limit keeps"));
    }

    void eachTableKeepsItsForm()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.click("Random");
        driver.type("Size", "7");
        driver.click("+ Add condition");
        driver.choose("Order by", "id");
        const QString unsaved = hiveql(driver);
        driver.clickInTree({"default", "customers"});
        driver.click("Bucket");
        driver.type("Bucket number", "2");
        driver.clickInTree({"default", "sales"});
        QCOMPARE(hiveql(driver), unsaved);
        driver.clickInTree({"default", "customers"});
        VERIFY_CONTAINS(hiveql(driver), "customers TABLESAMPLE(BUCKET 2 OUT OF 2");
    }

    void aSavedSampleOutlivesTheWindow()
    {
        Driver driver(shopScript());
        openSales(driver);
        driver.click("Stratified");
        driver.choose("Unit", "percent");
        driver.click("+ Add condition");
        driver.click("Summary");
        driver.choose("Function", "max");
        driver.choose("Measured column", "id");
        driver.choose("Order by", "max(id)");
        const QString saved = hiveql(driver);
        driver.pick("Saved", "Save this sample…");
        auto* name = driver.find<QLineEdit>();
        QTest::keyClicks(name, "mine");
        QTest::keyClick(name, Qt::Key_Return);
        driver.restart();
        openSales(driver);
        QVERIFY(hiveql(driver) != saved);
        driver.pick("Saved", "mine");
        QCOMPARE(hiveql(driver), saved);
    }
};

REGISTER_TEST(SampleTabTest);
#include "SampleTabTest.moc"

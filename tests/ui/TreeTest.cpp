#include "tests/ui/Driver.h"
#include "ui/import/ColumnTable.h"

#include <QAbstractItemModelTester>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeView>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

constexpr auto visits =
    "CREATE DATABASE web; CREATE TABLE web.visits (n INT) PARTITIONED BY (y INT, city STRING);"
    "INSERT INTO web.visits PARTITION (y, city) VALUES (1, 1, 'a/b'), (2, 1, 'c'), (3, 1, 'c'), "
    "(4, 10, 'c');"
    "ALTER TABLE web.visits ADD PARTITION (y = 2, city = 'none')";

} // namespace

class TreeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void listsFiltersAndFollowsChanges()
    {
        Driver driver(visits);
        const QAbstractItemModelTester tester(driver.find<QTreeView>()->model());
        QCOMPARE(driver.tree(),
                 QStringList({"default", "web", " visits 4", "  y=1 3", "   city=a%2Fb 1",
                              "    000000_0 1", "   city=c 2", "    000000_0 2", "  y=2 0",
                              "   city=none 0", "  y=10 1", "   city=c 1", "    000000_0 1"}));
        driver.clickInTree({"web", "visits", "y=10", "city=c"});
        driver.showTab(MainWindow::Sql);
        driver.type("SQL editor",
                    "INSERT INTO web.visits PARTITION (y = 10, city = 'c') VALUES (5);");
        driver.click("Run all");
        QVERIFY(driver.tree().contains("    000000_0_copy_1 1"));
        QCOMPARE(driver.workspace().selectedPart().folder, "y=10/city=c");
        QCOMPARE(driver.find<QTreeView>()->currentIndex().data().toString(), "city=c");

        driver.type("Filter", "NONE");
        QCOMPARE(driver.tree(), QStringList({"web", " visits 5", "  y=2 0", "   city=none 0"}));
    }

    void asksBeforeItDeletes()
    {
        Driver driver(visits);
        const QStringList partition = {"web", "visits", "y=1", "city=a%2Fb"};
        driver.chooseFromTreeMenu(partition, "Drop partition…");
        VERIFY_CONTAINS(driver.text(), "1 row in 1 file will go to the trash");
        driver.click("Cancel");
        QVERIFY(driver.tree().contains(" visits 4"));
        driver.chooseFromTreeMenu(partition, "Drop partition…");
        driver.click("Drop partition");
        QVERIFY(driver.tree().contains(" visits 3"));
        driver.chooseFromTreeMenu({"web", "visits"}, "Truncate table…");
        driver.click("Truncate table");
        QVERIFY(driver.tree().contains(" visits 0"));
        driver.chooseFromTreeMenu({"web"}, "Drop database…");
        VERIFY_CONTAINS(driver.text(), "1 table will go to the trash too");
        driver.click("Drop database");
        QCOMPARE(driver.tree(), QStringList("default"));
    }

    void judgesANameAsItIsTyped()
    {
        Driver driver(shopScript());
        const auto refuses = [&](const QString& typed, const QString& why) {
            driver.find<QLineEdit>()->setText(typed);
            QTest::keyClick(driver.find<QLineEdit>(), Qt::Key_Return);
            return !driver.find<QPushButton>("OK")->isEnabled() && driver.text().contains(why);
        };
        driver.chooseFromTreeMenu({"default", "sales"}, "Add column…");
        QVERIFY(refuses("month int", "already a column named month"));
        QVERIFY(refuses("price", "type comes after"));
        QVERIFY(refuses("price money", "Expected a type"));
        driver.click("Cancel");
        driver.chooseFromTreeMenu({"default"}, "New database…");
        QVERIFY(refuses("Default", "already a database named default"));
        driver.click("Cancel");
        driver.chooseFromTreeMenu({"default", "sales"}, "Rename…");
        QVERIFY(refuses("../x", "cannot be a table name"));
        QVERIFY(refuses("Customers", "already a table named customers"));
        driver.type("New name", "orders");
        driver.click("OK");
        QVERIFY(driver.tree().contains(" orders 2,000"));
    }

    void createsRenamesAndDropsATable()
    {
        Driver driver("");
        driver.click("New table");
        driver.type("Table name", "../x");
        VERIFY_CONTAINS(driver.text(), "cannot be a table name");
        driver.type("Table name", "Events");
        driver.find<ui::ColumnTable>()->item(1, ui::ColumnTable::Name)->setText("day");
        driver.pick("Partition by", "day");
        driver.pick("Bucket by", "id");
        driver.click("Create");
        VERIFY_CONTAINS(driver.text(),
                        "Parquet · partitioned by day · clustered by id into 8 buckets");

        const auto answer = [&](const QString& text) {
            driver.find<QLineEdit>()->setText(text);
            driver.click("OK");
        };
        driver.chooseFromTreeMenu({"default", "events"}, "Add column…");
        answer("price decimal(8, 2)");
        QCOMPARE(driver.workspace().selectedTable()->definition->columns.back().type.name(),
                 "decimal(8,2)");
        driver.chooseFromTreeMenu({"default", "events"}, "Rename…");
        answer("log");
        QCOMPARE(driver.tree(), QStringList({"default", " log 0"}));
        driver.chooseFromTreeMenu({"default", "log"}, "Drop table…");
        driver.click("Drop table");
        VERIFY_CONTAINS(driver.text(), "no tables yet");
    }
};

REGISTER_TEST(TreeTest);
#include "TreeTest.moc"

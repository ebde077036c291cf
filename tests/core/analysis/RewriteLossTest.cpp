#include "core/analysis/design/Rewrite.h"
#include "tests/support/TestWarehouse.h"

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

void verifyRefused(TestWarehouse& warehouse, const char* reason)
{
    const QString files = warehouse.files("t");
    const Warehouse& own = warehouse.session().warehouse();
    VERIFY_CONTAINS(errorOf(rewriteTable(own, own, {{"default", "t"}, {}}, {})), reason);
    const QString error = warehouse.error("ALTER TABLE t CONCATENATE");
    VERIFY_CONTAINS(error, reason);
    VERIFY_CONTAINS(error, "INSERT OVERWRITE");
    QCOMPARE(warehouse.files("t"), files);
}

void addTwice(TestWarehouse& warehouse, const std::string& content)
{
    writeFile(warehouse.path("t/one"), content);
    writeFile(warehouse.path("t/two"), content);
}

} // namespace

class RewriteLossTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void textIsReplacedOnlyIfAllOfItIsRead_data()
    {
        QTest::addColumn<QString>("definition");
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("reason");
        const auto add = [](const QString& definition, const char* line, const char* reason = "") {
            QTest::newRow(qPrintable(definition + line))
                << definition << QString(line) << QString(reason);
        };
        const QString commas = " ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' COLLECTION ITEMS "
                               "TERMINATED BY '|' MAP KEYS TERMINATED BY ':'";
        add("(n INT)" + commas, "1,more", "'more' has no place");
        add("(n INT)" + commas, "1\r\n2,,\\N,more", "'more' has no place");
        add("(n INT, s STRING)" + commas, "1\r\n2,a,,\\N");
        add("(s STRING)" + commas +
                " TBLPROPERTIES ('serialization.last.column.takes.rest'='true')",
            "a,b");
        add("(n INT) USING csv", "1,,\"more\"", "'more' has no place");
        add("(n INT) USING csv", "1,");
        add("(s STRUCT<a:INT>)" + commas, "1||more", "'more' has no place");
        add("(m MAP<STRING,INT>)" + commas, "a:1|a:2", "'2' has no place");
        add("(m MAP<STRING,INT>)" + commas, "a:1|b:2.5", "'2.5' does not fit int");
        add("(v VARCHAR(2))" + commas, "abc", "'abc' does not fit varchar(2)");
        add("(d DECIMAL(5,2))" + commas, "1.005", "'1.005' does not fit");
        add("(d DECIMAL(5,2))" + commas, "1e-3", "'1e-3' does not fit");
        add("(d DATE)" + commas, "2025-02-30", "'2025-02-30' does not fit");
        add("(n INT, c CHAR(2), d DECIMAL(5,2), e DECIMAL(5,2))" + commas,
            "7.0,éé  ,1.500,1.2345e+2");
    }

    void textIsReplacedOnlyIfAllOfItIsRead()
    {
        QFETCH(const QString, definition);
        QFETCH(const QString, line);
        QFETCH(const QString, reason);
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t " + definition.toStdString());
        addTwice(warehouse, line.toStdString() + "\n");
        if (!reason.isEmpty())
            return verifyRefused(warehouse, qPrintable(reason));
        const QString rows = warehouse.rows("SELECT * FROM t ORDER BY 1");
        QCOMPARE(warehouse.rows("ALTER TABLE t CONCATENATE; SELECT * FROM t ORDER BY 1"), rows);
    }

    void aCopySaysWhatItLacks()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','");
        addTwice(warehouse, "1,more\n");
        const Warehouse& own = warehouse.session().warehouse();
        const auto copyTo = [&](const char* name) {
            return QString::fromStdString(must(
                rewriteTable(own, own, {{"default", "t"}, {}, TableName{"default", name}}, {})));
        };
        const QString summary = copyTo("less");
        VERIFY_CONTAINS(summary, "In one, ");
        VERIFY_CONTAINS(summary, "'more' has no place");
        warehouse.rows("ALTER TABLE t ADD COLUMNS (s STRING)");
        QCOMPARE(copyTo("whole"), "Wrote 2 rows to 1 file of default.whole.");
    }

    void declaringTheColumnKeepsIt()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','");
        addTwice(warehouse, "1,more\n");
        QCOMPARE(warehouse.rows("ALTER TABLE t ADD COLUMNS (s STRING); ALTER TABLE t CONCATENATE; "
                                "SELECT * FROM t"),
                 "1,more;1,more");
    }

    void columnarFilesAreReplacedOnlyIfAllOfThemIsRead()
    {
        for (const char* format : {"PARQUET", "ORC"}) {
            for (const auto& [columns, reason] :
                 {std::pair("v STRING", "column s is not declared"),
                  std::pair("v STRING, s STRUCT<a:INT>", "field b is not declared"),
                  std::pair("v VARCHAR(2), s STRUCT<a:INT,b:INT>", "'abc' does not fit")}) {
                TestWarehouse warehouse;
                warehouse.rows(fmt::format("CREATE TABLE u STORED AS {0} AS SELECT 'abc' AS v, "
                                           "named_struct('a', 1, 'b', 2) AS s; "
                                           "CREATE TABLE t ({1}) STORED AS {0}",
                                           format, columns));
                addTwice(warehouse, readFile(warehouse.path("u/000000_0")));
                verifyRefused(warehouse, reason);
            }
        }
    }
};

REGISTER_TEST(RewriteLossTest);
#include "RewriteLossTest.moc"

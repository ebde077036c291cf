#include "tests/support/TestWarehouse.h"

#include <filesystem>

using namespace bucketscope;
using namespace bucketscope::testing;

class TablesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void laysFilesOutAsHiveDoes()
    {
        TestWarehouse warehouse;
        warehouse.rows(R"(
            CREATE DATABASE shop;
            CREATE TABLE shop.t (k INT) PARTITIONED BY (a STRING, b DATE) CLUSTERED BY (k) INTO 2 BUCKETS;
            INSERT INTO shop.t PARTITION (a = 'x/y', b) VALUES (1, '2024-03-01');
            INSERT INTO shop.t PARTITION (b = '2024-03-01', a = 'x/y') VALUES (10), (12))");
        QCOMPARE(warehouse.files("shop.db/t/a=x%2Fy/b=2024-03-01"),
                 "000000_0 0\n000000_0_copy_1 6\n000001_0 2\n000001_0_copy_1 0");
    }

    void neverChangesAFolderThatItDidNotCreate_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::newRow("outside the warehouse") << "../theirs";
        QTest::newRow("inside it") << "d.db/t";
    }

    void neverChangesAFolderThatItDidNotCreate()
    {
        QFETCH(const QString, folder);
        TestWarehouse warehouse;
        const std::string theirs = warehouse.path(folder.toStdString());
        writeFile(theirs + "/p=1/data", "5\n");
        VERIFY_CONTAINS(warehouse.error(fmt::format(
                            "CREATE DATABASE d; CREATE TABLE d.t (k INT) LOCATION '{}'", theirs)),
                        "already holds files");
        warehouse.rows(fmt::format(
            "CREATE EXTERNAL TABLE d.t (k INT) PARTITIONED BY (p INT) LOCATION '{}'", theirs));
        QCOMPARE(warehouse.rows("SELECT * FROM d.t"), "");
        VERIFY_CONTAINS(warehouse.last().notes.at(0).c_str(), "MSCK REPAIR TABLE d.t");
        QCOMPARE(warehouse.rows("MSCK REPAIR TABLE d.t; SELECT * FROM d.t"), "5,1");
        VERIFY_CONTAINS(warehouse.error("INSERT INTO d.t VALUES (1, 1)"), "read-only");
        VERIFY_CONTAINS(warehouse.error("TRUNCATE TABLE d.t"), "external");
        QCOMPARE(warehouse.rows("ALTER TABLE d.t PARTITION (p = 1) RENAME TO PARTITION (p = 2);"
                                "ALTER TABLE d.t ADD PARTITION (p = 3); SELECT * FROM d.t"),
                 "5,2");
        warehouse.rows("ALTER TABLE d.t DROP PARTITION (p > 0); DROP DATABASE d CASCADE");
        QCOMPARE(warehouse.files(folder.toStdString()), "p=1/\np=1/data 2");
        QCOMPARE(warehouse.rows("SHOW DATABASES"), "default");
    }

    void opensAfterBeingMoved()
    {
        TestWarehouse from;
        TestWarehouse to;
        from.rows(
            "CREATE TABLE m (k INT) CLUSTERED BY (k) INTO 2 BUCKETS; INSERT INTO m VALUES (1), (2);"
            "CREATE EXTERNAL TABLE e (k INT); INSERT INTO e VALUES (3)");
        std::filesystem::rename(from.path(), to.path());
        QCOMPARE(to.rows("INSERT INTO e VALUES (4); SELECT * FROM e; SELECT * FROM m WHERE k = 1"),
                 "3;4;1");
        QCOMPARE(to.last().statistics.filesRead, 1);
    }

    void attachesAFolderReadOnly()
    {
        TestWarehouse theirs;
        theirs.rows("CREATE TABLE t AS SELECT 7 AS k");
        const QString before = theirs.files();
        TestWarehouse ours;
        must(ours.session().attach("Other", theirs.path("t")));
        QCOMPARE(ours.rows("SELECT k FROM other"), "7");
        VERIFY_CONTAINS(ours.error("INSERT INTO other VALUES (1)"), "read-only");
        VERIFY_CONTAINS(ours.error("DROP TABLE other"), "read-only");
        QCOMPARE(theirs.files(), before);
    }

    void hashesLoadedRows()
    {
        TestWarehouse warehouse;
        writeFile(warehouse.path("../in/a.csv"), "1,x\n2,y\n");
        writeFile(warehouse.path("../in/b.csv"), "3,x\n");
        warehouse.rows(fmt::format(
            "CREATE TABLE t (k INT) PARTITIONED BY (p STRING) CLUSTERED BY (k) INTO 2 BUCKETS "
            "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','; LOAD DATA INPATH '{}/*.csv' INTO TABLE "
            "t",
            warehouse.path("../in")));
        QCOMPARE(readFile(warehouse.path("t/p=x/000001_0")), "1\n3\n");
        QCOMPARE(warehouse.files("../in"), "a.csv 8\nb.csv 4");
    }

    void doesNotTrustOldFilesUnderNewBuckets()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (k INT) CLUSTERED BY (k) INTO 2 BUCKETS; INSERT INTO t "
                       "VALUES (2), (3), (4);"
                       "ALTER TABLE t CLUSTERED BY (k) SORTED BY (k) INTO 3 BUCKETS");
        QCOMPARE(warehouse.rows(
                     "SELECT k FROM t WHERE k = 2; SELECT k FROM t TABLESAMPLE(BUCKET 1 OUT OF 3)"),
                 "2;3");
        QCOMPARE(
            warehouse.rows("INSERT OVERWRITE TABLE t SELECT * FROM t; SELECT k FROM t WHERE k = 2"),
            "2");
        QCOMPARE(warehouse.last().statistics.filesRead, 1);
        VERIFY_CONTAINS(
            warehouse.error(
                "ALTER TABLE t NOT CLUSTERED; SELECT k FROM t TABLESAMPLE(BUCKET 1 OUT OF 3)"),
            "no buckets");
    }

    void pointsAPartitionElsewhere()
    {
        TestWarehouse warehouse;
        writeFile(warehouse.path("../moved/data"), "7;8\n");
        QCOMPARE(warehouse.rows(fmt::format("CREATE TABLE t (a INT, b INT) PARTITIONED BY (p "
                                            "STRING); INSERT INTO t VALUES (1, 2, 'x');"
                                            "ALTER TABLE t PARTITION (p = 'x') SET LOCATION '{}'; "
                                            "ALTER TABLE t SET SERDEPROPERTIES ('field.delim'=';');"
                                            "SELECT * FROM t; ANALYZE TABLE t PARTITION (p) "
                                            "COMPUTE STATISTICS FOR COLUMNS a, b",
                                            warehouse.path("../moved"))),
                 "7,8,x");
        VERIFY_CONTAINS(warehouse.last().summary.c_str(), "1 row in 1 file");
        QCOMPARE(warehouse.files("t/p=x"), "000000_0 4");
        warehouse.rows("SELECT * FROM t WHERE p = '__HIVE_DEFAULT_PARTITION__'");
        VERIFY_CONTAINS(warehouse.last().notes.at(0).c_str(), "IS NULL");
        warehouse.rows("DROP TABLE t");
        QCOMPARE(warehouse.files("../moved"), "data 4");
    }

    void printsDdlThatMakesTheSameTable()
    {
        TestWarehouse first;
        TestWarehouse second;
        std::string ddl;
        must(first.run(
            R"(CREATE TABLE t (`a b` INT COMMENT 'it\'s', m MAP<STRING, STRUCT<x:DECIMAL(5,2)>>)
            PARTITIONED BY (p DATE) CLUSTERED BY (`a b`) SORTED BY (`a b` DESC) INTO 4 BUCKETS
            ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'; SHOW CREATE TABLE t)",
            ddl));
        VERIFY_CONTAINS(ddl.c_str(), "bucketing_version");
        second.rows(ddl);
        const auto definition = [](TestWarehouse& w) {
            return *must(w.session().openTable({"", "t"}, {})).snapshot->definition;
        };
        QVERIFY(definition(first) == definition(second));
    }

    void refusesANewerFormatVersion()
    {
        TestWarehouse warehouse;
        writeFile(warehouse.path("t/_bucketscope.json"), R"({"format_version": 2})");
        VERIFY_CONTAINS(warehouse.error("SELECT * FROM t"), "format version 2");
    }

    void explainsMistakesAndChangesNothing_data()
    {
        QTest::addColumn<QString>("statement");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* statement, const char* message) {
            QTest::newRow(statement) << statement << message;
        };
        row("SELECT\n  nmae FROM people",
            "Line 2, column 3: There is no column named nmae. Did you mean name?");
        row("SELECT * FROM peopel", "Did you mean people?");
        row("SELECT lenght(name) FROM people", "Did you mean length?");
        row("SELECT stack(2, 1, 2)", "Hive's function stack is not supported");
        row("SELECT name, count(*) FROM people", "name is neither in GROUP BY");
        row("SELECT * FROM people WHERE count(*) > 1", "Use HAVING");
        row("SELECT * FROM people TABLESAMPLE(BUCKET 0 OUT OF 2 ON name)", "count from 1");
        row("INSERT INTO people VALUES ('a')", "takes 2 columns here (name, city)");
        row("INSERT INTO people VALUES ('a\\nb', 'x')", "line");
        row("INSERT INTO people SELECT 'a', repeat('x', 300)", "too long for a folder");
        row("LOAD DATA LOCAL INPATH '/no/such/file' INTO TABLE people PARTITION (city = 'x')",
            "There is no file at /no/such/file");
        row("CREATE TABLE `../out` (k INT)", "cannot be a table name");
        row("CREATE TABLE b (k BINARY) CLUSTERED BY (k) INTO 2 BUCKETS TBLPROPERTIES "
            "('bucketing_version'='2')",
            "binary");
        row("CREATE EXTERNAL TABLE e (k INT) LOCATION 'hdfs://host/data'",
            "hdfs:// paths are not supported");
        row("SET hive.exec.dynamic.partition.mode=strict; INSERT INTO people VALUES ('a', 'x')",
            "Strict mode");
        row("SET hive.exec.max.dynamic.partitions=1; INSERT INTO people VALUES ('a', 'x'), ('b', "
            "'y')",
            "more than 1 partition");
        row("SET bucketscope.thread=2", "Did you mean bucketscope.threads?");
    }

    void explainsMistakesAndChangesNothing()
    {
        QFETCH(const QString, statement);
        QFETCH(const QString, message);
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE people (name STRING) PARTITIONED BY (city STRING)");
        const QString before = warehouse.files();
        VERIFY_CONTAINS(warehouse.error(statement.toStdString()), message);
        QCOMPARE(warehouse.files(), before);
    }

    void countsWhatBecameNull()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (k INT); INSERT INTO t VALUES ('1'), ('one'), (NULL)");
        VERIFY_CONTAINS(warehouse.last().notes.at(0).c_str(), "1 value did not fit");
    }

    void refusesToCutTimestamps()
    {
        TestWarehouse warehouse;
        writeFile(warehouse.path("../fine"), "2024-03-01 10:20:30.123456789\n");
        QCOMPARE(warehouse.rows(fmt::format("CREATE TABLE t (ts TIMESTAMP); LOAD DATA INPATH '{}' "
                                            "INTO TABLE t; SELECT * FROM t",
                                            warehouse.path("../fine"))),
                 "2024-03-01 10:20:30.123456");
        VERIFY_CONTAINS(warehouse.last().notes.at(0).c_str(), "finer than a microsecond");
        VERIFY_CONTAINS(warehouse.error("INSERT OVERWRITE TABLE t SELECT * FROM t"), "STRING");
    }
};

REGISTER_TEST(TablesTest);
#include "TablesTest.moc"

#include "core/delta/DeltaLog.h"
#include "tests/support/TestWarehouse.h"

#include <filesystem>
#include <thread>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

constexpr const char* twoPartitions =
    "CREATE TABLE t (a INT, p STRING) USING DELTA PARTITIONED BY (p);"
    "INSERT INTO t VALUES (1, 'x'), (2, 'y'); INSERT INTO t VALUES (3, 'x');";
constexpr const char* withoutRetention =
    "SET spark.databricks.delta.retentionDurationCheck.enabled=false;";

DeltaState stateOf(const TestWarehouse& warehouse)
{
    return must(DeltaLog(std::make_shared<Storage>(), warehouse.path("t")).read({}, {}));
}

/// Lets another program, which knows nothing of our locks, commit just before we do.
class RacedStorage : public UnsyncedStorage {
public:
    std::optional<DeltaCommit> rival;

    Status renameIfAbsent(const std::string& from, const std::string& to) override
    {
        if (rival && baseName(parentPath(to)) == DeltaLog::folderName)
            writeFile(to, must(printDeltaCommit(*std::exchange(rival, {}))));
        return Storage::renameIfAbsent(from, to);
    }
};

/// Fails one change.
class FailingStorage : public Storage {
public:
    std::atomic<int> changesLeft = -1;

    Result<std::shared_ptr<arrow::io::OutputStream>> openWrite(const std::string& path) override
    {
        ARROW_RETURN_NOT_OK(count());
        return Storage::openWrite(path);
    }
    Status makeFolder(const std::string& path) override
    {
        ARROW_RETURN_NOT_OK(count());
        return Storage::makeFolder(path);
    }
    Status renameIfAbsent(const std::string& from, const std::string& to) override
    {
        ARROW_RETURN_NOT_OK(count());
        return Storage::renameIfAbsent(from, to);
    }
    Status sync(const std::string& /*path*/) override { return count(); }

private:
    Status count() { return changesLeft-- == 0 ? Status::IOError("Disk trouble") : Status::OK(); }
};

} // namespace

class DeltaWritingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsEveryVersion()
    {
        TestWarehouse warehouse;
        warehouse.rows(twoPartitions);
        warehouse.rows("INSERT OVERWRITE TABLE t SELECT a + 10, p FROM t WHERE p = 'x';"
                       "ALTER TABLE t ADD COLUMNS (b DATE);"
                       "INSERT INTO t PARTITION (p = 'a/b %') VALUES (4, '2025-01-31');"
                       "TRUNCATE TABLE t PARTITION (p = 'y'); RESTORE TABLE t TO VERSION AS OF 2;"
                       "TRUNCATE TABLE t");
        const QStringList versions = {"",
                                      "1,x;2,y",
                                      "1,x;2,y;3,x",
                                      "2,y;11,x;13,x",
                                      "2,y,NULL;11,x,NULL;13,x,NULL",
                                      "2,y,NULL;4,a/b %,2025-01-31;11,x,NULL;13,x,NULL",
                                      "4,a/b %,2025-01-31;11,x,NULL;13,x,NULL",
                                      "1,x;2,y;3,x",
                                      ""};
        warehouse.reopen();
        for (int version = 0; version < versions.size(); ++version)
            QCOMPARE(
                warehouse.rows(fmt::format("SELECT * FROM t VERSION AS OF {} ORDER BY a", version)),
                versions[version]);
        VERIFY_CONTAINS(readFile(warehouse.path("t/_delta_log/00000000000000000005.json")).c_str(),
                        "p=a%252Fb%2520%2525/part-00000-");
        warehouse.rows("ALTER TABLE t RENAME TO u");
        QCOMPARE(warehouse.rows("SELECT sum(a) FROM u VERSION AS OF 2"), "6");
    }

    void keepsPartitionColumnsWhereTheyWereDeclared()
    {
        TestWarehouse warehouse;
        warehouse.rows(
            "CREATE TABLE t (a INT, p INT, b INT) USING DELTA PARTITIONED BY (p);"
            "INSERT INTO t VALUES (1, 2, 3); INSERT INTO t PARTITION (p = 5) VALUES (4, 6);"
            "CREATE TABLE u USING DELTA PARTITIONED BY (a) AS SELECT * FROM t");
        for (const std::string name : {"t", "u"})
            QCOMPARE(warehouse.rows("SELECT *, p FROM " + name + " ORDER BY a"), "1,2,3,2;4,5,6,5");
        QCOMPARE(
            warehouse.rows("SHOW CREATE TABLE t"),
            "CREATE TABLE default.t (;  a INT,;  p INT,;  b INT;);USING delta;PARTITIONED BY (p)");
    }

    void writesOnlyTrueStatistics_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("min");
        QTest::addColumn<QString>("max");
        const auto quoted = [](const QString& text) { return '"' + text + '"'; };
        const QString shared(40, 'p');
        QTest::newRow("bigint") << "BIGINT" << "'-9223372036854775808', '9223372036854775807'"
                                << "-9223372036854775808" << "9223372036854775807";
        QTest::newRow("NaN") << "DOUBLE" << "'1', 'NaN'" << "" << "";
        QTest::newRow("infinity") << "DOUBLE" << "'0', 'Infinity'" << "-0.0" << "";
        QTest::newRow("float") << "FLOAT" << "'0.1', '2'" << "0.10000000149011612" << "2.0";
        QTest::newRow("decimal") << "DECIMAL(38,2)"
                                 << "'-0.01', '123456789012345678901234567890.12'"
                                 << "-0.01" << "123456789012345678901234567890.12";
        QTest::newRow("timestamp")
            << "TIMESTAMP" << "'1969-12-31 23:59:59.9995', '2025-01-31 10:00:00.000001'"
            << quoted("1969-12-31T23:59:59.999Z") << quoted("2025-01-31T10:00:00.001Z");
        QTest::newRow("last moment") << "TIMESTAMP" << "'9999-12-31 23:59:59.999999'"
                                     << quoted("9999-12-31T23:59:59.999Z") << "";
        QTest::newRow("long text")
            << "STRING" << "repeat('a', 50), repeat('é', 50)" << quoted(QString(32, 'a'))
            << quoted(QString(32, u'é') + "\U0010FFFF");
        QTest::newRow("shared prefix") << "STRING" << QString("'%1a', '%1b'").arg(shared)
                                       << quoted(shared + "a") << quoted(shared + "b");
        QTest::newRow("not UTF-8")
            << "STRING" << "'a', CAST(unhex('FF') AS STRING)" << quoted("a") << "";
    }

    void writesOnlyTrueStatistics()
    {
        QFETCH(const QString, type);
        QFETCH(const QString, values);
        QFETCH(const QString, min);
        QFETCH(const QString, max);
        TestWarehouse warehouse;
        warehouse.rows(
            QString(
                "CREATE TABLE t (a %1) USING DELTA; INSERT INTO t SELECT explode(array(NULL, %2))")
                .arg(type, values)
                .toStdString());
        const auto member = [](const QString& bound) {
            return bound.isEmpty() ? "" : "\"a\":" + bound;
        };
        VERIFY_CONTAINS(stateOf(warehouse).files.begin()->second.statistics.c_str(),
                        QString(R"("minValues":{%1},"maxValues":{%2},"nullCount":{"a":1})")
                            .arg(member(min), member(max)));
    }

    void writersTakeTurns()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (a INT) USING DELTA");
        const auto insert = [](Session session) {
            for (int i = 1; i <= 10; ++i)
                must(
                    session.runScript(fmt::format("INSERT INTO t VALUES ({}); OPTIMIZE t", i), {}));
        };
        {
            const std::jthread one(insert, warehouse.session());
            const std::jthread other(insert, warehouse.session());
        }
        QCOMPARE(warehouse.rows("SELECT count(*), sum(a) FROM t"), "20,110");
    }

    void losesNoCommitOfAnotherProgram_data()
    {
        QTest::addColumn<QString>("rival");
        QTest::addColumn<QString>("statement");
        QTest::addColumn<QString>("conflict");
        QTest::addColumn<QString>("rows");
        QTest::newRow("two appends")
            << "add" << "INSERT INTO t VALUES (4, 'x')" << "" << "1;1;2;3;4";
        QTest::newRow("append and OPTIMIZE")
            << "add" << "OPTIMIZE t ZORDER BY (a)" << "" << "1;1;2;3";
        QTest::newRow("other partition")
            << "add" << "INSERT OVERWRITE t VALUES (4, 'y')" << "" << "1;1;3;4";
        QTest::newRow("same partition")
            << "add" << "INSERT OVERWRITE t VALUES (4, 'x')" << "added" << "1;1;2;3";
        QTest::newRow("restore") << "add" << "RESTORE t VERSION AS OF 1" << "undo" << "1;1;2;3";
        QTest::newRow("delete and append")
            << "remove" << "INSERT INTO t VALUES (4, 'x')" << "" << "2;3;4";
        QTest::newRow("delete and OPTIMIZE") << "remove" << "OPTIMIZE t" << "removed" << "2;3";
        QTest::newRow("definition")
            << "redefine" << "INSERT INTO t VALUES (4, 'z')" << "definition" << "1;2;3";
    }

    void losesNoCommitOfAnotherProgram()
    {
        QFETCH(const QString, rival);
        QFETCH(const QString, statement);
        QFETCH(const QString, conflict);
        QFETCH(const QString, rows);
        const auto storage = std::make_shared<RacedStorage>();
        TestWarehouse warehouse(storage);
        warehouse.rows(twoPartitions);
        const DeltaState first = must(DeltaLog(storage, warehouse.path("t")).read(1, {}));
        DeltaFile file = first.files.begin()->second;
        DeltaCommit& other = storage->rival.emplace();
        if (rival == "add") {
            writeFile(warehouse.path("t/p=x/copy"), readFile(warehouse.path("t/" + file.path())));
            file.uri = "p=x/copy";
            other.added = {file};
        } else if (rival == "remove") {
            other.removed = {file};
        } else {
            other.metadata = first.metadata;
        }
        const auto filesBefore = warehouse.files("t").count(".parquet");
        if (conflict.isEmpty()) {
            warehouse.rows(statement.toStdString());
        } else {
            VERIFY_CONTAINS(warehouse.error(statement.toStdString()), conflict);
            QCOMPARE(warehouse.files("t").count(".parquet"), filesBefore);
        }
        QCOMPARE(warehouse.rows("SELECT a FROM t ORDER BY a"), rows);
        QCOMPARE(stateOf(warehouse).version, conflict.isEmpty() ? 4 : 3);
    }

    void isAllOrNothingAndLeavesNoLitter()
    {
        for (const char* statement :
             {"INSERT OVERWRITE t VALUES (4, 'x'), (5, 'new')", "OPTIMIZE t ZORDER BY a",
              "CREATE TABLE u USING DELTA PARTITIONED BY (p) AS SELECT * FROM t"}) {
            const auto storage = std::make_shared<FailingStorage>();
            TestWarehouse warehouse(storage);
            warehouse.rows(twoPartitions);
            const QString before = warehouse.files();
            int failAt = 0;
            for (;; ++failAt) {
                storage->changesLeft = failAt;
                VERIFY_CONTAINS(warehouse.error(statement), "Disk trouble");
                storage->changesLeft = -1;
                // The last step is to sync the commit, which has happened by then.
                if (stateOf(warehouse).version > 2 || warehouse.rows("SHOW TABLES") != "t")
                    break;
                QCOMPARE(warehouse.files(), before);
                QVERIFY(!std::filesystem::exists(warehouse.path("t/p=new")));
            }
            QVERIFY(failAt > 8);
            QCOMPARE(warehouse.rows("SELECT count(a) FROM t"), "3");
        }
    }

    void vacuumKeepsWhatIsNeeded()
    {
        namespace fs = std::filesystem;
        TestWarehouse warehouse;
        warehouse.rows(twoPartitions);
        warehouse.rows("OPTIMIZE t; ALTER TABLE t DROP PARTITION (p > 'x')");
        for (const char* name :
             {"t/new.parquet", "t/old.parquet", "t/_kept.parquet", "t/notes.txt"})
            writeFile(warehouse.path(name), "x");
        for (const auto& entry : fs::recursive_directory_iterator(warehouse.path("t"))) {
            if (entry.path().filename() != "new.parquet")
                fs::last_write_time(entry, entry.last_write_time() - std::chrono::days(8));
        }
        const QString before = warehouse.files();
        QCOMPARE(warehouse.rows("VACUUM t DRY RUN"), warehouse.path("t/old.parquet").c_str());
        QCOMPARE(warehouse.rows("VACUUM t RETAIN 0 HOURS DRY RUN").count(".parquet"), 5);
        VERIFY_CONTAINS(warehouse.error("VACUUM t RETAIN 167 HOURS"), "168 hours");
        QCOMPARE(warehouse.files(), before);
        warehouse.rows("VACUUM t");
        QVERIFY(!fs::exists(warehouse.path("t/old.parquet")));
        QCOMPARE(warehouse.rows("SELECT sum(a) FROM t VERSION AS OF 2"), "6");

        warehouse.rows(std::string(withoutRetention) + "VACUUM t RETAIN 0 HOURS");
        QCOMPARE(warehouse.rows("SELECT sum(a) FROM t"), "4");
        QCOMPARE(warehouse.files("t").count(".parquet"), 2);
        QVERIFY(fs::exists(warehouse.path("t/notes.txt")) && !fs::exists(warehouse.path("t/p=y")));
        VERIFY_CONTAINS(warehouse.error("SELECT count(*) FROM t VERSION AS OF 2"), "VACUUM");
        VERIFY_CONTAINS(warehouse.error("RESTORE t VERSION AS OF 2"), "VACUUM");
    }

    void staysInsideTheTablesFolder()
    {
        TestWarehouse warehouse;
        warehouse.rows(twoPartitions);
        writeFile(warehouse.path("../outside/a.parquet"), "x");
        std::filesystem::create_directory_symlink(warehouse.path("../outside"),
                                                  warehouse.path("t/p=link"));
        // A live file under a second name, which the log then removes.
        const std::string live = stateOf(warehouse).files.begin()->second.uri;
        const DeltaCommit commit{.removed = {{"../../outside/a.parquet"},
                                             {warehouse.path("../outside/a.parquet")},
                                             {"p=link/a.parquet"},
                                             {"./" + live}}};
        writeFile(warehouse.path("t/_delta_log/00000000000000000003.json"),
                  must(printDeltaCommit(commit)));
        const QString before = warehouse.files("../outside");
        warehouse.rows(std::string(withoutRetention) + "VACUUM t RETAIN 0 HOURS");
        VERIFY_CONTAINS(warehouse.error("INSERT INTO t VALUES (1, 'link')"), "is a link");
        QCOMPARE(warehouse.files("../outside"), before);
        QVERIFY(std::filesystem::is_symlink(warehouse.path("t") + "/p=link"));
        QCOMPARE(warehouse.rows("SELECT sum(a) FROM t"), "6");
    }

    void refusesWhatItCannotHonour()
    {
        TestWarehouse warehouse;
        warehouse.rows(twoPartitions);
        for (const auto& [statement, error] : std::vector<std::pair<const char*, const char*>>{
                 {"CREATE TABLE u (a INT) USING DELTA CLUSTERED BY (a) INTO 2 BUCKETS",
                  "cannot be bucketed"},
                 {"CREATE TABLE u (`a b` INT) USING DELTA", "no blanks"},
                 {"CREATE TABLE u (a INT) USING DELTA LOCATION 'new'", "leave out LOCATION"},
                 {"CREATE TABLE u (a INT) USING DELTA TBLPROPERTIES ('delta.targetFileSize'='big')",
                  "'big'"},
                 {"ALTER TABLE t SET TBLPROPERTIES ('delta.enableDeletionVectors'='true')",
                  "enableDeletionVectors"},
                 {"ALTER TABLE t ADD COLUMNS (p INT)", "named twice"},
                 {"MSCK REPAIR TABLE t", "not supported on a Delta table"},
                 {"OPTIMIZE t ZORDER BY (p)", "partition column"},
                 {"OPTIMIZE t WHERE a = 1", "a is no partition column"},
                 {"ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnly'='true'); OPTIMIZE t; "
                  "TRUNCATE t",
                  "appendOnly"}})
            VERIFY_CONTAINS(warehouse.error(statement), error);
        QCOMPARE(warehouse.rows("SHOW TABLES"), "t");
        writeFile(
            warehouse.path("t/_delta_log/00000000000000000005.json"),
            R"({"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["rowTracking"]}})");
        for (const char* statement : {"INSERT INTO t VALUES (1, 'x')", "OPTIMIZE t", "VACUUM t"})
            VERIFY_CONTAINS(warehouse.error(statement), "rowTracking");
        QCOMPARE(warehouse.rows("SELECT sum(a) FROM t"), "6");
    }
};

REGISTER_TEST(DeltaWritingTest);
#include "DeltaWritingTest.moc"

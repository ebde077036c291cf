#include "tests/support/TestWarehouse.h"

#include <QRegularExpression>

#include <filesystem>
#include <thread>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

/// Fails every change from the nth on, which is how a crash looks to the disk. Syncs are only
/// counted, because nothing here loses power.
class CrashingStorage : public Storage {
public:
    std::atomic<int> changesLeft = INT32_MAX;
    /// Otherwise only that one change fails.
    bool staysDown = true;

    Result<std::shared_ptr<arrow::io::OutputStream>> openWrite(const std::string& path) override
    {
        ARROW_RETURN_NOT_OK(change());
        return Storage::openWrite(path);
    }
    Status makeFolder(const std::string& path) override
    {
        return unlessDown([&] { return Storage::makeFolder(path); });
    }
    Status remove(const std::string& path) override
    {
        return unlessDown([&] { return Storage::remove(path); });
    }
    Status rename(const std::string& from, const std::string& to) override
    {
        return unlessDown([&] { return Storage::rename(from, to); });
    }
    Status renameIfAbsent(const std::string& from, const std::string& to) override
    {
        return unlessDown([&] { return Storage::renameIfAbsent(from, to); });
    }
    Status sync(const std::string&) override { return change(); }

private:
    Status change()
    {
        const int left = changesLeft--;
        return left == 0 || (left < 0 && staysDown) ? Status::IOError("The disk is gone")
                                                    : Status::OK();
    }
    Status unlessDown(const std::function<Status()>& action)
    {
        return change().ok() ? action() : Status::IOError("The disk is gone");
    }
};

constexpr std::string_view setUp = R"(
    CREATE DATABASE d;
    CREATE TABLE d.t (k INT) PARTITIONED BY (p STRING) CLUSTERED BY (k) INTO 2 BUCKETS;
    INSERT INTO d.t VALUES (1, 'a'), (2, 'a'), (3, 'b'))";

/// All that a reader can see of the warehouse.
QString contents(TestWarehouse& warehouse)
{
    std::string output;
    for (const char* query :
         {"SHOW DATABASES", "SHOW TABLES IN d", "SHOW PARTITIONS d.t",
          "SELECT * FROM d.t ORDER BY k, p", "SELECT * FROM d.u ORDER BY k, p"}) {
        if (!warehouse.run(query, output).ok())
            output += "none\n";
    }
    return QString::fromStdString(output);
}

} // namespace

class CommitTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void isAllOrNothing_data()
    {
        QTest::addColumn<QString>("statement");
        QTest::addColumn<bool>("staysDown");
        for (const char* statement :
             {"INSERT INTO d.t VALUES (4, 'a'), (5, 'c')",
              "INSERT OVERWRITE TABLE d.t SELECT k + 1, p FROM d.t", "TRUNCATE TABLE d.t",
              "ALTER TABLE d.t DROP PARTITION (p = 'a')",
              "ALTER TABLE d.t PARTITION (p = 'a') RENAME TO PARTITION (p = 'z')",
              "CREATE TABLE d.u AS SELECT * FROM d.t", "ALTER TABLE d.t RENAME TO d.u",
              "DROP TABLE d.t", "DROP DATABASE d CASCADE"}) {
            QTest::addRow("crash in %s", statement) << statement << true;
            QTest::addRow("one fault in %s", statement) << statement << false;
        }
    }

    void isAllOrNothing()
    {
        QFETCH(const QString, statement);
        QFETCH(const bool, staysDown);
        const auto storage = std::make_shared<CrashingStorage>();
        storage->staysDown = staysDown;
        TestWarehouse model(storage);
        model.rows(setUp);
        const QString before = contents(model);
        model.rows(statement.toStdString());
        const QString after = contents(model);
        QVERIFY(before != after);

        for (int failAt = 0;; ++failAt) {
            TestWarehouse warehouse(storage);
            warehouse.rows(setUp);
            const QString filesBefore = warehouse.files();
            storage->changesLeft = failAt;
            const bool succeeded = warehouse.error(statement.toStdString()) == "no error";
            const bool faultFired = storage->changesLeft.exchange(INT32_MAX) < 0;
            const QString unrecovered = contents(warehouse);
            QVERIFY2(unrecovered == after || (unrecovered == before && !succeeded),
                     qPrintable(unrecovered));
            warehouse.reopen();
            QCOMPARE(contents(warehouse), unrecovered);
            if (unrecovered == before)
                QCOMPARE(warehouse.files(), filesBefore);
            else
                QVERIFY2(!warehouse.files().contains(QRegularExpression("staging|transient")),
                         qPrintable(warehouse.files()));
            if (!faultFired) {
                QVERIFY(succeeded && failAt > 1);
                return;
            }
        }
    }

    void losesNoWriteAndShowsNoMixture()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (k INT, v INT) CLUSTERED BY (k) INTO 3 BUCKETS;"
                       "INSERT INTO t VALUES (0, 0), (1, 0), (2, 0)");
        constexpr int writes = 10;
        std::atomic<int> writing = 2;
        const auto increment = [&, session = warehouse.session()]() mutable {
            for (int i = 0; i < writes; ++i)
                std::ignore =
                    session.runScript("INSERT OVERWRITE TABLE t SELECT k, v + 1 FROM t", {});
            --writing;
        };
        const std::jthread first(increment);
        const std::jthread second(increment);
        while (writing > 0) {
            QCOMPARE(warehouse.rows("SELECT count(*), max(v) - min(v) FROM t"), "3,0");
            QTest::qSleep(1);
        }
        QCOMPARE(warehouse.rows("SELECT DISTINCT v FROM t"), QString::number(2 * writes));
    }

    void refusesAJournalThatLeavesTheTable()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (k INT)");
        writeFile(warehouse.path("../precious/file"), "kept");
        writeFile(
            warehouse.path("t/.bucketscope-staging/journal.json"),
            R"({"new_folders":[],"retired_files":[],"moves":[],"dropped_folders":["../../precious"]})");
        warehouse.reopen();
        VERIFY_CONTAINS(warehouse.error("INSERT INTO t VALUES (1)"), "outside the table");
        QCOMPARE(readFile(warehouse.path("../precious/file")), "kept");
    }

    void writesThroughNoLink()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (k INT) PARTITIONED BY (p INT)");
        writeFile(warehouse.path("../precious/file"), "7\n");
        std::filesystem::create_directory_symlink(warehouse.path("../precious"),
                                                  warehouse.path("t/p=1"));
        VERIFY_CONTAINS(warehouse.error("INSERT OVERWRITE TABLE t VALUES (1, 1)"), "read-only");
        QCOMPARE(warehouse.files("../precious"), "file 2");
    }
};

REGISTER_TEST(CommitTest);
#include "CommitTest.moc"

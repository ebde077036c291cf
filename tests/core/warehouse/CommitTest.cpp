#include "tests/support/TestWarehouse.h"

#include <filesystem>
#include <thread>

using namespace bucketscope;
using namespace bucketscope::testing;

/// tests/core/reliability has the trials under faults.
class CommitTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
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

#include "core/warehouse/Undo.h"
#include "tests/core/reliability/Trials.h"
#include "tests/support/FaultyStorage.h"

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

constexpr std::string_view setUp = R"(
    CREATE DATABASE d COMMENT 'ours';
    CREATE TABLE d.t (k INT) PARTITIONED BY (p STRING) CLUSTERED BY (k) INTO 2 BUCKETS;
    INSERT INTO d.t VALUES (1, 'a'), (2, 'a'), (3, 'b'))";

std::vector<TrashEntry> entriesOf(TestWarehouse& warehouse)
{
    return must(listTrash(warehouse.session().warehouse()));
}

QString trashOf(TestWarehouse& warehouse)
{
    QStringList texts;
    for (const TrashEntry& entry : entriesOf(warehouse))
        texts << QString::fromStdString(entry.text());
    return texts.join(';');
}

} // namespace

class TrashTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void undoesStepByStep_data()
    {
        QTest::addColumn<bool>("hasLinks");
        QTest::newRow("with links") << true;
        QTest::newRow("on a disk without them") << false;
    }

    void undoesStepByStep()
    {
        QFETCH(const bool, hasLinks);
        TestWarehouse warehouse(std::make_shared<FaultyStorage>([=](Call call, const auto& path) {
            const bool refused =
                !hasLinks && call == Call::Link && baseName(path).starts_with("new-");
            return refused ? Status::IOError("Operation not permitted") : Status::OK();
        }));
        warehouse.rows(setUp);
        QStringList earlier;
        for (const char* change : {"INSERT OVERWRITE TABLE d.t VALUES (4, 'a'), (5, 'c')",
                                   "ALTER TABLE d.t DROP PARTITION (p = 'b')", "TRUNCATE TABLE d.t",
                                   "DROP TABLE d.t", "DROP DATABASE d"}) {
            earlier << contentsOf(warehouse);
            warehouse.rows(change);
        }
        QCOMPARE(trashOf(warehouse), "dropping database d;dropping d.t;emptying d.t;"
                                     "dropping partitions of d.t;overwriting d.t");
        QCOMPARE(entriesOf(warehouse).back().bytes, 4); // "1\n" and "2\n"
        while (!earlier.isEmpty()) {
            must(undoLast(warehouse));
            QCOMPARE(contentsOf(warehouse), earlier.takeLast());
        }
        VERIFY_CONTAINS(warehouse.rows("DESCRIBE DATABASE d"), "ours");
        QCOMPARE(warehouse.rows("SELECT k FROM d.t WHERE k = 2 AND p = 'a'"), "2");
        QCOMPARE(warehouse.last().statistics.filesRead, 1);

        // What the undo replaced is not lost either.
        QCOMPARE(trashOf(warehouse), "the undo in d.t");
        must(undo(warehouse.session().warehouse(), entriesOf(warehouse)[0], {}));
        QCOMPARE(warehouse.rows("SELECT * FROM d.t ORDER BY k"), "3,b;4,a;5,c");
    }

    void neverCostsLaterWork()
    {
        TestWarehouse warehouse;
        warehouse.rows(setUp);
        warehouse.rows("TRUNCATE TABLE d.t PARTITION (p = 'a'); INSERT INTO d.t VALUES (9, 'a')");
        must(undoLast(warehouse));
        QCOMPARE(warehouse.rows("SELECT * FROM d.t ORDER BY k"), "3,b;9,a");
        QCOMPARE(warehouse.rows("SELECT * FROM d.t_restored ORDER BY k"), "1,a;2,a");

        warehouse.rows("DROP TABLE d.t; CREATE TABLE d.t AS SELECT 'new' AS s");
        const TrashEntry dropped = entriesOf(warehouse)[0];
        QCOMPARE(must(undo(warehouse.session().warehouse(), dropped, {})).table.text(),
                 "d.t_restored_2");
        QCOMPARE(warehouse.rows("SELECT * FROM d.t; SELECT sum(k) FROM d.t_restored_2"), "new;12");
        VERIFY_CONTAINS(errorOf(undo(warehouse.session().warehouse(), dropped, {})), "no longer");
    }

    void bringsBackADatabaseWithItsLocatedTables()
    {
        TestWarehouse warehouse;
        warehouse.rows(setUp);
        warehouse.rows(
            "CREATE TABLE d.far (k INT) LOCATION 'far/away'; INSERT INTO d.far VALUES (7);"
            "CREATE EXTERNAL TABLE d.x (k INT); INSERT INTO d.x VALUES (8)");
        const QString before = contentsOf(warehouse);
        warehouse.rows("DROP DATABASE d CASCADE; CREATE TABLE other (k INT) LOCATION 'far/away'");
        VERIFY_CONTAINS(errorOf(undoLast(warehouse)), "is in use again");
        warehouse.rows("DROP TABLE other PURGE");
        must(undoLast(warehouse));
        QCOMPARE(contentsOf(warehouse), before);
    }

    void purgeKeepsNothing()
    {
        TestWarehouse warehouse;
        warehouse.rows(setUp);
        warehouse.rows("ALTER TABLE d.t DROP PARTITION (p = 'b') PURGE;"
                       "CREATE TABLE u AS SELECT * FROM d.t; DROP TABLE u PURGE;"
                       "ALTER TABLE d.t SET TBLPROPERTIES ('auto.purge' = 'TRUE');"
                       "TRUNCATE TABLE d.t; DROP TABLE d.t");
        QCOMPARE(namesIn(warehouse), QStringList({"d.db/", "d.db/_bucketscope-database.json"}));
    }

    void keepsToItsBound()
    {
        TestWarehouse warehouse;
        const Warehouse& catalog = warehouse.session().warehouse();
        warehouse.rows("CREATE TABLE t AS SELECT 'nine long' AS s");
        for (int i = 0; i < TrashBound().entries + 2; ++i)
            warehouse.rows("INSERT OVERWRITE TABLE t VALUES ('nine long')");
        QCOMPARE(std::ssize(entriesOf(warehouse)), TrashBound().entries);
        const std::string newest = entriesOf(warehouse)[0].folder;
        boundTrash(catalog, {.bytes = 39});
        QCOMPARE(entriesOf(warehouse).size(), 3);
        boundTrash(catalog, {.bytes = 1});
        QCOMPARE(entriesOf(warehouse).size(), 1);
        QCOMPARE(entriesOf(warehouse)[0].folder, newest);
        boundTrash(catalog, {.age = std::chrono::days(0)});
        QCOMPARE(warehouse.files(".bucketscope-trash"), "");
    }

    void aFullDiskChangesNothingAndCanBeCleared()
    {
        const auto storage = std::make_shared<FaultyStorage>();
        TestWarehouse warehouse(storage);
        warehouse.rows(setUp);
        warehouse.rows("CREATE TABLE old AS SELECT 1 AS k; DROP TABLE old");
        const QString before = contentsOf(warehouse);
        const QStringList names = namesIn(warehouse);
        const std::string overwrite = "INSERT OVERWRITE TABLE d.t SELECT k + 1, p FROM d.t";
        int64_t room = 0;
        for (;; room += trials(97, 1)) {
            storage->setRoom(room);
            const QString error = warehouse.error(overwrite);
            storage->setRoom(INT64_MAX);
            if (error == "no error")
                break;
            VERIFY_CONTAINS(error, "No space left");
            QCOMPARE(contentsOf(warehouse), before);
            QCOMPARE(namesIn(warehouse), names);
        }
        QVERIFY(room > 0);
        storage->setRoom(0);
        VERIFY_CONTAINS(warehouse.error("DROP TABLE d.t"), "PURGE");
        warehouse.rows("DROP TABLE d.t PURGE");
        must(emptyTrash(warehouse.session().warehouse(), {}));
        QCOMPARE(warehouse.files(".bucketscope-trash"), "");
    }

    void isServedByTheCommandLine()
    {
        TestWarehouse warehouse;
        warehouse.rows(setUp);
        warehouse.rows("TRUNCATE TABLE d.t; CREATE TABLE u (k INT); DROP TABLE u");
        const auto run = [&](const QStringList& call, int status = 0) {
            QProcess process;
            startCommand(process, call + QStringList{"-w", warehouse.path().c_str()});
            return finishCommand(process, status);
        };
        VERIFY_CONTAINS(run({"trash"}), "\t6 B\temptying d.t\n");
        VERIFY_CONTAINS(run({"undo", "3"}, 1), "no number 3");
        QCOMPARE(run({"undo", "2"}), "Undid emptying d.t.\n");
        QCOMPARE(run({"undo"}), "Restored table default.u.\n");
        QCOMPARE(warehouse.rows("SELECT sum(k) FROM d.t; DROP TABLE u"), "6");
        VERIFY_CONTAINS(run({"trash", "--empty"}), "Emptied");
        VERIFY_CONTAINS(run({"undo"}, 1), "nothing to undo");
    }
};

REGISTER_TEST(TrashTest);
#include "TrashTest.moc"

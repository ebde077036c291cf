#include "core/analysis/check/TableCheck.h"
#include "tests/core/reliability/Trials.h"

#include <filesystem>

using namespace bucketscope;
using namespace bucketscope::testing;

/// tests/data/warehouse-v1 is a warehouse of format version 1. The script beside it gives the rows.
class StoredFormatTest : public QObject {
    Q_OBJECT

    static void copyInto(const TestWarehouse& warehouse)
    {
        std::filesystem::copy(testPath("data/warehouse-v1"), warehouse.path(),
                              std::filesystem::copy_options::recursive);
    }

private Q_SLOTS:
    void opensVersionOneWhole()
    {
        TestWarehouse warehouse;
        copyInto(warehouse);
        QCOMPARE(warehouse.rows("SELECT * FROM pending"), "new");
        warehouse.reopen();
        QVERIFY(!warehouse.files().contains("staging"));
        QCOMPARE(warehouse.rows("SHOW TABLES; SHOW TABLES IN shop"),
                 "pending;plain;events;logs;sorted;spark");
        VERIFY_CONTAINS(warehouse.rows("DESCRIBE DATABASE shop"), "Format version 1");
        VERIFY_CONTAINS(warehouse.rows("DESCRIBE plain"), "the key");
        QCOMPARE(warehouse.rows("SELECT * FROM plain ORDER BY k"),
                 R"(1,{"a":[1,2]},a/b;2,NULL,NULL;3,NULL,a/b)");
        QCOMPARE(warehouse.rows("SELECT * FROM shop.sorted ORDER BY k"),
                 "1,1.50,2025-01-02 03:04:05.000006;2,NULL,NULL;3,-7.00,NULL");
        QCOMPARE(warehouse.rows("SELECT * FROM shop.spark ORDER BY s"), ",NULL;é,2024-02-29");
        QCOMPARE(warehouse.rows("SELECT sum(id) FROM shop.events"), "3");
        QCOMPARE(warehouse.rows("INSERT INTO shop.logs VALUES ('x'); SELECT * FROM shop.logs"),
                 "started;x");

        const Warehouse& catalog = warehouse.session().warehouse();
        for (const auto& [name, hash] :
             {std::pair(TableName{"default", "plain"}, HashScheme::Hive1),
              std::pair(TableName{"shop", "sorted"}, HashScheme::Hive2),
              std::pair(TableName{"shop", "spark"}, HashScheme::Spark)}) {
            const OpenTable table = must(catalog.openTable(name, {}));
            QVERIFY(table.snapshot->definition->isBucketed());
            QCOMPARE(table.snapshot->definition->hash, hash);
            QVERIFY(!must(checkTable(catalog.storage(), table, {})).givesWrongAnswers());
        }
        must(undoLast(warehouse));
        must(undoLast(warehouse));
        QCOMPARE(warehouse.rows("SELECT * FROM pending; SELECT * FROM gone"), "old;back again");
    }

    void refusesANewerVersionByNameAndLeavesItAlone()
    {
        TestWarehouse warehouse;
        copyInto(warehouse);
        // Neither its table files nor its journals need look like ours.
        for (const char* file : {"plain/_bucketscope.json", "pending/_bucketscope.json",
                                 "pending/.bucketscope-staging/journal.json"})
            writeFile(warehouse.path(file), R"({"format_version": 2})");
        const QString before = warehouse.files();
        warehouse.reopen();
        for (const char* table : {"plain", "pending"}) {
            for (const char* statement : {"SELECT * FROM ", "TRUNCATE TABLE "}) {
                VERIFY_CONTAINS(warehouse.error(std::string(statement) + table),
                                "format version 2, and this Bucketscope reads version 1");
            }
        }
        QCOMPARE(warehouse.files(), before);
    }
};

REGISTER_TEST(StoredFormatTest);
#include "StoredFormatTest.moc"

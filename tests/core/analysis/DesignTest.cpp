#include "core/analysis/Distribution.h"
#include "core/analysis/check/TableCheck.h"
#include "core/analysis/design/Rewrite.h"
#include "core/analysis/design/Scripts.h"
#include "core/analysis/design/WhatIf.h"
#include "core/hash/BucketHash.h"
#include "tests/core/formats/Files.h"
#include "tests/support/TestWarehouse.h"

#include <fmt/ranges.h>

#include <random>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

using Unit = PartitionLevel::Unit;

const TableName t{"default", "t"};

/// With NULLs, negative numbers, a hot value and text that a folder name must escape.
std::string mixedTable(std::mt19937_64& random, int rows)
{
    std::vector<std::string> values;
    values.reserve(rows);
    const auto orNull = [&](const std::string& text) { return random() % 11 == 0 ? "NULL" : text; };
    for (int row = 0; row < rows; ++row) {
        values.push_back(
            fmt::format("({}, {}, {}, {}, {}, 'p{}')", static_cast<int32_t>(random()) / 2,
                        orNull(fmt::format("{}", random() % 3 == 0 ? 7 : random() * 1000)),
                        orNull(fmt::format("'é/{}'", random() % 5)),
                        orNull(fmt::format("'202{}-0{}-1{} 10:00:00'", random() % 2,
                                           1 + random() % 2, random() % 2)),
                        orNull(fmt::format("{}.25", random() % 90)), random() % 2));
    }
    return fmt::format("CREATE TABLE t (i INT, b BIGINT, s STRING, seen TIMESTAMP, d DECIMAL(6,2)) "
                       "PARTITIONED BY (p STRING) STORED AS PARQUET; "
                       "INSERT INTO t PARTITION (p) VALUES {}",
                       fmt::join(values, ", "));
}

Design randomDesign(std::mt19937_64& random, HashScheme hash)
{
    const std::vector<std::vector<PartitionLevel>> levels = {{},
                                                             {{"p"}},
                                                             {{"seen", Unit::Year}, {"p"}},
                                                             {{"seen", Unit::Month}},
                                                             {{"seen", Unit::Day}},
                                                             {{"s"}}};
    std::vector<std::string> columns = {"i", "b", "seen", "d", "s"};
    Design design{.partitions = levels[random() % levels.size()], .hash = hash};
    std::erase_if(columns,
                  [&](const auto& name) { return design.partitions == levels[5] && name == "s"; });
    std::ranges::shuffle(columns, random);
    design.key.assign(columns.begin(), columns.begin() + 1 + random() % 2);
    design.buckets = 1 + random() % 12;
    design.sortColumns.assign(random() % 2, {columns.back(), random() % 2 == 0});
    return design;
}

OpenTable open(TestWarehouse& warehouse, const TableName& name = t)
{
    return {must(warehouse.session().openTable(name, {})).snapshot};
}

std::shared_ptr<const WhatIf> scan(TestWarehouse& warehouse, const Design& design,
                                   const TableName& name = t, const Job& job = {})
{
    return must(WhatIf::scan(warehouse.session().warehouse().storage(), open(warehouse, name),
                             design, job));
}

Result<std::string> rewrite(TestWarehouse& warehouse, const RewriteRequest& request,
                            const Job& job = {})
{
    const Warehouse& own = warehouse.session().warehouse();
    return rewriteTable(own, own, request, job);
}

QStringList rowsByFile(const TableSnapshot& table)
{
    QStringList lines;
    for (const DataFile& file : table.files)
        lines << QString::fromStdString(fmt::format("{} {}", file.path, *file.rows));
    return lines;
}

} // namespace

class DesignTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void remaindersAreThoseOfADivision()
    {
        auto random = files::seeded(1);
        std::vector<int32_t> hashes = {0, -1, 1, INT32_MIN, INT32_MAX};
        std::generate_n(std::back_inserter(hashes), 200,
                        [&] { return static_cast<int32_t>(random()); });
        for (const int count : {1, 2, 3, 7, 31, 64, 1000, 65521, 100000}) {
            std::vector<int32_t> hive = hashes;
            std::vector<int32_t> spark = hashes;
            toBuckets(HashScheme::Hive1, count, hive);
            toBuckets(HashScheme::Spark, count, spark);
            for (size_t i = 0; i < hashes.size(); ++i) {
                QCOMPARE(hive[i], (hashes[i] & INT32_MAX) % count);
                QCOMPARE(spark[i], (hashes[i] % count + count) % count);
            }
        }
    }

    void predictedRowsAreThoseAfterTheRewrite()
    {
        auto random = files::seeded(6);
        const std::string all = "SELECT i, b, s, seen, d, p FROM t ORDER BY i";
        for (int round = 0; round < 18; ++round) {
            TestWarehouse warehouse;
            warehouse.rows(mixedTable(random, 120));
            const QString before = warehouse.rows(all);
            Design design = randomDesign(random, static_cast<HashScheme>(round % 3));
            // So little memory that the hashes go to disk.
            const auto whatIf =
                scan(warehouse, design, t, {.memory = std::make_shared<MemoryBudget>(1024)});
            design.buckets = 1 + random() % 12;
            const SnapshotPtr predicted = must(whatIf->predict(design, {}));

            must(rewrite(warehouse, {t, design}));
            warehouse.reopen();
            const SnapshotPtr real = open(warehouse).snapshot;
            QCOMPARE(rowsByFile(*predicted), rowsByFile(*real));
            QVERIFY(*predicted->definition == *real->definition);
            QCOMPARE(warehouse.rows(all), before);
            QCOMPARE(must(whatIf->curve({}))[design.buckets - 1].skew,
                     *Distribution(real).skew(Measure::Rows));
        }
    }

    void predictedSizesAreWithinAFifthOnTheDemo()
    {
        TestWarehouse warehouse;
        for (const char* script : {"shop", "tutorial"})
            warehouse.rows(readFile(testPath(fmt::format("../resources/demo/{}.hql", script))));
        const std::vector<std::pair<TableName, Design>> cases = {
            {{"shop", "sales"}, {{{"month"}}, {"sale_id"}, 4}},
            {{"shop", "sales"}, {{}, {"customer_id"}, 7, HashScheme::Spark, {{"customer_id"}}}},
            {{"shop", "orders"}, {{{"ordered", Unit::Year}}, {"coupon"}, 5, HashScheme::Hive2}},
            {{"shop", "customers"}, {{{"country"}}, {"name"}, 3, {}, {}, FileFormat::Orc}},
            {{"shop", "clicks"}, {{{"day", Unit::Month}}, {"page"}, 4, {}, {}, FileFormat::Text}},
            {{"tutorial", "emphive"}, {{}, {"id"}, 4, {}, {}, FileFormat::Text}},
            {{"tutorial", "india"}, {.partitions = {{"state"}}, .format = FileFormat::Text}},
            {{"tutorial", "employee"}, {{{"dept"}}}}};
        int number = 0;
        for (const auto& [name, design] : cases) {
            const SnapshotPtr predicted = must(scan(warehouse, design, name)->predict(design, {}));
            const TableName copy{"default", fmt::format("copy{}", ++number)};
            must(rewrite(warehouse, {name, design, copy}));
            const SnapshotPtr real = open(warehouse, copy).snapshot;
            QCOMPARE(rowsByFile(*predicted), rowsByFile(*real));
            for (size_t i = 0; i < real->files.size(); ++i) {
                const int64_t bytes = real->files[i].bytes;
                QVERIFY2(std::abs(predicted->files[i].bytes - bytes) * 5 <= bytes,
                         fmt::format("{}: {} for {}", real->files[i].location,
                                     predicted->files[i].bytes, bytes)
                             .c_str());
            }
        }
    }

    void aRewriteThatWouldChangeAValueChangesNothing()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (n INT, s STRING); INSERT INTO t VALUES (1, ''), (2, 'a')");
        const Design design{{{"s"}}};
        QCOMPARE(scan(warehouse, design)->alteredColumn(), "s");
        const QString files = warehouse.files("t");
        VERIFY_CONTAINS(errorOf(rewrite(warehouse, {t, design})), "would turn into NULL");
        std::stop_source stop;
        stop.request_stop();
        QVERIFY(rewrite(warehouse, {t, {}}, {.stop = stop.get_token()}).status().IsCancelled());
        QCOMPARE(warehouse.files("t"), files);
        must(rewrite(warehouse, {.table = t, .design = design, .emptyTextAsNull = true}));
        QCOMPARE(warehouse.rows("SELECT * FROM t ORDER BY n"), "1,NULL;2,a");

        writeFile(warehouse.path("u/extra"), "x\n");
        warehouse.rows(fmt::format("CREATE TABLE v (n INT); INSERT INTO v VALUES (1); "
                                   "LOAD DATA INPATH '{}' INTO TABLE v",
                                   warehouse.path("u/extra")));
        VERIFY_CONTAINS(errorOf(rewrite(warehouse, {{"default", "v"}, {}})), "would lose them");
        VERIFY_CONTAINS(warehouse.error("ALTER TABLE v CONCATENATE"), "would lose them");
    }

    void anEmptyTableKeepsItsEmptyPartitions()
    {
        TestWarehouse warehouse;
        warehouse.rows(
            "CREATE TABLE t (n INT) PARTITIONED BY (p INT); ALTER TABLE t ADD PARTITION (p=1)");
        const Design design{{{"p"}}, {"n"}, 2};
        QCOMPARE(must(scan(warehouse, design)->predict(design, {}))->knownRows(), 0);
        must(rewrite(warehouse, {t, design}));
        QCOMPARE(warehouse.rows("SHOW PARTITIONS t"), "p=1");
        const Design flat{{}, {"p"}, 2};
        const SnapshotPtr predicted = must(scan(warehouse, flat)->predict(flat, {}));
        must(rewrite(warehouse, {t, flat}));
        QCOMPARE(rowsByFile(*predicted), rowsByFile(*open(warehouse).snapshot));
    }

    void aForeignTableIsCopiedAndNeverChanged()
    {
        TestWarehouse warehouse;
        const Warehouse& own = warehouse.session().warehouse();
        const Warehouse foreign = must(Warehouse::browse(
            own.storage(), testPath("data/warehouses/spark-parquet-misplaced"), {}));
        const std::string database = must(foreign.databases()).back();
        const TableName name{database, must(foreign.tables(database)).front()};
        const OpenTable table = must(foreign.openTable(name, {}));
        const TableCheck check = must(checkTable(own.storage(), table, {}));
        QVERIFY(check.rows.misplacedRows() > 0);
        const Design design = Design::of(*check.table->definition);
        QVERIFY(!rewriteTable(foreign, own, {name, design}, {}).ok());
        must(rewriteTable(foreign, own, {name, design, t}, {}));
        const TableCheck after = must(checkTable(own.storage(), open(warehouse), {}));
        QCOMPARE(after.rows.misplacedRows(), 0);
        QCOMPARE(after.table->knownRows(), check.table->knownRows());
    }

    void aDeltaTableIsCopiedWithItsLiveRows()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (a INT, p STRING, b INT) USING DELTA PARTITIONED BY (p); "
                       "INSERT INTO t VALUES (9, 'x', 9); "
                       "INSERT OVERWRITE TABLE t VALUES (1, 'x', 2), (3, 'x', 4)");
        const Design design{{}, {"a"}, 2};
        QVERIFY(!rewrite(warehouse, {t, design}).ok());
        const TableName copy{"default", "u"};
        must(rewrite(warehouse, {t, design, copy}));
        QCOMPARE(warehouse.rows("SELECT * FROM u"), "1,x,2;3,x,4");
        QCOMPARE(rowsByFile(*open(warehouse, copy).snapshot),
                 rowsByFile(*must(scan(warehouse, design)->predict(design, {}))));
    }

    void concatenateLeavesOneSortedFileInEachBucket()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (n INT) PARTITIONED BY (p INT) CLUSTERED BY (n) SORTED BY "
                       "(n DESC) INTO 2 BUCKETS; INSERT INTO t VALUES (1, 1), (4, 1), (1, 2); "
                       "INSERT INTO t VALUES (3, 1), (2, 1), (3, 2);"
                       "ALTER TABLE t PARTITION (p=1) CONCATENATE");
        QCOMPARE(QString::fromStdString(warehouse.last().summary),
                 "Rewrote 4 files of default.t as 2 files.");
        QCOMPARE(readFile(warehouse.path("t/p=1/000000_0")), "4\n2\n");
        QCOMPARE(readFile(warehouse.path("t/p=1/000001_0")), "3\n1\n");
        VERIFY_CONTAINS(warehouse.files("t/p=2"), "_copy_1");
        warehouse.rows("ALTER TABLE t CONCATENATE");
        QVERIFY(!warehouse.files("t/p=2").contains("_copy_1"));
        warehouse.rows("ALTER TABLE t CONCATENATE");
        QCOMPARE(warehouse.last().summary, "There is nothing to merge or repair.");
        VERIFY_CONTAINS(warehouse.error("ALTER TABLE t PARTITION (p=9) CONCATENATE"),
                        "no such partition");

        writeFile(warehouse.path("t/p=2/000000_0"), "5\n6\n");
        warehouse.rows("ALTER TABLE t CONCATENATE");
        QCOMPARE(readFile(warehouse.path("t/p=2/000001_0")), "5\n3\n1\n");

        writeFile(warehouse.path("t/p=01/000000_0"), "8\n");
        warehouse.rows("MSCK REPAIR TABLE t");
        VERIFY_CONTAINS(warehouse.error("ALTER TABLE t CONCATENATE"),
                        "p=01 would be written to p=1");
        QCOMPARE(warehouse.rows("SELECT count(*) FROM t"), "9");
    }

    void theScriptsDoWhatTheRewriteDoes()
    {
        auto random = files::seeded(2);
        TestWarehouse warehouse;
        warehouse.rows(mixedTable(random, 60));
        const SnapshotPtr source = open(warehouse).snapshot;
        for (const auto& [engine, hash] : {std::pair(Engine::Hive, HashScheme::Hive1),
                                           std::pair(Engine::Spark, HashScheme::Spark)}) {
            const Design design{{{"seen", Unit::Month}}, {"i"}, 3, hash, {{"b"}}};
            const TableName copy{"default", std::string(schemeName(hash))};
            warehouse.rows(must(rewriteScript(*source, design, copy, engine)));
            QCOMPARE(rowsByFile(*open(warehouse, copy).snapshot),
                     rowsByFile(*must(scan(warehouse, design)->predict(design, {}))));
        }
        QString trino = QString::fromStdString(
            must(rewriteScript(*source, {{{"seen", Unit::Month}}, {"i"}, 3, HashScheme::Spark},
                               {"shop", "u"}, Engine::Trino)));
        for (const char* part :
             {"writes with the hive2 hash", "partitioned_by = ARRAY['seen_month']",
              "bucketed_by = ARRAY['i']", "bucket_count = 3", "bucketing_version = 2",
              "substr(CAST(seen AS VARCHAR), 1, 7)", "INSERT INTO shop.u"})
            VERIFY_CONTAINS(trino, part);
    }
};

REGISTER_TEST(DesignTest);
#include "DesignTest.moc"

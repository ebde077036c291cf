#include "tests/support/TestWarehouse.h"

#include <cmath>

using namespace bucketscope;
using namespace bucketscope::testing;

/// What is read and what is skipped. An int's hive1 hash is the int, so buckets are remainders.
class PlanTest : public QObject {
    Q_OBJECT

    TestWarehouse m_warehouse;

    int64_t filesRead() const { return m_warehouse.last().statistics.filesRead; }
    JoinPlan::Method joinMethod() const { return m_warehouse.last().plan.joins.at(0).method; }

    void make(const std::string& table, const std::string& type, const std::string& layout)
    {
        m_warehouse.rows(fmt::format("CREATE TABLE {0} (k {1}, n INT) {2};"
                                     "INSERT INTO {0} SELECT n % 100, n FROM numbers",
                                     table, type, layout));
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_warehouse.rows(R"(
            CREATE TABLE numbers AS
            SELECT n FROM (SELECT 1) one LATERAL VIEW posexplode(split(space(999), ' ')) e AS n, blank;
            CREATE TABLE t (k INT, n INT) PARTITIONED BY (p INT) CLUSTERED BY (k) INTO 8 BUCKETS;
            INSERT INTO t SELECT n % 100, n, n DIV 250 FROM numbers;
            CREATE TABLE wide (k INT, n INT, s STRING) CLUSTERED BY (k) INTO 4 BUCKETS;
            INSERT INTO wide SELECT n % 4, n, space(9000) FROM numbers)");
        make("sorted4", "INT", "CLUSTERED BY (k) SORTED BY (k) INTO 4 BUCKETS");
        make("sorted8", "SMALLINT",
             "CLUSTERED BY (k) SORTED BY (k) INTO 8 BUCKETS STORED AS PARQUET");
    }

    void skipsFiles_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<int>("files");
        QTest::addColumn<int>("rows");
        const auto row = [](const char* from, int files, int rows) {
            QTest::newRow(from) << from << files << rows;
        };
        row("t", 32, 1000);
        row("t WHERE p = 1", 8, 250);
        row("t WHERE p + 1 > 3 OR p = 0", 16, 500);
        row("t WHERE (p = 0 AND n < 10) OR (p = 3 AND n > 989)", 16, 20);
        row("t WHERE k = 5", 4, 10);
        row("t WHERE 5 = k AND p = 0", 1, 3);
        row("t WHERE k = '5'", 4, 10);
        row("t WHERE k IN (1, 9, 2)", 8, 30);
        row("t WHERE k = 1 OR k IS NULL", 8, 10);
        row("t WHERE k = 1 OR n = 2", 32, 11);
        row("t WHERE k <> 5", 32, 990);
        row("(SELECT k AS key, n FROM t) s WHERE key = 5", 4, 10);
        row("t WHERE INPUT__FILE__NAME LIKE '%p=2/000007_0'", 1, 30);
        row("t TABLESAMPLE(BUCKET 2 OUT OF 8)", 4, 130);
        row("t TABLESAMPLE(BUCKET 2 OUT OF 8) WHERE rand(7) < 1", 4, 130);
        row("t TABLESAMPLE(BUCKET 2 OUT OF 4 ON k)", 8, 250);
        row("t TABLESAMPLE(BUCKET 10 OUT OF 16)", 4, 60);
        row("t TABLESAMPLE(BUCKET 1 OUT OF 3)", 32, 340);
        row("t TABLESAMPLE(BUCKET 1 OUT OF 8 ON n)", 32, 125);
        row("sorted8 WHERE k > 97", 2, 20);
    }

    void skipsFiles()
    {
        QFETCH(const QString, from);
        QFETCH(const int, files);
        QFETCH(const int, rows);
        QCOMPARE(m_warehouse.rows("SELECT count(n) FROM " + from.toStdString()),
                 QString::number(rows));
        QCOMPARE(m_warehouse.last().plan.scans.at(0).filesRead(), files);
        QCOMPARE(filesRead(), files);
    }

    void saysWhyInPlainWords()
    {
        m_warehouse.rows("EXPLAIN SELECT n FROM t TABLESAMPLE(BUCKET 3 OUT OF 4) WHERE p >= 2");
        VERIFY_CONTAINS(m_warehouse.plan(), "Read 4 of 32 files of default.t");
        VERIFY_CONTAINS(m_warehouse.plan(),
                        "16 files are skipped by partition: p >= 2 holds in 2 of 4 partitions");
        VERIFY_CONTAINS(m_warehouse.plan(),
                        "12 files are skipped by bucket: 4 divides 8, so only buckets 3 and 7");
        QCOMPARE(filesRead(), 0);
    }

    void countsWithoutReading()
    {
        QCOMPARE(m_warehouse.rows("SELECT p, count(*) FROM t WHERE p < 2 GROUP BY p"),
                 "0,250;1,250");
        QCOMPARE(m_warehouse.last().statistics.bytesRead, 0);
    }

    void stopsReadingAtALimit()
    {
        QCOMPARE(m_warehouse.rows("SELECT n FROM t LIMIT 2"), "0;8");
        QCOMPARE(filesRead(), 1);
    }

    void distrustsFilesChangedFromOutside()
    {
        make("moved", "INT", "CLUSTERED BY (k) INTO 4 BUCKETS");
        writeFile(m_warehouse.path("moved/000000_0"), "1\x01"
                                                      "5000\n");
        QCOMPARE(m_warehouse.rows("SELECT count(*), max(n) FROM moved WHERE k = 1"), "11,5000");
        QCOMPARE(filesRead(), 2);
        VERIFY_CONTAINS(m_warehouse.plan(), "does not prove");
        QCOMPARE(m_warehouse.rows("SELECT count(*) FROM moved TABLESAMPLE(BUCKET 2 OUT OF 4)"),
                 "251");
        QCOMPARE(m_warehouse.rows("SELECT count(*) FROM moved"), "751");
        QCOMPARE(m_warehouse.rows("SELECT count(*) FROM moved a JOIN sorted4 b ON a.k = b.k"),
                 "7510");
        QCOMPARE(joinMethod(), JoinPlan::Method::Hash);
    }

    void joinsBucketByBucket()
    {
        QCOMPARE(m_warehouse.rows("SELECT count(*) FROM sorted4 a JOIN sorted8 b ON a.k = b.k"),
                 "10000");
        QCOMPARE(joinMethod(), JoinPlan::Method::BucketMerge);
        m_warehouse.rows("SELECT a.k, count(*) FROM t a JOIN sorted4 b ON a.k = b.k GROUP BY a.k");
        QCOMPARE(joinMethod(), JoinPlan::Method::BucketHash);
        VERIFY_CONTAINS(m_warehouse.plan(), "This runs bucket by bucket");
        m_warehouse.rows("SELECT a.n FROM t a JOIN sorted4 b ON a.k = b.k WHERE b.k = 7");
        QCOMPARE(filesRead(), 5);
    }

    void namesWhatStopsABucketJoin_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("layout");
        QTest::addColumn<QString>("reason");
        QTest::newRow("plain") << "INT" << "" << "has no buckets";
        QTest::newRow("counts") << "INT" << "CLUSTERED BY (k) INTO 6 BUCKETS" << "is a multiple of";
        QTest::newRow("key") << "INT" << "CLUSTERED BY (n) INTO 4 BUCKETS" << "does not pair";
        QTest::newRow("wide") << "BIGINT" << "CLUSTERED BY (k) INTO 4 BUCKETS"
                              << "do not hash alike";
        QTest::newRow("text") << "STRING" << "CLUSTERED BY (k) INTO 4 BUCKETS"
                              << "do not hash alike";
        QTest::newRow("hashes") << "INT" << "USING parquet CLUSTERED BY (k) INTO 4 BUCKETS"
                                << "uses spark";
    }

    void namesWhatStopsABucketJoin()
    {
        QFETCH(const QString, type);
        QFETCH(const QString, layout);
        QFETCH(const QString, reason);
        const std::string table = fmt::format("other_{}", QTest::currentDataTag());
        make(table, type.toStdString(), layout.toStdString());
        QCOMPARE(
            m_warehouse.rows("SELECT count(*) FROM sorted4 a JOIN " + table + " b ON a.k = b.k"),
            "10000");
        QCOMPARE(joinMethod(), JoinPlan::Method::Hash);
        VERIFY_CONTAINS(m_warehouse.plan(), reason);
    }

    void keepsABlockSampleWhenSorted()
    {
        for (const char* unit : {"row", "block"}) {
            for (const char* sample :
                 {"t TABLESAMPLE(10 PERCENT)", "sorted8 TABLESAMPLE(5 PERCENT)",
                  "t TABLESAMPLE(40 ROWS)"}) {
                const std::string query =
                    fmt::format("SET bucketscope.sample.unit={}; SELECT n FROM {}", unit, sample);
                QStringList bare = m_warehouse.rows(query).split(';');
                QVERIFY(bare.size() >= 40 && bare.size() <= 140);
                std::ranges::sort(bare, {}, [](const QString& n) { return n.toInt(); });
                QCOMPARE(m_warehouse.rows(query + " ORDER BY n").split(';'), bare);
            }
        }
        m_warehouse.reopen();
    }

    void hasOneNowInAStatement()
    {
        QCOMPARE(m_warehouse.rows("SELECT DISTINCT now = current_timestamp FROM (SELECT "
                                  "current_timestamp AS now FROM t) s"),
                 "true");
    }

    void noShortcutChangesSeededRand_data()
    {
        QTest::addColumn<QString>("query");
        for (const char* query :
             {"SELECT n FROM t WHERE k = 5 AND rand(7) < 0.5",
              "SELECT n FROM t WHERE p = 2 AND rand(7) < 0.1",
              "SELECT rand(7) FROM wide WHERE k = 2 AND n < 10",
              "SELECT n FROM wide WHERE k = 2 ORDER BY rand(7) LIMIT 5",
              "SELECT n FROM t TABLESAMPLE(BUCKET 2 OUT OF 8) WHERE rand(7) < 0.5",
              "SELECT n FROM wide TABLESAMPLE(BUCKET 2 OUT OF 2) ORDER BY rand(7) LIMIT 5",
              "SELECT count(*) FROM wide WHERE rand(7) < 0.5",
              "SELECT k, count(*) FROM sorted4 WHERE rand(7) < 0.5 GROUP BY k",
              ("SELECT sum(a.n + b.n) FROM sorted4 a JOIN sorted8 b ON a.k = b.k "
               "WHERE rand(7) < 0.5"),
              ("SELECT n FROM (SELECT n, rank() OVER (PARTITION BY k ORDER BY n) AS r FROM wide) s "
               "WHERE r <= 9 AND rand(7) < 0.5")})
            QTest::newRow(query) << query;
    }

    void noShortcutChangesSeededRand()
    {
        QFETCH(const QString, query);
        const QString plain =
            m_warehouse.rows("SET bucketscope.shortcuts=false; " + query.toStdString());
        m_warehouse.reopen();
        QVERIFY(!plain.isEmpty());
        QCOMPARE(m_warehouse.rows(query.toStdString()), plain);
    }

    void anOuterConditionOnlyNarrowsASeededSample()
    {
        const std::string sample = " FROM (SELECT * FROM t WHERE rand(7) < 0.5) s";
        QCOMPARE(m_warehouse.rows("SELECT sum(n)" + sample + " WHERE p = 2"),
                 m_warehouse.rows("SELECT sum(if(p = 2, n, 0))" + sample));
    }

    void skipsFilesUnderRandWithNoSeed()
    {
        QCOMPARE(m_warehouse.rows("SELECT count(n) FROM t WHERE k = 5 AND rand() < 1"), "10");
        QCOMPARE(filesRead(), 4);
    }

    void drawsANumberForEachPairOfAJoin()
    {
        // Both have 10,000 pairs, in one stream of batches of other sizes.
        const QString pairs = m_warehouse.rows(
            "SELECT count(*) FROM t a JOIN sorted4 b ON a.k = b.k AND rand(0) < 0.3");
        QCOMPARE(pairs, m_warehouse.rows("SELECT count(*) FROM numbers a CROSS JOIN (SELECT * FROM "
                                         "numbers LIMIT 10) b WHERE rand(0) < 0.3"));
    }

    void takesNoBoundsOfNumbersForTheirText()
    {
        m_warehouse.rows(fmt::format(
            "CREATE TABLE digits STORED AS PARQUET AS SELECT n FROM numbers WHERE n <= 10;"
            "CREATE EXTERNAL TABLE spelled (n STRING) STORED AS PARQUET LOCATION '{}'",
            m_warehouse.path("digits")));
        QCOMPARE(m_warehouse.rows("SELECT n FROM spelled WHERE n = '9'"), "9");
    }

    void takesNoBoundOfNaN()
    {
        m_warehouse.rows("CREATE TABLE real STORED AS PARQUET AS SELECT n + 1.37D AS x FROM "
                         "numbers WHERE n < 3");
        // The footer as older writers leave it when the first value is NaN.
        std::string bytes = readFile(m_warehouse.path("real/000000_0"));
        const auto bitsOf = [](double value) {
            return std::string(reinterpret_cast<const char*>(&value), sizeof value);
        };
        bytes.replace(bytes.rfind(bitsOf(1.37)), sizeof(double), bitsOf(NAN));
        writeFile(m_warehouse.path("../old/000000_0"), bytes);
        m_warehouse.rows(
            fmt::format("CREATE EXTERNAL TABLE old (x DOUBLE) STORED AS PARQUET LOCATION '{}'",
                        m_warehouse.path("../old")));
        QCOMPARE(m_warehouse.rows("SELECT count(*) FROM old WHERE x < 3"), "2");
    }

    void refusesToOptimizeByADataColumn()
    {
        m_warehouse.rows("CREATE TABLE logged USING DELTA PARTITIONED BY (p) AS SELECT * FROM t");
        QVERIFY(m_warehouse.error("OPTIMIZE logged WHERE logged.n = 1")
                    .contains("no partition column"));
    }

    void countsNoLossInAnUnusedFallback()
    {
        QCOMPARE(
            m_warehouse.rows(
                "SELECT sum(coalesce(nullif(n, 5), CAST(concat('x', n) AS INT), 5)) FROM numbers"),
            "499500");
        QVERIFY(m_warehouse.last().notes.at(0).starts_with("1 value "));
    }

    void showsASettingUnderEachOfItsNames()
    {
        QCOMPARE(
            m_warehouse.rows(
                "SET mapred.max.split.size=5; SET mapreduce.input.fileinputformat.split.maxsize;"
                "SET spark.databricks.delta.retentionDurationCheck.enabled"),
            "mapreduce.input.fileinputformat.split.maxsize=5;spark.databricks.delta."
            "retentionDurationCheck.enabled=true");
        m_warehouse.reopen();
    }

    void drawsRandomSamples()
    {
        const std::string shuffled = "SELECT n FROM t DISTRIBUTE BY rand() SORT BY rand() LIMIT 50";
        const QString first = m_warehouse.rows(shuffled);
        QStringList distinct = first.split(';');
        QCOMPARE(distinct.removeDuplicates(), 0);
        QCOMPARE(distinct.size(), 50);
        QVERIFY(m_warehouse.rows(shuffled) != first);
        // 250 is expected, and 100 is more than seven standard deviations.
        const int rows =
            m_warehouse.rows("SELECT count(*) FROM t TABLESAMPLE(BUCKET 1 OUT OF 4 ON rand())")
                .toInt();
        QVERIFY(rows > 150 && rows < 350);
    }
};

REGISTER_TEST(PlanTest);
#include "PlanTest.moc"

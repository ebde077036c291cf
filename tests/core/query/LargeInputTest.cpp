#include "core/sql/Parser.h"
#include "tests/support/TestWarehouse.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>

#include <thread>

using namespace bucketscope;
using namespace bucketscope::testing;

/// More rows than a batch, a piece or the memory budget holds. Row n has the key n * 7919 % rows,
/// so the keys are 0 to rows - 1 in a scrambled order, and every answer has a closed form.
class LargeInputTest : public QObject {
    Q_OBJECT

    static constexpr int64_t rows = 400'000;
    TestWarehouse m_warehouse;

    static QString countAndSum() { return QString("%1,%2").arg(rows).arg(rows * (rows - 1) / 2); }

    /// How many rows of a query's `k` are not above the one before.
    QString outOfOrder(const std::string& query)
    {
        return m_warehouse.rows("SET bucketscope.memory.budget=512m; SELECT count(*) FROM (SELECT "
                                "k, lag(k) OVER () AS earlier FROM (" +
                                query + ") q) pairs WHERE earlier >= k");
    }

private Q_SLOTS:
    void initTestCase()
    {
        std::string text;
        for (int64_t n = 0; n < rows; ++n)
            text += fmt::format("{0},{1},the text of key {1}\n", n, n * 7919 % rows);
        writeFile(m_warehouse.path("../rows/all.csv"), text);
        m_warehouse.rows(
            fmt::format("CREATE EXTERNAL TABLE t (n INT, k INT, s STRING) ROW FORMAT DELIMITED "
                        "FIELDS TERMINATED BY ',' LOCATION '{}'",
                        m_warehouse.path("../rows")));
    }

    void init()
    {
        m_warehouse.rows("SET bucketscope.memory.budget=16m; SET bucketscope.threads=3");
    }

    void groupsOnDisk()
    {
        QCOMPARE(m_warehouse.rows(
                     "SELECT count(*), sum(m) FROM (SELECT s, max(k) AS m FROM t GROUP BY s) g"),
                 countAndSum());
    }

    void groupsScatteredKeys()
    {
        QCOMPARE(m_warehouse.rows("SELECT count(*), sum(m) FROM (SELECT s, max(k) AS m FROM "
                                  "(SELECT * FROM t UNION ALL "
                                  "SELECT * FROM t UNION ALL SELECT * FROM t UNION ALL SELECT * "
                                  "FROM t) fourfold GROUP BY s HAVING count(*) = 4) g"),
                 countAndSum());
    }

    void joinsOnDisk()
    {
        QCOMPARE(
            m_warehouse.rows("SELECT count(a.s), sum(b.k) FROM t a FULL JOIN t b ON a.k = b.n"),
            countAndSum());
    }

    void decodesOtherColumnsOnlyForRowsThatMayBeWanted()
    {
        m_warehouse.rows("CREATE TABLE columnar STORED AS PARQUET AS SELECT * FROM t");
        QCOMPARE(m_warehouse.rows("SELECT k, s FROM columnar ORDER BY k DESC LIMIT 2"),
                 "399999,the text of key 399999;399998,the text of key 399998");
        // Ties on the first key go to the second, and then to the earlier row.
        QCOMPARE(m_warehouse.rows("SELECT n FROM columnar WHERE n > 5 ORDER BY n % 1000, s DESC "
                                  "LIMIT 3"),
                 m_warehouse.rows("SELECT n FROM (SELECT * FROM t WHERE n > 5 AND n % 1000 = 0) z "
                                  "ORDER BY s DESC LIMIT 3"));
        QCOMPARE(m_warehouse.rows("SELECT n FROM columnar ORDER BY n % 1000 LIMIT 3"),
                 "0;1000;2000");

        QCOMPARE(m_warehouse.rows("SELECT n, s FROM columnar WHERE k = 7919"),
                 "1,the text of key 7919");
        const int64_t forOneKey = m_warehouse.last().statistics.bytesRead;
        m_warehouse.rows("SELECT max(n), max(k), max(s) FROM columnar");
        QCOMPARE_LT(forOneKey, m_warehouse.last().statistics.bytesRead / 2);
    }

    void aConditionOnlyNarrowsASeededSample()
    {
        m_warehouse.rows("CREATE TABLE grouped STORED AS PARQUET AS SELECT * FROM t");
        const std::string sample = " FROM grouped TABLESAMPLE(BUCKET 1 OUT OF 4 ON rand(3))";
        QCOMPARE(m_warehouse.rows("SELECT sum(n)" + sample + " WHERE n >= 399000"),
                 m_warehouse.rows("SELECT sum(if(n >= 399000, n, 0))" + sample));
    }

    void sortsOnDisk()
    {
        m_warehouse.rows("CREATE TABLE in_order AS SELECT k, s FROM t ORDER BY k");
        QCOMPARE(m_warehouse.rows("SELECT count(*), sum(k) FROM in_order"), countAndSum());
        QCOMPARE(outOfOrder("SELECT k FROM in_order"), "0");
        QCOMPARE(m_warehouse.rows("SELECT k FROM t ORDER BY s DESC LIMIT 2, 2"), "99997;99996");
    }

    void keepsTheFirstRowsOfEachGroup()
    {
        // A whole group would not fit this budget.
        QCOMPARE(m_warehouse.rows("SELECT k, place FROM (SELECT k, s, rank() OVER (PARTITION BY k "
                                  "% 2 ORDER BY k DIV 4 DESC) "
                                  "AS place FROM t) r WHERE place <= 1 AND s <> '' ORDER BY k"),
                 "399996,1;399997,1;399998,1;399999,1");
    }

    void stopsClearlyWhereItCannotSpill()
    {
        VERIFY_CONTAINS(m_warehouse.error("SELECT collect_list(s), count(DISTINCT s) FROM t"),
                        "bucketscope.memory.budget");
    }

    void keepsInputOrderInEveryBucket()
    {
        for (const int buckets : {2, 301}) {
            m_warehouse.rows(fmt::format(
                "SET bucketscope.memory.budget=16m; DROP TABLE IF EXISTS b;"
                "CREATE TABLE b (n INT, k INT, s STRING) CLUSTERED BY (k) INTO {} BUCKETS;"
                "INSERT INTO b SELECT * FROM t",
                buckets));
            QCOMPARE(m_warehouse.rows(
                         "SELECT count(*), sum(k) FROM b WHERE s = concat('the text of key ', k)"),
                     countAndSum());
            QCOMPARE(outOfOrder(fmt::format(
                         "SELECT CAST(k % {} AS BIGINT) * 1000000 + n AS k FROM b", buckets)),
                     "0");
        }
    }

    void spillsABucketThatIsTooLarge()
    {
        m_warehouse.rows(
            "CREATE TABLE halves (k INT, s STRING) CLUSTERED BY (k) INTO 2 BUCKETS;"
            "INSERT INTO halves SELECT k, s FROM t; INSERT INTO halves SELECT k, s FROM t");
        QCOMPARE(m_warehouse.rows("SELECT count(*), sum(k) FROM (SELECT k, s FROM halves GROUP BY "
                                  "k, s HAVING count(*) = 2) g"),
                 countAndSum());
        VERIFY_CONTAINS(m_warehouse.plan(), "bucket by bucket");
        QCOMPARE(m_warehouse.rows("SELECT count(a.s) DIV 4, sum(b.k) DIV 4 FROM halves a FULL JOIN "
                                  "halves b ON a.k = b.k"),
                 countAndSum());
        QCOMPARE(m_warehouse.last().plan.joins.at(0).method, JoinPlan::Method::BucketHash);
    }

    void mergesSortedBuckets()
    {
        m_warehouse.rows(R"(
            CREATE TABLE m (k INT, s STRING) CLUSTERED BY (k) SORTED BY (k DESC) INTO 2 BUCKETS STORED AS PARQUET;
            INSERT INTO m SELECT k DIV 3, s FROM t WHERE n % 2 = 0;
            INSERT INTO m SELECT k DIV 3, s FROM t WHERE n % 2 = 1;
            SET bucketscope.memory.budget=64m)");
        // Every key has three rows but the last, which has one. Keys below 1000 lose their
        // partners.
        QCOMPARE(
            m_warehouse.rows(
                "SELECT count(*), count(b.k) FROM m a LEFT JOIN m b ON a.k = b.k AND b.k >= 1000"),
            QString("%1,%2").arg(rows / 3 * 9 + 1 - 6000).arg(rows / 3 * 9 + 1 - 9000));
        QCOMPARE(m_warehouse.last().plan.joins.at(0).method, JoinPlan::Method::BucketMerge);
    }

    void skipsRowGroups()
    {
        m_warehouse.rows("CREATE TABLE p STORED AS PARQUET AS SELECT * FROM t");
        QCOMPARE(m_warehouse.rows("SELECT k FROM p WHERE n = 10"), "79190");
        QVERIFY(m_warehouse.last().statistics.rowsRead < rows / 2);
        VERIFY_CONTAINS(m_warehouse.plan(), "row groups");
    }

    void givesTheSameDigitsOnAnyNumberOfThreads()
    {
        const std::string query = "SELECT sum(k / 7), sum(rand(3)) FROM t";
        QCOMPARE(m_warehouse.rows(query), m_warehouse.rows("SET bucketscope.threads=1;" + query));
    }

    void pagesALargeResult()
    {
        const auto statement = must(sql::parseStatement("SELECT n, repeat(s, 5) FROM t", {0, 29}));
        const ResultSetPtr result = must(m_warehouse.session().run(statement, {})).rows;
        QCOMPARE(result->rowCount(), rows);
        const Batch page = must(result->rows(rows - 20'000, 30'000));
        QCOMPARE(page->num_rows(), 20'000);
        QCOMPARE(page->column_data(0)->GetValues<int32_t>(1)[19'999], rows - 1);
    }

    void stopsWhenCancelled()
    {
        const QString before = m_warehouse.files();
        std::stop_source stop;
        const Job job{stop.get_token()};
        const std::jthread canceller([&](const std::stop_token& done) {
            while (job.progress->state().stage != "Reading" && !done.stop_requested())
                std::this_thread::yield();
            stop.request_stop();
        });
        std::string output;
        QVERIFY(m_warehouse
                    .run("CREATE TABLE endless AS SELECT a.n FROM t a, (SELECT n FROM t LIMIT "
                         "9999) b WHERE a.n + b.n < 0",
                         output, job)
                    .IsCancelled());
        QCOMPARE(m_warehouse.files(), before);
    }
};

REGISTER_TEST(LargeInputTest);
#include "LargeInputTest.moc"

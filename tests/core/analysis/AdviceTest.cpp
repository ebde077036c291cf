#include "core/analysis/design/Advice.h"

#include "core/analysis/design/JoinAdvice.h"
#include "core/analysis/design/Remedy.h"
#include "core/analysis/design/Rewrite.h"
#include "core/analysis/design/Workload.h"
#include "core/base/Text.h"
#include "tests/support/TestWarehouse.h"

#include <nlohmann/json.hpp>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

using Names = std::vector<std::string>;

const TableName t{"default", "t"};

/// 10,000 rows. Two in five have the customer 5, and x and y are independent.
constexpr std::string_view script = R"(
CREATE TABLE d (d INT); INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE t (id INT, customer INT, step INT, flag BOOLEAN, sparse INT, x INT, y INT)
CLUSTERED BY (customer) INTO 8 BUCKETS STORED AS PARQUET;
INSERT INTO t SELECT n, if(n % 5 < 2, 5, n), n * 8, n % 2 = 0, if(n % 2 = 0, NULL, n),
    pmod(bucket_hash('spark', n, 1), 100000), pmod(bucket_hash('spark', n, 2), 5000)
FROM (SELECT a.d * 1000 + b.d * 100 + c.d * 10 + e.d AS n FROM d a, d b, d c, d e) numbers;
)";

} // namespace

class AdviceTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestWarehouse> m_tables;

    const Warehouse& warehouse() { return m_tables->session().warehouse(); }
    OpenTable open() { return must(warehouse().openTable(t, {})); }
    Result<Advice> ask(const AdviceRequest& request)
    {
        return advise(warehouse().storage(), open(), request, {});
    }
    JoinAdvice join(const std::string& table, const std::string& column)
    {
        return must(
            adviseJoin(warehouse(), {{{t, {"customer"}}, {{"default", table}, {column}}}}, {}));
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_tables = std::make_unique<TestWarehouse>();
        m_tables->rows(script);
    }

    void countsAreThoseOfTheBucketSamples()
    {
        const auto json = nlohmann::json::parse(
            adviceJson(must(ask({.keys = {{"sparse"}, {"customer", "id"}}, .buckets = 3}))));
        QCOMPARE(json["candidates"].size(), 2);
        for (const auto& candidate : json["candidates"]) {
            QCOMPARE(candidate["hash"], "hive1");
            QCOMPARE(candidate["bucket_count"], 3);
            for (int bucket = 0; bucket < 3; ++bucket) {
                QCOMPARE(
                    m_tables
                        ->rows(fmt::format(
                            "SELECT count(*) FROM t TABLESAMPLE (BUCKET {} OUT OF 3 ON {})",
                            bucket + 1, joined(candidate["bucket_columns"].get<Names>(), ", ")))
                        .toInt(),
                    candidate["rows_per_bucket"][bucket].get<int>());
            }
        }
    }

    void aSmallTableIsBetterOffWithoutBuckets()
    {
        const Advice advice = must(ask({}));
        QCOMPARE(advice.verdict, Advice::Verdict::DoNotBucket);
        QCOMPARE(advice.candidates[0].key, Names{"id"});
        QCOMPARE(advice.candidates.back().key, Names{"sparse"});
    }

    void theTargetSizeSetsTheCountAndUseTheKey()
    {
        const Advice advice =
            must(ask({.targetBytes = open().snapshot->bytes() / 15, .filterColumns = {"y"}}));
        QCOMPARE(advice.verdict, Advice::Verdict::Bucket);
        QCOMPARE(advice.candidates[0].key, Names{"y"});
        QCOMPARE(advice.candidates[0].buckets, 16);
        const auto sparse =
            std::ranges::find(advice.candidates, Names{"sparse"}, &KeyCandidate::key);
        QCOMPARE(sparse->nulls, 5000);
        QCOMPARE(sparse->distinct, 5001);
    }

    void noCountFixesAHotKey()
    {
        const Advice advice = must(ask({.joinColumns = {"customer"}}));
        QCOMPARE(advice.verdict, Advice::Verdict::AddSecondColumn);
        VERIFY_CONTAINS(QString::fromStdString(advice.summary),
                        "5 alone is about 40.0% of the rows");
        const auto pair = std::ranges::find(advice.candidates, 2,
                                            [](const auto& c) { return std::ssize(c.key); });
        QCOMPARE(pair->key[0], "customer");
        QVERIFY(pair->skew < 1.2);
    }

    void aPatternedKeyGetsAPrimeCount()
    {
        const KeyCandidate best = must(ask({.keys = {{"step"}}})).candidates[0];
        QCOMPARE(best.buckets, 11);
        VERIFY_CONTAINS(QString::fromStdString(best.reason), "8 buckets would give 8.0×");
    }

    void mistakesAreNamed()
    {
        VERIFY_CONTAINS(errorOf(ask({.keys = {{"custmer"}}})), "Did you mean customer?");
        VERIFY_CONTAINS(errorOf(ask({.keys = {{"id", "id"}}})), "different columns");
        VERIFY_CONTAINS(
            errorOf(weighWorkload(warehouse(), {t, "SELECT 1 FROM t;\nSELECT z FROM t"}, {})), "2");
        VERIFY_CONTAINS(errorOf(weighWorkload(warehouse(), {t, "DROP TABLE t"}, {})),
                        "Only a SELECT");
        VERIFY_CONTAINS(errorOf(weighWorkload(warehouse(), {t, "SELECT * FROM d"}, {})),
                        "does not read");
    }

    void aHotKeysRemedyIsAnotherKey()
    {
        const OpenTable table = open();
        const Remedy remedy = must(
            remedyFor(warehouse().storage(), table, *table.snapshot, Finding::Kind::HotKey, {}));
        QCOMPARE(remedy.design.key, Names{"id"});
        QCOMPARE(remedy.design.buckets, 8);
    }

    void theCheapestChangeMakesTheJoinGoByBucket()
    {
        m_tables->rows("CREATE TABLE c (k INT, big BIGINT) CLUSTERED BY (k) INTO 3 BUCKETS; "
                       "INSERT INTO c VALUES (5, 5)");
        const JoinAdvice advice = join("c", "k");
        QVERIFY(!advice.goesByBucket);
        VERIFY_CONTAINS(QString::fromStdString(advice.reason), "8 and 3");
        QCOMPARE(advice.changes.size(), 1);
        QCOMPARE(advice.changes[0].table.table, "c");
        must(rewriteTable(warehouse(), warehouse(),
                          {advice.changes[0].table, advice.changes[0].design}, {}));
        QVERIFY(join("c", "k").goesByBucket);
        VERIFY_CONTAINS(QString::fromStdString(join("c", "big").remedy), "one type");
    }

    void theWorkloadReadsWhatTheRealLayoutsDo()
    {
        const std::vector<std::string> tests = {"x = 31000", "y BETWEEN 100 AND 200", "id = 77"};
        std::string queries;
        for (const std::string& test : tests)
            queries += fmt::format("SELECT * FROM t WHERE {};", test);
        const Design design{{{"flag"}}, {"id"}, 4};
        const WorkloadReport report =
            must(weighWorkload(warehouse(), {t, queries, design, {"x", "y"}, 16}, {}));
        QCOMPARE(report.filterColumns, (Names{"x", "y", "id"}));
        const auto layout = [&](std::string_view name) {
            return *std::ranges::find(report.layouts, name, &LayoutCost::name);
        };
        QCOMPARE(layout("Unsorted").queries[0].files, 16);
        QCOMPARE(layout("Sorted by x, y").queries[0].files, 1);
        QCOMPARE(layout("Sorted by x, y").queries[1].files, 16);
        QCOMPARE(layout("Bucketed by x").queries[0].files, 1);

        must(rewriteTable(warehouse(), warehouse(), {t, design, TableName{"default", "u"}}, {}));
        m_tables->rows(layout("Z-ordered by x, y").script);
        for (const auto& [name, table] : {std::pair("Today", "t"), std::pair("Your design", "u"),
                                          std::pair("Z-ordered by x, y", "t_by_z")}) {
            // OPTIMIZE goes by the size of the files that it reads, so it may make one more or
            // less.
            const int slack = name[0] == 'Z' ? 2 : 0;
            for (size_t i = 0; i < tests.size(); ++i) {
                m_tables->rows(fmt::format("SELECT max(step) FROM {} WHERE {}", table, tests[i]));
                QVERIFY2(std::abs(layout(name).queries[i].files -
                                  m_tables->last().plan.scans[0].filesRead()) <= slack,
                         qPrintable(m_tables->plan()));
            }
        }
    }

    void onlyBucketsGiveABucketJoin()
    {
        m_tables->rows(
            "CREATE TABLE j (k INT) CLUSTERED BY (k) INTO 4 BUCKETS; INSERT INTO j VALUES (1)");
        const WorkloadReport report = must(weighWorkload(
            warehouse(),
            {t, "SELECT * FROM (SELECT id AS n FROM t) a JOIN j ON a.n = j.k", {}, {"flag"}}, {}));
        QCOMPARE(report.layouts.size(), 7);
        for (const LayoutCost& layout : report.layouts)
            QCOMPARE(layout.queries.at(0).joinsByBucket, layout.name == "Bucketed by id");
    }
};

REGISTER_TEST(AdviceTest);
#include "AdviceTest.moc"

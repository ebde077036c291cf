#include "core/analysis/sample/CommonValues.h"
#include "core/analysis/sample/Conditions.h"
#include "core/analysis/sample/Dialects.h"
#include "core/analysis/sample/DrawnSample.h"
#include "core/analysis/sample/SavedSamples.h"
#include "core/sql/Printer.h"
#include "tests/support/TestWarehouse.h"

#include <cmath>

using namespace bucketscope;
using namespace bucketscope::testing;
using Method = SampleForm::Method;
using Test = SampleForm::Condition::Test;
using Summary = SampleForm::Summary;
using Function = Summary::Function;

class SampleFormTest : public QObject {
    Q_OBJECT

    const Warehouse& warehouse() { return m_store.session().warehouse(); }

    SnapshotPtr tableNamed(const std::string& name)
    {
        return must(warehouse().openTable({"default", name}, {})).snapshot;
    }

    Result<SampleQueries> queriesOf(const SampleForm& form, const std::string& table = "t")
    {
        return SampleQueries::of(
            {form, tableNamed(table), form.join ? tableNamed(form.join->table.table) : nullptr});
    }

    /// Runs the HiveQL that the form shows, as one who copied it would.
    QString rowsOf(const SampleForm& form, const std::string& table = "t")
    {
        return m_store.rows(must(queriesOf(form, table)).script());
    }

    QList<int> idsOf(const SampleForm& form)
    {
        QList<int> ids;
        for (const QString& row : rowsOf(form).split(';', Qt::SkipEmptyParts))
            ids << row.section(',', 0, 0).toInt();
        return ids;
    }

    QList<int> idsWhere(const SampleForm::Condition& condition)
    {
        return idsOf({.key = {"id"}, .conditions = {condition}, .order = SortColumn{"id"}});
    }

    DrawnSample draw(const SampleForm& form, const std::string& table = "sales")
    {
        const SampleQueries queries = must(queriesOf(form, table));
        must(Session(warehouse()).runScript(queries.script(true), {}));
        const DrawnSample drawn = must(drawSample(warehouse(), queries, {}));
        return drawn.summary ? must(compareSample(warehouse(), queries, drawn, {})) : drawn;
    }

    QString caveatOf(const SampleForm& form, const std::string& table)
    {
        const SampleSummary summary = *draw(form, table).summary;
        const auto& estimate = summary.rows[0].estimate;
        return estimate && estimate->margin ? "has an interval" : summary.caveat.c_str();
    }

    QString translated(const SampleForm& form, Engine engine)
    {
        const auto translation = translateSample(must(queriesOf(form)), engine);
        return translation.ok() ? QString(translation->sql.c_str()).simplified()
                                : errorOf(translation);
    }

    TestWarehouse m_store;

private Q_SLOTS:
    void initTestCase()
    {
        std::string script =
            "CREATE TABLE t (id INT, `from` STRING, f FLOAT, day DATE, ok BOOLEAN) "
            "CLUSTERED BY (id) INTO 4 BUCKETS; INSERT INTO t VALUES "
            "(0, \"x' OR '1'='1\", 1.1, '2025-01-31', true), (1, '50%', 2, NULL, false)";
        for (int id = 2; id < 200; ++id)
            script += fmt::format(", ({0}, 'row {0}', 3, '2024-01-01', false)", id);
        script +=
            "; CREATE TABLE n AS SELECT a.id * 100 + b.id AS n FROM t a, t b WHERE b.id < 100;"
            "CREATE TABLE people (id INT, age INT) CLUSTERED BY (id) INTO 4 BUCKETS;"
            "INSERT INTO people SELECT n, n % 7 FROM n WHERE n < 4000;";
        for (const auto& [table, key] :
             {std::pair("sales", "n % 4000"), std::pair("hot", "if(n < 3000, 5, n % 4000)"),
              std::pair("nulls", "if(n < 150, NULL, n % 4000)")}) {
            script += fmt::format(
                "CREATE TABLE {0} (id INT, who INT, amount INT) PARTITIONED BY (half INT) "
                "CLUSTERED BY (who) INTO 8 BUCKETS STORED AS PARQUET; INSERT INTO {0} "
                "PARTITION (half) SELECT n, {1}, pmod(bucket_hash('spark', n), 1000), "
                "if(n < 16000, 1, 2) FROM n;",
                table, key);
        }
        m_store.rows(script);
    }

    void takesABucket()
    {
        const SampleForm form{
            .bucket = 3, .outOf = 8, .key = {"id"}, .order = SortColumn{"id", true}, .limit = 3};
        QCOMPARE(idsOf(form), QList({194, 186, 178}));
    }

    void sortingNeverChangesABlockSample()
    {
        for (const Method method : {Method::Percent, Method::Bytes, Method::FirstRows}) {
            for (const bool wholeBlocks : {false, true}) {
                SampleForm form{
                    .method = method, .percent = 10, .amount = 90, .wholeBlocks = wholeBlocks};
                QList<int> drawn = idsOf(form);
                QVERIFY(!drawn.isEmpty() && drawn.size() < 200);
                std::sort(drawn.begin(), drawn.end());
                form.order = SortColumn{"id"};
                QCOMPARE(idsOf(form), drawn);
            }
        }
    }

    void drawsAtRandomAmongMatchesAndSortsAfterwards()
    {
        const QList<int> ids = idsOf({.method = Method::RandomRows,
                                      .amount = 20,
                                      .columns = {"id"},
                                      .conditions = {{"id", Test::AtLeast, "100"}},
                                      .order = SortColumn{"id"}});
        QCOMPARE(ids.size(), 20);
        QVERIFY(std::is_sorted(ids.begin(), ids.end()));
        QVERIFY(ids.front() >= 100 && ids.back() > 119);
        const auto share = idsOf({.method = Method::RandomPercent, .percent = 50}).size();
        QVERIFY(share > 50 && share < 150);
    }

    void ordersByAColumnThatIsNotShown()
    {
        QCOMPARE(idsOf({.key = {"id"}, .columns = {"id"}, .order = SortColumn{"f"}, .limit = 2}),
                 QList({0, 1}));
    }

    void ordersNumbersInATextColumnAsNumbers()
    {
        const auto printed = [](Test test, const char* value) {
            return sql::print(must(testOf({"amount", test, value}, {"amount", {TypeKind::String}},
                                          sql::Expr::name("amount"))));
        };
        QCOMPARE(printed(Test::Greater, "900"), "amount > 900");
        QCOMPARE(printed(Test::Greater, "2025-07"), "amount > '2025-07'");
        QCOMPARE(printed(Test::Equal, "007"), "amount = '007'");
    }

    void readsValuesAsTheirColumnsType()
    {
        QCOMPARE(idsWhere({"from", Test::Equal, "x' OR '1'='1"}), QList({0}));
        QCOMPARE(idsWhere({"from", Test::Contains, "%"}), QList({1}));
        QCOMPARE(idsWhere({"f", Test::Equal, "1.1"}), QList({0}));
        QCOMPARE(idsWhere({"id", Test::Less, " 1.5"}), QList({0, 1}));
        QCOMPARE(idsWhere({"id", Test::AtMost, "-1"}), QList<int>());
        QCOMPARE(idsWhere({"day", Test::Greater, "2025-01-01"}), QList({0}));
        QCOMPARE(idsWhere({"day", Test::IsNull}), QList({1}));
        QCOMPARE(idsWhere({"ok", Test::Equal, "TRUE"}), QList({0}));
    }

    void refusesAValueThatWouldQuietlyMatchNothing()
    {
        for (const auto& [column, value] :
             {std::pair("id", "1 OR 1=1"), std::pair("id", ""), std::pair("f", "nan"),
              std::pair("day", "31/01/2025"), std::pair("ok", "yes")}) {
            const SampleForm form{.key = {"id"}, .conditions = {{column, Test::Equal, value}}};
            VERIFY_CONTAINS(errorOf(queriesOf(form)), QString("condition on %1 needs").arg(column));
        }
    }

    void andBindsMoreTightlyThanOr()
    {
        QCOMPARE(idsOf({.key = {"id"},
                        .conditions = {{"id", Test::Less, "2"},
                                       {"id", Test::Greater, "197", true},
                                       {"id", Test::NotEqual, "198"}},
                        .order = SortColumn{"id"}}),
                 QList({0, 1, 199}));
    }

    void aSeedGivesTheSameRowsHoweverTheyAreShown()
    {
        for (const Method method : {Method::RandomRows, Method::RandomPercent,
                                    Method::StratifiedRows, Method::StratifiedPercent}) {
            SampleForm form{
                .method = method, .key = {"half"}, .percent = 1, .amount = 50, .seed = 7};
            const QStringList rows = rowsOf(form, "sales").split(';');
            int64_t sum = 0;
            for (const QString& row : rows)
                sum += row.section(',', 0, 0).toInt();
            form.summary = Summary{Function::Sum, "id"};
            QCOMPARE(draw(form).sampledRows, rows.size());
            for (const int threads : {1, 5}) {
                m_store.rows(fmt::format("SET bucketscope.threads={}", threads));
                QCOMPARE(rowsOf(form, "sales").toLongLong(), sum);
            }
            ++form.seed;
            QVERIFY(rowsOf(form, "sales").toLongLong() != sum);
        }
    }

    void takesItsShareOfEachGroup()
    {
        SampleForm form{.method = Method::StratifiedPercent,
                        .key = {"half"},
                        .percent = 7,
                        .amount = 9,
                        .summary = Summary{.groups = {"half"}}};
        QCOMPARE(rowsOf(form, "sales"), "1,1120;2,280");
        form.method = Method::StratifiedRows;
        QCOMPARE(rowsOf(form, "sales"), "1,9;2,9");
        const Estimate count = *draw(form).summary->rows[1].estimate;
        QCOMPARE(count.value, 4000.0);
        QCOMPARE(count.margin, 0.0);
    }

    void aRandomSampleHasTheTextbookInterval()
    {
        SampleForm form{.method = Method::RandomRows, .amount = 2000, .columns = {"amount"}};
        const QString drawn = must(queriesOf(form, "sales")).script().c_str();
        const QStringList figures = m_store
                                        .rows("SELECT avg(amount), stddev_samp(amount) FROM (" +
                                              drawn.chopped(1).toStdString() + ") s")
                                        .split(',');
        form.summary = Summary{Function::Average, "amount"};
        const Estimate average = *draw(form).summary->rows[0].estimate;
        QCOMPARE(average.value, figures[0].toDouble());
        QVERIFY(std::abs(*average.margin - 1.9612 * figures[1].toDouble() * std::sqrt(0.9 / 2000)) <
                0.001);
    }

    void aBucketSampleTakesItsErrorFromKeyTotals()
    {
        // In the first half, each of the 4,000 keys has four rows.
        const QStringList figures =
            m_store
                .rows("SELECT avg(total), stddev_samp(total) FROM (SELECT sum(amount) total FROM "
                      "sales WHERE who % 8 = 2 AND half = 1 GROUP BY who) s")
                .split(',');
        const DrawnSample drawn = draw({.bucket = 3,
                                        .outOf = 8,
                                        .key = {"who"},
                                        .conditions = {{"half", Test::Equal, "1"}},
                                        .summary = Summary{Function::Sum, "amount"}});
        const SampleSummary::Row& row = drawn.summary->rows[0];
        QCOMPARE(row.estimate->value, 4000 * figures[0].toDouble());
        const double margin = 1.9647 * 4000 * figures[1].toDouble() * std::sqrt(0.875 / 500);
        QVERIFY(std::abs(*row.estimate->margin / margin - 1) < 0.002);
        QCOMPARE(row.whole->c_str(), m_store.rows("SELECT sum(amount) FROM sales WHERE half = 1"));
        VERIFY_CONTAINS(drawn.yield.asked.c_str(), "2,000 of 16,000 rows · 1 of 8 files");
    }

    void showsNoIntervalWhereNoneIsHonest()
    {
        SampleForm form{.bucket = 3,
                        .outOf = 8,
                        .key = {"who"},
                        .summary = Summary{Function::Average, "amount"}};
        QCOMPARE(caveatOf(form, "sales"), "has an interval");
        VERIFY_CONTAINS(caveatOf(form, "hot"), "bucket 6 holds");
        VERIFY_CONTAINS(caveatOf(form, "nulls"), "150 rows have a NULL key");
        form.bucket = 6;
        VERIFY_CONTAINS(caveatOf(form, "hot"), "dominate");
        form.outOf = 400;
        VERIFY_CONTAINS(caveatOf(form, "sales"), "only 10 keys");
        form.key = {"id"};
        VERIFY_CONTAINS(caveatOf(form, "sales"), "could lie outside");
        form.method = Method::Percent;
        VERIFY_CONTAINS(caveatOf(form, "sales"), "not a fair sample");
    }

    void joinsATableSampledOnTheSameKey()
    {
        const DrawnSample drawn = draw({.outOf = 4,
                                        .key = {"who"},
                                        .join = SampleForm::Join{{"default", "people"}, "id"},
                                        .conditions = {{"people.age", Test::Less, "2"}},
                                        .summary = Summary{.groups = {"people.age"}}});
        QCOMPARE(drawn.result.plan.scans[1].filesRead(), 1);
        const SampleSummary::Row& row = drawn.summary->rows.at(1);
        QCOMPARE(*row.inSample, "715"); // 143 keys are 8 modulo 28, with five rows each.
        QCOMPARE(*row.whole, "2860");
        QVERIFY(row.estimate->margin > 0);
    }

    void offersARandomSampleForABlockThatOvershoots()
    {
        const SampleYield yield = draw({.method = Method::Percent, .wholeBlocks = true}, "t").yield;
        VERIFY_CONTAINS(yield.asked.c_str(), "10%: 20 of 200 rows");
        VERIFY_CONTAINS(yield.got.c_str(), "Got 50 rows · 1 file");
        QCOMPARE(idsOf(*yield.alternative).size(), 20);
    }

    void translatesTheMeaning()
    {
        SampleForm form{.bucket = 4, .outOf = 10, .key = {"id"}, .columns = {"from"}};
        VERIFY_CONTAINS(translated(form, Engine::Hive), "BUCKET 4 OUT OF 10 ON id");
        const QString spark = translated(form, Engine::Spark);
        QVERIFY(spark.contains("WHERE (coalesce(id, 0) & 2147483647) % 10 = 3"));
        QCOMPARE(m_store.rows(spark.toStdString()), rowsOf(form));
        form.order = SortColumn{"id"};
        VERIFY_CONTAINS(translated(form, Engine::Hive), "SELECT `from`, id FROM");
        form.order.reset();
        form.key = {"from"};
        VERIFY_CONTAINS(translated(form, Engine::Trino), "not the same keys");
        QVERIFY(translated(form, Engine::Spark).startsWith("SELECT"));
        VERIFY_CONTAINS(translated(form, Engine::Spark), "hex(`from`)");
        form.method = Method::RandomPercent;
        form.conditions = {{"from", Test::Contains, "it's rand(1)"}};
        VERIFY_CONTAINS(translated(form, Engine::Trino),
                        "WHERE strpos(\"from\", 'it''s rand(1)') > 0 AND random() < 0.1;");
        form.method = Method::Percent;
        VERIFY_CONTAINS(translated(form, Engine::Spark), "Spark cannot");
    }

    void savesEveryPartOfAForm()
    {
        const SavedSamples samples = {{"plain", {}},
                                      {"fu\"ll",
                                       {Method::StratifiedPercent,
                                        2,
                                        3,
                                        {"k"},
                                        0.5,
                                        4,
                                        true,
                                        5,
                                        SampleForm::Join{{"d", "t"}, "c"},
                                        {"a"},
                                        {{"a", Test::Contains, "é", true}},
                                        Summary{Function::Maximum, "a", {"b"}},
                                        SortColumn{"b", true},
                                        6}}};
        QVERIFY(must(decodeSamples(encodeSamples(samples))) == samples);
        VERIFY_CONTAINS(errorOf(decodeSamples("{\"a\": 1}")), "damaged");
    }

    void suggestsValues()
    {
        const auto values = [&](const char* table, const char* column) {
            return must(suggestValues(warehouse(), *tableNamed(table), column, {}));
        };
        QVERIFY(values("t", "day") == std::vector<std::string>({"2024-01-01", "2025-01-31"}));
        QVERIFY(values("sales", "half") == std::vector<std::string>({"1", "2"}));
    }
};

REGISTER_TEST(SampleFormTest);
#include "SampleFormTest.moc"

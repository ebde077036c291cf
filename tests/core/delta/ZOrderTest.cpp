#include "core/delta/ZOrder.h"

#include "core/analysis/FileRanges.h"
#include "core/base/Columns.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"
#include "tests/core/formats/Files.h"
#include "tests/support/TestWarehouse.h"

#include <algorithm>
#include <array>
#include <random>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

/// A table `t` of these columns, over n and two independent numbers u and v below a million.
void fill(TestWarehouse& warehouse, const std::string& columns, int rows,
          const std::string& clauses = "")
{
    warehouse.rows(fmt::format("CREATE TABLE t USING DELTA {} AS SELECT {} FROM (SELECT n, "
                               "pmod(bucket_hash('spark', n, 1), 1000000) AS u, "
                               "pmod(bucket_hash('spark', n, 2), 1000000) AS v "
                               "FROM (SELECT posexplode(split(space({}), ' ')) AS (n, blank)) a) b",
                               clauses, columns, rows - 1));
}

SnapshotPtr snapshotOf(TestWarehouse& warehouse)
{
    return must(warehouse.session().openTable({"", "t"}, {})).snapshot;
}

void zOrderInto(TestWarehouse& warehouse, int files)
{
    warehouse.rows(fmt::format("ALTER TABLE t SET TBLPROPERTIES ('delta.targetFileSize'='{}');"
                               "OPTIMIZE t ZORDER BY (x, y)",
                               snapshotOf(warehouse)->bytes() / files));
}

ScanPlan planOf(TestWarehouse& warehouse, const sql::Query& query)
{
    return must(warehouse.session().plan(query, {})).scans.at(0);
}

/// The average share of the files that `column = value` reads, for values of some of its rows.
double shareRead(TestWarehouse& warehouse, const std::string& column, const std::string& type)
{
    const QStringList values =
        warehouse.rows(fmt::format("SELECT {} FROM t WHERE n < 40", column)).split(';');
    double share = 0;
    for (const QString& value : values) {
        const std::string text = fmt::format("SELECT * FROM t WHERE {} = CAST('{}' AS {})", column,
                                             value.toStdString(), type);
        const ScanPlan plan = planOf(
            warehouse, std::get<sql::Query>(must(sql::parseStatement(text, {0, text.size()}))));
        share += static_cast<double>(plan.filesRead()) / static_cast<double>(plan.files.size());
    }
    return share / static_cast<double>(values.size());
}

constexpr const char* digest = "SELECT count(*), sum(bucket_hash('spark', n, x, y)) FROM t";

} // namespace

class ZOrderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void interleavesRanksHighestBitFirst()
    {
        const Batch rows = makeBatch({toArray(std::vector<int32_t>{-9, 0, 5, 1'000'000}),
                                      toArray(std::vector<double>{NAN, 0.5, -INFINITY, 0.25})},
                                     4);
        std::vector<uint64_t> keys = ZOrder(rows).keys(rows);
        for (uint64_t& key : keys)
            key >>= 60;
        // The first column's quarters are 0, 1, 2, 3, and the second's 2, 2, 0, 1.
        QCOMPARE(keys, (std::vector<uint64_t>{0b0100, 0b0110, 0b1000, 0b1011}));
    }

    void cutsAGridIntoSquares()
    {
        TestWarehouse warehouse;
        fill(warehouse, "n div 8 AS x, n % 8 AS y", 64,
             "TBLPROPERTIES ('bucketscope.rowsPerFile'='4')");
        QCOMPARE(snapshotOf(warehouse)->files.size(), 16);
        warehouse.rows("OPTIMIZE t ZORDER BY (x, y)");
        QCOMPARE(
            warehouse.rows("SELECT concat(min(x), min(y)) FROM t GROUP BY input__file__name HAVING "
                           "count(*) = 4 AND max(x) = min(x) + 1 AND max(y) = min(y) + 1 "
                           "ORDER BY input__file__name"),
            "00;02;20;22;04;06;24;26;40;42;60;62;44;46;64;66");
    }

    void eitherColumnSkipsMostFiles_data()
    {
        QTest::addColumn<QString>("columns");
        QTest::addColumn<QString>("xType");
        QTest::addColumn<QString>("yType");
        QTest::addColumn<int>("files");
        const QString uniform = "pmod(bucket_hash('spark', n, 3), 2000001) AS x, v % 50001 AS y";
        for (const int files : {44, 60, 64, 70})
            QTest::addRow("uniform into %d", files) << uniform << "INT" << "INT" << files;
        QTest::newRow("skewed and negative")
            << "exp(u / 50000) AS x, -v - 7 AS y" << "DOUBLE" << "INT" << 64;
        QTest::newRow("long prefix and decimal") << "concat(repeat('https://', 8), u) AS x, "
                                                    "CAST((v - 500000) / 100 AS DECIMAL(30,2)) AS y"
                                                 << "STRING" << "DECIMAL(30,2)" << 64;
    }

    void eitherColumnSkipsMostFiles()
    {
        QFETCH(const QString, columns);
        QFETCH(const QString, xType);
        QFETCH(const QString, yType);
        QFETCH(const int, files);
        TestWarehouse warehouse;
        fill(warehouse, "n, " + columns.toStdString(),
             files == 64 && xType == "INT" ? 250'000 : 30'000);
        const QString before = warehouse.rows(digest);
        zOrderInto(warehouse, files);
        QCOMPARE(snapshotOf(warehouse)->files.size(), files);
        QCOMPARE(warehouse.rows(digest), before);
        QCOMPARE_LE(shareRead(warehouse, "x", xType.toStdString()), 0.2);
        QCOMPARE_LE(shareRead(warehouse, "y", yType.toStdString()), 0.2);
    }

    void splitsRowsThatShareAKey()
    {
        TestWarehouse warehouse;
        fill(warehouse, "n, n % 2 = 0 AS x, CAST(NULL AS DATE) AS y", 1000);
        zOrderInto(warehouse, 10);
        QCOMPARE(
            warehouse.rows(
                "SELECT DISTINCT count(*), count(DISTINCT x) FROM t GROUP BY input__file__name"),
            "100,1");
    }

    void ordersMoreThanTheBudgetHolds()
    {
        TestWarehouse warehouse;
        fill(warehouse, "n, u AS x, v AS y, concat(space(40), n) AS padding", 150'000);
        const QString before = warehouse.rows(digest);
        warehouse.rows("SET bucketscope.memory.budget=2m");
        zOrderInto(warehouse, 16);
        QCOMPARE(warehouse.rows(digest), before);
        QCOMPARE_LE(shareRead(warehouse, "y", "INT"), 0.3);
    }

    void mergesSmallFilesOfChosenPartitions()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (a INT, p INT) USING DELTA PARTITIONED BY (p) "
                       "TBLPROPERTIES ('bucketscope.rowsPerFile'='3')");
        for (int i = 1; i <= 4; ++i)
            warehouse.rows(fmt::format("INSERT INTO t VALUES ({0}, 1), ({0}, 2), ({0}, NULL)", i));
        const std::string filesByPartition =
            "SELECT p, count(DISTINCT input__file__name), sum(a) FROM t GROUP BY p ORDER BY p";
        warehouse.rows("OPTIMIZE t WHERE p > 1");
        QCOMPARE(warehouse.rows(filesByPartition), "NULL,4,10;1,4,10;2,2,10");
        warehouse.rows("OPTIMIZE t; OPTIMIZE t");
        QCOMPARE(warehouse.rows(filesByPartition), "NULL,2,10;1,2,10;2,2,10");
        QCOMPARE(snapshotOf(warehouse)->generation, 6);
    }

    void skippingNeverChangesAnAnswer_data()
    {
        QTest::addColumn<QString>("value");
        QTest::newRow("int") << "%1 - 10";
        QTest::newRow("double") << "if(%1 = 19, CAST('NaN' AS DOUBLE), (%1 - 10) / 3)";
        QTest::newRow("float") << "CAST(%1 / 10 AS FLOAT)";
        QTest::newRow("decimal")
            << "CAST(concat('1234567890123456789', %1 + 10, '.5') AS DECIMAL(30,1))";
        QTest::newRow("string") << "concat(chr(97 + %1 % 3), space(40), %1)";
        QTest::newRow("date") << "date_add('1969-12-25', %1)";
        QTest::newRow("timestamp")
            << "CAST(concat('2025-01-31 10:00:00.00', %1 + 10) AS TIMESTAMP)";
    }

    void skippingNeverChangesAnAnswer()
    {
        QFETCH(const QString, value);
        TestWarehouse warehouse;
        fill(warehouse,
             QString("n, if(u % 5 = 0, NULL, %1) AS x, v AS y")
                 .arg(value.arg("(v % 20)"))
                 .toStdString(),
             100, "TBLPROPERTIES ('bucketscope.rowsPerFile'='10')");
        warehouse.rows("OPTIMIZE t ZORDER BY x");
        auto random = files::seeded(1);
        std::string script;
        for (int round = 0; round < 4; ++round) {
            for (QString test : {"x = #", "x < #", "x <= #", "# < x", "x >= #", "x BETWEEN # AND #",
                                 "x IN (#, #, NULL)", "x IS NULL", "x IS NOT NULL", "NOT x = #",
                                 "x = # OR x IS NULL"}) {
                for (qsizetype at = 0; (at = test.indexOf('#')) >= 0;)
                    test.replace(at, 1, "(" + value.arg(random() % 20) + ")");
                script += "SELECT count(*), sum(n) FROM t WHERE " + test.toStdString() + ";";
            }
        }
        const QString skipping = warehouse.rows(script);
        QCOMPARE(skipping, warehouse.rows("SET bucketscope.shortcuts=false;" + script));
    }

    void skipsByEachKindOfCondition()
    {
        TestWarehouse warehouse;
        fill(warehouse, "n, if(n < 10, NULL, n) AS x, n / 2 AS y", 100,
             "TBLPROPERTIES ('bucketscope.rowsPerFile'='10')");
        for (const auto& [condition, files] :
             std::vector<std::pair<std::string, int>>{{"x = 15", 1},
                                                      {"x < 30", 2},
                                                      {"x BETWEEN 19 AND 40", 4},
                                                      {"x IN (11, 12, 95)", 2},
                                                      {"x IS NULL", 1},
                                                      {"x IS NOT NULL", 9},
                                                      {"y > 44.5", 1},
                                                      {"x = 15 AND y > 20", 0}}) {
            VERIFY_CONTAINS(warehouse.rows("EXPLAIN SELECT * FROM t WHERE " + condition),
                            QString("in the Delta log leave %1 of 10").arg(files));
            warehouse.rows("SELECT * FROM t WHERE " + condition);
            QCOMPARE(warehouse.last().statistics.filesRead, files);
        }
    }

    void aBoxTouchesTheFilesThatItsQueryReads()
    {
        TestWarehouse warehouse;
        fill(warehouse,
             "u - 500000 AS x, concat('né', v) AS y, u / 7e9 AS d, CAST(v / 100 - 50 AS "
             "DECIMAL(9,2)) AS m, "
             "date_add('2020-01-01', u div 9000) AS dt, CAST(from_unixtime(v) AS TIMESTAMP) AS ts, "
             "u < 400000 AS b, if(n % 3 = 0, NULL, n % 3) AS p",
             900, "PARTITIONED BY (p) TBLPROPERTIES ('bucketscope.rowsPerFile'='40')");
        warehouse.rows("OPTIMIZE t ZORDER BY (x, y)");
        auto random = files::seeded(1);
        std::uniform_real_distribution<double> position(0, 1);
        for (const std::array<std::string, 2>& columns : std::vector<std::array<std::string, 2>>{
                 {"x", "y"}, {"d", "m"}, {"dt", "ts"}, {"b", "p"}}) {
            const FileRanges ranges = must(FileRanges::of(snapshotOf(warehouse), columns));
            for (int round = 0; round < 10; ++round) {
                FileRanges::Rectangle box;
                for (size_t i = 0; i < box.size(); ++i) {
                    const auto [from, to] = std::minmax({position(random), position(random)});
                    box[i] = {ranges.axes[i].valueAt(from), ranges.axes[i].valueAt(to)};
                }
                const std::string text = sql::print(ranges.queryOf(box));
                std::vector<bool> read;
                for (const PlannedFile& file :
                     planOf(warehouse,
                            std::get<sql::Query>(must(sql::parseStatement(text, {0, text.size()}))))
                         .files)
                    read.push_back(file.verdict == Verdict::Read);
                QVERIFY2(ranges.touchedBy(box) == read, text.c_str());
            }
        }
    }
};

REGISTER_TEST(ZOrderTest);
#include "ZOrderTest.moc"

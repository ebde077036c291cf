#include "core/analysis/RangeAxis.h"
#include "core/transfer/Inspection.h"
#include "core/warehouse/delta/LatestLoss.h"
#include "tests/support/TestWarehouse.h"

#include <QRegularExpression>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

QString labelsOf(const Type& type, long double first, long double last)
{
    const RangeAxis axis({"x", type}, {first, last});
    QStringList labels;
    for (const auto& tick : axis.ticks(4))
        labels << axis.labelOf(tick).c_str();
    return labels.join(' ');
}

} // namespace

class DeltaGuidanceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void findsTheLastChangeThatTookRowsAway()
    {
        TestWarehouse warehouse;
        const auto remedy = [&]() -> std::string {
            const auto loss = must(latestDeltaLoss(
                must(Warehouse::open(std::make_shared<Storage>(), warehouse.path())), {}));
            return loss ? loss->remedy() : "";
        };
        warehouse.rows("CREATE TABLE h AS SELECT 1 AS a; INSERT OVERWRITE TABLE h SELECT 2;"
                       "CREATE TABLE t USING DELTA AS SELECT 1 AS a; INSERT INTO t VALUES (2);"
                       "OPTIMIZE t");
        QCOMPARE(remedy(), "");
        warehouse.rows("INSERT OVERWRITE TABLE t SELECT 3; TRUNCATE TABLE t");
        QCOMPARE(warehouse.rows(remedy() + "; SELECT * FROM t"), "3");
        QCOMPARE(warehouse.rows(remedy() + "; SELECT * FROM t ORDER BY a"), "1;2");
        QCOMPARE(remedy(), "");
    }

    void suggestsASizeThatCutsTheTableUp()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t USING DELTA AS SELECT n, bucket_hash('spark', n) AS x "
                       "FROM (SELECT posexplode(split(space(19999), ' ')) AS (n, blank)) a;"
                       "OPTIMIZE t ZORDER BY (x)");
        const QString note = warehouse.last().notes.at(0).c_str();
        const QString advice = QRegularExpression("ALTER .*\\)").match(note).captured();
        warehouse.rows(advice.toStdString() + "; OPTIMIZE t ZORDER BY (x)");
        QVERIFY(warehouse.rows("SELECT count(DISTINCT input__file__name) FROM t").toInt() >= 8);

        warehouse.rows("INSERT OVERWRITE TABLE t SELECT 1, 2; OPTIMIZE t ZORDER BY (x)");
        VERIFY_CONTAINS(warehouse.last().notes.at(0).c_str(), "too few rows");
    }

    void saysWhyNothingIsDone()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t USING DELTA PARTITIONED BY (p) AS SELECT 1 AS a, 'x' AS p;"
                       "OPTIMIZE t WHERE p = 'y'");
        VERIFY_CONTAINS(warehouse.last().summary.c_str(), "No partition of default.t meets");
        VERIFY_CONTAINS(warehouse.error("DESCRIBE DETAIL t"), "DESCRIBE DETAIL is not supported");
        VERIFY_CONTAINS(warehouse.error("CONVERT TO DELTA t"), "USING DELTA AS SELECT");
        VERIFY_CONTAINS(warehouse.rows("CREATE TABLE detail (a INT); DESCRIBE detail"), "a,int");
    }

    void inspectNamesTheVersion()
    {
        const InspectionRequest request{.path = testPath("data/delta/delta-plain")};
        VERIFY_CONTAINS(must(inspect(std::make_shared<Storage>(), request, {})).output.c_str(),
                        "live files of version 5");
    }

    void labelsLongNumbersByTheirMagnitude()
    {
        QCOMPARE(labelsOf({TypeKind::BigInt}, 0, 7e18L), "0 2e+18 4e+18 6e+18");
        QCOMPARE(labelsOf({TypeKind::BigInt}, 0, 3000), "0 1,000 2,000 3,000");
        QCOMPARE(labelsOf({TypeKind::BigInt}, 1e15L + 1, 1e15L + 2),
                 "1,000,000,000,000,001 1,000,000,000,000,002");
    }

    void labelsLongTimesByTheCalendar()
    {
        // Day 19,723 is 2024-01-01.
        constexpr long double day = 86'400e6L;
        QCOMPARE(labelsOf({TypeKind::Date}, 19'730, 20'080), "2024-04-01 2024-07-01 2024-10-01");
        QCOMPARE(labelsOf({TypeKind::Timestamp}, -4000 * day, 19'723 * day),
                 "1960-01-01 1980-01-01 2000-01-01 2020-01-01");
    }
};

REGISTER_TEST(DeltaGuidanceTest);
#include "DeltaGuidanceTest.moc"

#include "core/analysis/ColumnProfile.h"

#include "core/analysis/DistinctValues.h"
#include "core/base/Columns.h"
#include "tests/support/TestWarehouse.h"

#include <arrow/array/array_base.h>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

Result<TableProfile> profileOf(TestWarehouse& warehouse, const TablePart& part = {},
                               const Job& job = {})
{
    return profileColumns(warehouse.session().warehouse().storage(),
                          must(warehouse.session().openTable({"default", "t"}, {})), part, job);
}

/// NULLs, distinct values, range, and the bars that count anything.
QString textOf(const ColumnProfile& profile)
{
    std::string text = fmt::format("{} {} {}..{}", profile.nulls, profile.distinct.value_or(-1),
                                   profile.range.min.value_or(""), profile.range.max.value_or(""));
    for (const HistogramBar& bar : profile.histogram)
        text += bar.count > 0 ? fmt::format(" [{}]={}", bar.range, bar.count) : "";
    return QString::fromStdString(text);
}

} // namespace

class ColumnProfileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void profilesEachKindOfColumn()
    {
        TestWarehouse warehouse;
        warehouse.rows(
            "CREATE TABLE t (n INT, d DOUBLE, m DECIMAL(5,2), s STRING, b BOOLEAN, day DATE, "
            "moment TIMESTAMP, nothing INT, list ARRAY<INT>) PARTITIONED BY (p INT) STORED AS "
            "PARQUET;"
            "INSERT INTO t PARTITION (p=1) SELECT 1, 0.5, 1.5, 'b', true, '2024-01-01', "
            "'2024-01-01 00:00:00', NULL, array(1);"
            "INSERT INTO t PARTITION (p=1) SELECT 3, CAST('Infinity' AS DOUBLE), -20, '', true, "
            "'2024-01-03', '9999-12-31 12:00:00', NULL, array(2);"
            "INSERT INTO t PARTITION (p=2) SELECT 3, 2.5, NULL, 'b', false, NULL, NULL, NULL, "
            "array(3)");
        const TableProfile profile = must(profileOf(warehouse));
        QCOMPARE(profile.rows, 3);
        QCOMPARE(textOf(profile.columns[0]), "0 2 1..3 [1]=1 [3]=2");
        QCOMPARE(textOf(profile.columns[1]),
                 "0 3 0.5..Infinity [0.5 to under 0.6]=1 [2.5 to under 2.6]=1");
        QCOMPARE(textOf(profile.columns[2]),
                 "1 2 -20.00..1.50 [-20 to under -19]=1 [1 to under 2]=1");
        QCOMPARE(textOf(profile.columns[3]), "0 2 ..b [b]=2 ['']=1");
        QCOMPARE(textOf(profile.columns[4]), "0 2 false..true [true]=2 [false]=1");
        QCOMPARE(textOf(profile.columns[5]),
                 "1 2 2024-01-01..2024-01-03 [2024-01-01]=1 [2024-01-03]=1");
        VERIFY_CONTAINS(textOf(profile.columns[6]), "1 2 2024-01-01 00:00:00..9999-12-31 12:00:00");
        QCOMPARE(textOf(profile.columns[7]), "3 0 ..");
        QCOMPARE(textOf(profile.columns[8]), "0 -1 ..");
        QCOMPARE(textOf(must(profileOf(warehouse, {"p=1"})).columns[9]), "0 1 1..1 [1]=2");
    }

    void keepsToItsMemoryAndStops()
    {
        TestWarehouse warehouse;
        std::string lines;
        for (int row = 0; row < 50'000; ++row)
            lines += fmt::format("key{}\n", row);
        warehouse.rows("CREATE TABLE t (s STRING)");
        QCOMPARE(textOf(must(profileOf(warehouse)).columns[0]), "0 0 ..");
        writeFile(warehouse.path("t/rows"), lines);
        QCOMPARE(must(profileOf(warehouse)).columns[0].distinct, 50'000);

        const Job tight{.memory = std::make_shared<MemoryBudget>(1 << 20)};
        const ColumnProfile estimated = must(profileOf(warehouse, {}, tight)).columns[0];
        QVERIFY(estimated.isEstimate);
        QCOMPARE_GT(*estimated.distinct, 48'000);
        VERIFY_CONTAINS(textOf(estimated),
                        "key0..key9999 [4]=10 [5]=90 [6]=900 [7]=9000 [8]=40000");

        const std::stop_source stop;
        stop.request_stop();
        QVERIFY(profileOf(warehouse, {}, {.stop = stop.get_token()}).status().IsCancelled());
    }

    void estimatesWithinAFewPercent()
    {
        for (const int64_t count : {100, 20'000, 45'000, 1'000'000}) {
            for (const int64_t stride : {int64_t{1}, int64_t{1000}, int64_t{1} << 32}) {
                std::vector<int64_t> values(count);
                for (int64_t index = 0; index < count; ++index)
                    values[index] = index * stride;
                const ArrayPtr array = toArray(std::move(values));
                DistinctValues distinct(0);
                must(distinct.add(array->Slice(0, 50)));
                must(distinct.add(array));
                QCOMPARE_LE(std::abs(distinct.count() - count), count * 0.04);
            }
        }
    }
};

REGISTER_TEST(ColumnProfileTest);
#include "ColumnProfileTest.moc"

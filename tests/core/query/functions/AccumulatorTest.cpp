#include "tests/core/query/functions/SampleTable.h"
#include "tests/support/Testing.h"

#include <random>
#include <set>

using namespace bucketscope;
using namespace bucketscope::testing;

class AccumulatorTest : public QObject {
    Q_OBJECT

    static constexpr int rowCount = 3000;
    /// The last group gets no rows.
    static constexpr uint32_t groupCount = 8;

    static std::vector<uint32_t> randomGroups()
    {
        std::seed_seq seed{5};
        std::mt19937 random(seed);
        std::vector<uint32_t> groups(rowCount);
        std::ranges::generate(groups, [&] { return random() % (groupCount - 1); });
        return groups;
    }

    /// Each part has its own accumulator, which numbers the groups backwards.
    static QStringList inParts(const char* text, int parts)
    {
        const SampleTable table = SampleTable::counting(rowCount);
        const AggregateCall call = must(table.bindAggregate(text));
        const std::vector<uint32_t> groups = randomGroups();
        const std::vector<uint32_t> backwards = {7, 6, 5, 4, 3, 2, 1, 0};
        const auto whole = call.makeAccumulator();
        whole->grow(groupCount);
        for (int first = 0; first < rowCount; first += rowCount / parts) {
            std::vector<uint32_t> renumbered(rowCount / parts);
            for (size_t i = 0; i < renumbered.size(); ++i)
                renumbered[i] = backwards[groups[first + i]];
            const auto part = call.makeAccumulator();
            part->grow(groupCount);
            table.feed(*part, call, first, renumbered);
            must(whole->merge(*part, backwards));
        }
        return printed(must(whole->finish()), call.type);
    }

private Q_SLOTS:
    void mergingChangesNoAnswer()
    {
        for (const char* text :
             {"count(*)", "sum(id)", "avg(id * 0.5)", "min(concat(id))", "max(array(id % 7, id))",
              "count(distinct id % 5, concat(id % 11))", "sum(distinct id % 90)",
              "collect_list(nullif(id % 3, 0))", "collect_set(concat(id * id % 50))",
              "percentile(id, array(0.1, 0.5))"})
            QCOMPARE(inParts(text, 6), inParts(text, 1));
        for (const char* text : {"var_samp(id)", "covar_pop(id, id * id)", "corr(id, id * id)"})
            QCOMPARE(inParts(text, 6)[2].toDouble(), inParts(text, 1)[2].toDouble());
    }

    void agreesWithPlainCounting()
    {
        std::vector<std::set<int>> distinct(groupCount);
        std::vector<int64_t> sums(groupCount);
        const std::vector<uint32_t> groups = randomGroups();
        for (int id = 0; id < rowCount; ++id) {
            distinct[groups[id]].insert(id % 700);
            sums[groups[id]] += id;
        }
        const QStringList counted = inParts("count(distinct id % 700)", 3);
        const QStringList summed = inParts("sum(id)", 3);
        QCOMPARE(inParts("count(distinct concat(id % 700))", 3), counted);
        for (uint32_t group = 0; group + 1 < groupCount; ++group) {
            QCOMPARE(counted[group], QString::number(distinct[group].size()));
            QCOMPARE(summed[group], QString::number(sums[group]));
        }
        QCOMPARE(counted.back(), "0");
        QCOMPARE(summed.back(), "NULL");
    }

    void aDecimalSumThatOverflowsIsNull()
    {
        QCOMPARE(inParts("sum(cast(repeat('9', 38) as decimal(38,0)))", 2)[0], "NULL");
    }

    void finishesWithNoGroups()
    {
        for (const char* text : {"count(distinct id)", "max(concat(id))", "percentile(id, 0.5)"}) {
            const AggregateCall call = must(SampleTable::counting(1).bindAggregate(text));
            QVERIFY(printed(must(call.makeAccumulator()->finish()), call.type).isEmpty());
        }
    }
};

REGISTER_TEST(AccumulatorTest);
#include "AccumulatorTest.moc"

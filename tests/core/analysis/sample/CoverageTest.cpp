#include "core/analysis/sample/Estimator.h"
#include "core/analysis/sample/HotKeys.h"
#include "tests/support/Testing.h"

#include <array>
#include <cmath>
#include <random>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

enum Statistic { Count, Sum, Average };
enum Values { Even, Skewed, LongTailed, Wild };
enum Keys { Hashed, Consecutive, HotKey, NullKeys, Handful };
enum Draw { Exact, Bernoulli, Half, Stratified };

/// The standard distributions differ between libraries, and the figures in the manual must not.
class Dice {
public:
    explicit Dice(uint64_t seed) : m_engine(seed) {}

    double uniform() { return (static_cast<double>(m_engine() >> 11) + 0.5) * 0x1p-53; }
    int below(int count) { return static_cast<int>(m_engine() % count); }
    double normal()
    {
        return std::sqrt(-2 * std::log(uniform())) * std::cos(6.2831853 * uniform());
    }

    double value(int values)
    {
        if (values == Even)
            return 1000 * uniform();
        if (values == Skewed)
            return -100 * std::log(uniform());
        return values == LongTailed ? std::exp(0.8 * normal()) : std::pow(uniform(), -1 / 1.2);
    }

private:
    std::mt19937_64 m_engine;
};

/// A row, or a key with its rows. Only those in the group count toward the figures.
struct Member {
    int size = 1;
    int inGroup = 0;
    double sum = 0;
    int place = 0; ///< Its bucket or stratum.
};

struct Table {
    std::vector<Member> members;
    double rows = 0;
    std::array<double, 3> truth{};

    void add(const Member& member)
    {
        members.push_back(member);
        rows += member.size;
        truth[Count] += member.inGroup;
        truth[Sum] += member.sum;
        truth[Average] = truth[Sum] / truth[Count];
    }
};

struct Score {
    int trials = 0;
    std::array<int, 3> shown{};
    std::array<int, 3> held{};

    void judge(const Table& table, SampleDesign design, const std::vector<DrawnUnit>& units)
    {
        for (const Statistic statistic : {Count, Sum, Average}) {
            design.average = statistic == Average;
            const auto estimate = must(estimateGroups(design, [&](const auto& use) {
                for (DrawnUnit unit : units) {
                    unit.sum = statistic == Count ? unit.count : unit.sum;
                    use(unit);
                }
                return Status::OK();
            }))[0];
            if (!estimate || !estimate->margin)
                continue;
            ++shown[statistic];
            held[statistic] +=
                std::abs(estimate->value - table.truth[statistic]) <= *estimate->margin;
        }
    }

    /// `expected` has a letter for each statistic: S for mostly shown, N for hardly ever.
    void verify(const QString& expected) const
    {
        for (const Statistic statistic : {Count, Sum, Average}) {
            const double share = 100.0 * shown[statistic] / trials;
            const double coverage = 100.0 * held[statistic] / std::max(shown[statistic], 1);
            qInfo("%s: shown %.1f%%, coverage %.1f%%",
                  std::array{"count", "sum", "average"}[statistic], share, coverage);
            if (expected[statistic] == 'N')
                QVERIFY(share < 1);
            else
                QVERIFY(share > 50 && coverage >= 93 && coverage <= 97);
        }
    }
};

constexpr int buckets = 8;

/// Keys have 1 to 9 rows, whose values share the key's own level. A hot or NULL key is in bucket 0.
Table tableOfKeys(Dice& dice, int keys, int values)
{
    Table table;
    for (int key = 0; key < (keys == Handful ? 100 : 4800); ++key) {
        const int size = 1 + dice.below(9);
        const int inGroup = dice.below(3) == 0 ? 0 : 1 + dice.below(size);
        table.add({size, inGroup, inGroup * dice.value(values),
                   keys == Consecutive ? key % buckets : dice.below(buckets)});
    }
    if (keys == HotKey || keys == NullKeys) {
        const int size = keys == HotKey ? 1500 : 250;
        table.add({size, size, size * 2000.0, 0});
    }
    return table;
}

void sampleBucket(Score& score, const Table& table, int bucket, int64_t nullKeyRows)
{
    KeyEvidence evidence{buckets, {}, std::vector<int64_t>(buckets), nullKeyRows};
    std::vector<DrawnUnit> units;
    for (const Member& key : table.members) {
        evidence.rowsPerBucket[key.place] += key.size;
        if (key.place != bucket)
            continue;
        addPowers(evidence.sizes, key.size);
        if (key.inGroup > 0)
            units.push_back({0, 0, 1.0 * key.size, 1.0 * key.inGroup, key.sum});
    }
    ++score.trials;
    if (doubtAboutKeys(evidence).empty())
        score.judge(table, {.strata = {{table.rows, evidence.sizes}}}, units);
}

/// Strata differ in size, and in their values.
Table tableOfRows(Dice& dice, const std::vector<int>& strata, int values)
{
    Table table;
    for (int stratum = 0; stratum < std::ssize(strata); ++stratum) {
        for (int row = 0; row < strata[stratum]; ++row) {
            const int inGroup = dice.below(5) < 3 ? 1 : 0;
            table.add({1, inGroup, inGroup * dice.value(values) * (stratum + 1), stratum});
        }
    }
    return table;
}

void sampleRows(Score& score, Table& table, const std::vector<int>& strata, int wanted, Dice& dice)
{
    SampleDesign design;
    std::vector<DrawnUnit> units;
    Member* first = table.members.data();
    for (const int rows : strata) {
        design.strata.push_back({1.0 * rows});
        design.strata.back().sizes.fill(wanted);
        for (int taken = 0; taken < wanted; ++taken) {
            std::swap(first[taken], first[taken + dice.below(rows - taken)]);
            if (first[taken].inGroup > 0)
                units.push_back({0, first[taken].place, 1, 1, first[taken].sum});
        }
        first += rows;
    }
    ++score.trials;
    score.judge(table, design, units);
}

} // namespace

/// Over regenerated tables, how often the 95% interval holds the true count, sum and average.
class CoverageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void ofBucketSamples_data()
    {
        QTest::addColumn<int>("keys");
        QTest::addColumn<int>("values");
        QTest::addColumn<QString>("expected");
        QTest::newRow("hashed keys") << +Hashed << +Even << "SSS";
        QTest::newRow("consecutive keys") << +Consecutive << +Even << "SSS";
        QTest::newRow("wild values") << +Hashed << +Wild << "SNN";
        QTest::newRow("hot key") << +HotKey << +Even << "NNN";
        QTest::newRow("NULL keys") << +NullKeys << +Even << "NNN";
        QTest::newRow("a handful of keys") << +Handful << +Even << "NNN";
    }

    void ofBucketSamples()
    {
        QFETCH(const int, keys);
        QFETCH(const int, values);
        QFETCH(const QString, expected);
        Dice dice(keys * 10 + values);
        Score score;
        for (int round = 0; round < (expected.contains('S') ? 200 : 25); ++round) {
            const Table table = tableOfKeys(dice, keys, values);
            for (int bucket = 0; bucket < buckets; ++bucket)
                sampleBucket(score, table, bucket,
                             keys == NullKeys ? table.members.back().size : 0);
        }
        score.verify(expected);
    }

    void ofRandomSamples_data()
    {
        QTest::addColumn<int>("draw");
        QTest::addColumn<int>("values");
        QTest::addColumn<int>("size");
        QTest::addColumn<QString>("expected");
        QTest::newRow("exactly n") << +Exact << +Even << 100 << "SSS";
        QTest::newRow("percent") << +Bernoulli << +Even << 200 << "SSS";
        QTest::newRow("half the table") << +Half << +Even << 200 << "SSS";
        QTest::newRow("stratified") << +Stratified << +Even << 100 << "SSS";
        QTest::newRow("skewed values") << +Exact << +Skewed << 600 << "SSS";
        QTest::newRow("long tail") << +Exact << +LongTailed << 1500 << "SSS";
        QTest::newRow("wild values") << +Exact << +Wild << 400 << "SNN";
        QTest::newRow("a handful of rows") << +Exact << +Even << 20 << "NNN";
    }

    void ofRandomSamples()
    {
        QFETCH(const int, draw);
        QFETCH(const int, values);
        QFETCH(const int, size);
        QFETCH(const QString, expected);
        const std::vector<int> strata = draw == Stratified
                                            ? std::vector{12'000, 3000, 150}
                                            : std::vector{draw == Half ? 400 : 20'000};
        Dice dice(draw * 10 + values);
        Score score;
        for (int round = 0; round < 20; ++round) {
            Table table = tableOfRows(dice, strata, values);
            for (int trial = 0; trial < 80; ++trial) {
                // Given its size, a percent sample is an exact one of that size.
                const double wobble = draw == Bernoulli ? dice.normal() * std::sqrt(size) : 0;
                sampleRows(score, table, strata, size + std::lround(wobble), dice);
            }
        }
        score.verify(expected);
    }

    void knowsStudentsTable()
    {
        for (const auto& [degrees, quantile] : {std::pair(7, 2.365), std::pair(10, 2.228),
                                                std::pair(30, 2.042), std::pair(1000, 1.962)})
            QVERIFY(std::abs(studentQuantile(degrees) - quantile) < 0.001);
    }
};

REGISTER_TEST(CoverageTest);
#include "CoverageTest.moc"

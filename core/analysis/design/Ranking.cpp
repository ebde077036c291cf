#include "core/analysis/design/Ranking.h"

#include "core/analysis/Distribution.h"
#include "core/analysis/SkewThreshold.h"
#include "core/base/Text.h"

#include <algorithm>
#include <cmath>

namespace bucketscope {
namespace {

bool isAmong(const KeyFacts& key, const std::vector<std::string>& names)
{
    return std::ranges::all_of(key.columns, [&](const Column& column) {
        return std::ranges::count(names, column.name) > 0;
    });
}

/// To two digits, which is all that an estimate can promise.
int64_t roughly(int64_t count)
{
    int64_t unit = 1;
    while (count / unit >= 100)
        unit *= 10;
    return (count + unit / 2) / unit * unit;
}

/// Penalties are in doublings of the skew, so a half weighs as much as 1.4 times the skew.
class Judge {
public:
    Judge(const KeyFacts& key, const Needs& needs) : m_key(key), m_needs(needs) {}

    KeyCandidate judge()
    {
        chooseCount();
        weighEvenness();
        weighValues();
        weighUse();
        m_reasons.push_back(fmt::format("Files average {}.",
                                        formatBytes(m_needs.bytesPerPartition / m_result.buckets)));
        m_result.key = columnNames(m_key.columns);
        m_result.distinct = m_key.distinct;
        m_result.nulls = m_key.nulls;
        m_result.reason = joined(m_reasons, " ");
        return m_result;
    }

private:
    void note(double penalty, std::string reason)
    {
        m_result.penalty += penalty;
        m_reasons.push_back(std::move(reason));
    }

    /// A power of two joins with more tables, so another count must be clearly more even.
    void chooseCount()
    {
        for (const int count : m_needs.counts) {
            std::vector<int64_t> rows = m_key.tally.rowsPerBucket(count);
            if (m_result.buckets == 0 || skewOf(rows) * 1.25 < m_result.skew) {
                m_result.buckets = count;
                m_result.skew = skewOf(rows);
                m_result.rowsPerBucket = std::move(rows);
            }
        }
    }

    void weighEvenness()
    {
        note(std::log2(m_result.skew),
             fmt::format("{}: the largest bucket holds {} the even share.",
                         m_result.skew < skewThreshold ? "Even" : "Uneven",
                         formatSkew(m_result.skew)));
        if (hasHotValue(m_key, m_result.buckets)) {
            note(0,
                 fmt::format(
                     "The value {} alone is about {:.1f}% of the rows, so no count fixes this key; "
                     "add a second column.",
                     m_key.commonest, 100 * m_key.commonestShare));
        } else if (const int usual = m_needs.counts[0]; m_result.buckets != usual) {
            note(0.05, fmt::format("{} would give {} with these values.", counted(usual, "bucket"),
                                   formatSkew(skewOf(m_key.tally.rowsPerBucket(usual)))));
        }
    }

    void weighValues()
    {
        constexpr double enoughPerFile = 20;
        const double perFile =
            std::max(1.0, static_cast<double>(m_key.distinct) / m_needs.partitions) /
            m_result.buckets;
        const std::string values = "About " + counted(roughly(m_key.distinct), "distinct value");
        // Between two keys that are as even, the one with more values stays so as the table grows.
        m_result.penalty -= 0.005 * std::log2(m_key.distinct + 1.0);
        if (m_key.columns.size() > 1)
            note(0.3, "A filter or join must name every column of this key to gain from it.");
        else if (perFile < enoughPerFile && m_key.distinct * 2 < m_key.rows)
            note(0.1 * std::log2(enoughPerFile / perFile), values + ": few for so many files.");
        else
            note(0, values + ".");
        if (m_key.nulls > 0) {
            note(2.0 * m_key.nulls / m_key.rows,
                 fmt::format("{} of the rows are NULL, and share one bucket.",
                             formatShare(m_key.nulls, m_key.rows)));
        }
        if (std::ranges::any_of(columnTypes(m_key.columns), &Type::isFloating))
            note(1, "Equal floating-point values can hash apart, which rules out a bucket join.");
    }

    void weighUse()
    {
        // Use makes up for a little skew, and never for a hot value.
        const double bonus = hasHotValue(m_key, m_result.buckets) ? 0 : -0.7;
        if (isAmong(m_key, m_needs.request.joinColumns))
            note(bonus - 0.1, "Your joins on it can go bucket by bucket.");
        if (isAmong(m_key, m_needs.request.filterColumns))
            note(bonus, fmt::format("Your filters for one value read 1 bucket of {}.",
                                    formatCount(m_result.buckets)));
    }

    const KeyFacts& m_key;
    const Needs& m_needs;
    KeyCandidate m_result;
    std::vector<std::string> m_reasons;
};

} // namespace

bool hasHotValue(const KeyFacts& key, int buckets)
{
    // Its bucket gets an even share of the other rows too.
    const double expected = key.floorAt(buckets) + 1 - key.commonestShare;
    const bool standsOut = key.commonestShare * key.distinct > 2 || key.distinct < buckets;
    return expected >= skewThreshold && standsOut && key.commonestShare * key.rows > 1.5 &&
           skewOf(key.tally.rowsPerBucket(buckets)) >= skewThreshold;
}

KeyCandidate judgeKey(const KeyFacts& key, const Needs& needs)
{
    return Judge(key, needs).judge();
}

} // namespace bucketscope

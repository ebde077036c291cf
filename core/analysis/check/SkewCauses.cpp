#include "core/analysis/SkewThreshold.h"
#include "core/analysis/check/Diagnosis.h"
#include "core/base/Text.h"

#include <algorithm>
#include <cmath>

namespace bucketscope {
namespace {

using Kind = Finding::Kind;
using Severity = Finding::Severity;

class SkewJudge {
public:
    explicit SkewJudge(const TableCheck& check)
        : m_census(check.census), m_shares(check.table), m_buckets(std::ssize(m_census.buckets)),
          m_even(static_cast<double>(m_census.rows) / static_cast<double>(m_buckets)),
          m_key(joined(check.table->definition->bucketColumns, ", ")),
          m_largest(std::ranges::max_element(m_census.buckets, {}, &KeyCensus::Bucket::rows) -
                    m_census.buckets.begin()),
          m_emptyBuckets(std::ranges::count(m_census.buckets, 0, &KeyCensus::Bucket::keys))
    {
    }

    std::vector<Finding> judge() const
    {
        std::vector<Finding> findings;
        // With files left out their buckets look empty, so only a key that stands out is judged.
        const bool isWhole = m_shares.table().damagedFiles() == 0;
        const auto pattern = isWhole ? patternedKeys() : std::nullopt;
        for (auto& finding : {hotKey(), nullKeys(), pattern || !isWhole ? pattern : fewKeys()}) {
            if (finding)
                findings.push_back(*finding);
        }
        if (findings.empty())
            return isWhole ? std::vector{even()} : findings;
        findings.front().remedy += " " + whetherItMatters();
        return findings;
    }

private:
    double skewOf(int64_t bucket) const
    {
        return static_cast<double>(m_census.buckets[bucket].rows) / m_even;
    }

    /// A key that lifts its bucket well above the even share, and is far commoner than the others.
    bool dominates(int64_t rows, int64_t bucket, int64_t otherRows, int64_t otherKeys) const
    {
        constexpr double standsOut = 3;
        const double usual =
            otherKeys > 0 ? static_cast<double>(otherRows) / static_cast<double>(otherKeys) : 0;
        return skewOf(bucket) >= skewThreshold && rows >= (skewThreshold - 1) * m_even &&
               rows >= standsOut * usual &&
               isBeyondChance(rows, std::max(usual, 1.0), m_census.keys);
    }

    std::optional<Finding> hotKey() const
    {
        struct Hot {
            KeyCensus::TopKey key;
            int64_t bucket;
        };
        std::vector<Hot> commonest;
        for (int64_t bucket = 0; bucket < m_buckets; ++bucket) {
            for (const KeyCensus::TopKey& key : m_census.buckets[bucket].top) {
                if (!key.isNull && key.rows >= (skewThreshold - 1) * m_even)
                    commonest.push_back({key, bucket});
            }
        }
        std::ranges::stable_sort(commonest, std::greater(),
                                 [](const Hot& hot) { return hot.key.rows; });
        const int64_t namedKeys = m_census.keys - (m_census.nullRows > 0 ? 1 : 0);
        std::erase_if(commonest, [&](const Hot& hot) {
            return namedKeys < 2 ||
                   !dominates(hot.key.rows, hot.bucket,
                              m_census.rows - m_census.nullRows - hot.key.rows, namedKeys - 1);
        });
        if (commonest.empty())
            return std::nullopt;
        const auto& [key, bucket] = commonest.front();
        Finding finding{
            Kind::HotKey, Severity::Warning, fmt::format("One key fills bucket {}", bucket + 1),
            fmt::format(
                "{} {} holds {} of all rows, so a join waits for a bucket {} the even share.",
                m_key, key.text, formatShare(key.rows, m_census.rows), formatSkew(skewOf(bucket))),
            "More buckets will not split a key. Add a second column to the bucket key, or pick "
            "another. If joins need this key, join that value's rows apart from the rest."};
        for (const auto& [other, itsBucket] : commonest)
            finding.details.push_back(fmt::format("{} in bucket {}: {}", other.text, itsBucket + 1,
                                                  counted(other.rows, "row")));
        return finding;
    }

    std::optional<Finding> nullKeys() const
    {
        const int64_t rows = m_census.nullRows;
        const int bucket = m_census.nullBucket;
        // However common the other keys are, this many NULLs are worth knowing of.
        if (rows == 0 || !dominates(rows, bucket, 0, 0))
            return std::nullopt;
        return Finding{
            Kind::NullKeys, Severity::Warning, fmt::format("NULL keys fill bucket {}", bucket + 1),
            fmt::format("{} is NULL in {} of all rows, which makes their bucket {} the even share.",
                        m_key, formatShare(rows, m_census.rows), formatSkew(skewOf(bucket))),
            "Every NULL goes to the same bucket. Fill in the missing keys, keep those rows apart, "
            "or add a second column to the bucket key."};
    }

    /// The distinct keys themselves, whatever their rows, favour some buckets.
    std::optional<Finding> patternedKeys() const
    {
        const double expected = static_cast<double>(m_census.keys) / static_cast<double>(m_buckets);
        const int64_t most = std::ranges::max(m_census.buckets, {}, &KeyCensus::Bucket::keys).keys;
        const double expectedEmpty = m_buckets * std::pow(1 - 1.0 / m_buckets, m_census.keys);
        if (!isOverfull(most, expected, m_buckets) &&
            !isBeyondChance(m_emptyBuckets, expectedEmpty, 1))
            return std::nullopt;
        return Finding{
            Kind::PatternedKeys, Severity::Warning, "The keys follow a pattern",
            fmt::format("The {} of {} reach {} of {}, and one gets {} where {} are expected.",
                        counted(m_census.keys, "value"), m_key,
                        formatCount(m_buckets - m_emptyBuckets), counted(m_buckets, "bucket"),
                        formatCount(most), formatCount(std::lround(expected))),
            "The values share a step with the bucket count, as multiples of 8 do in 8 buckets. "
            "Use a prime number of buckets other than 31, or the hive2 or spark hash, which "
            "scramble the keys."};
    }

    std::optional<Finding> fewKeys() const
    {
        constexpr int64_t enoughPerBucket = 4;
        constexpr int64_t repeats = 5;
        if (m_census.keys >= enoughPerBucket * m_buckets ||
            m_census.rows < repeats * m_census.keys ||
            (skewOf(m_largest) < skewThreshold && m_emptyBuckets == 0))
            return std::nullopt;
        return Finding{
            Kind::FewKeys, Severity::Warning, "Too few distinct keys",
            fmt::format("{} has only {} for {}, so {}.", m_key,
                        counted(m_census.keys, "distinct value"), counted(m_buckets, "bucket"),
                        m_emptyBuckets > 0 ? fmt::format("{} {} empty", formatCount(m_emptyBuckets),
                                                         m_emptyBuckets == 1 ? "is" : "are")
                                           : fmt::format("the largest holds {} the even share",
                                                         formatSkew(skewOf(m_largest)))),
            "A value never splits. Bucket by a column with many more values than "
            "buckets; one with so few suits partitioning."};
    }

    Finding even() const
    {
        // Keys of unequal weight vary as this many equal ones would.
        const double keys = static_cast<double>(m_census.rows) *
                            static_cast<double>(m_census.rows) / m_census.squares;
        const bool isEven = skewOf(m_largest) < skewThreshold;
        return {Kind::Even, isEven ? Severity::Fine : Severity::Note,
                isEven ? "No bucket is overfull" : "Uneven only by chance",
                fmt::format("The largest holds {} the even share. With {}, chance alone makes "
                            "buckets vary by about {:.1f}%.",
                            formatSkew(skewOf(m_largest)), counted(m_census.keys, "distinct key"),
                            100 * std::sqrt(static_cast<double>(m_buckets - 1) / keys))};
    }

    /// By the test with which Spark splits a skewed part of a join.
    std::string whetherItMatters() const
    {
        constexpr int64_t largeBytes = 256 << 20;
        constexpr int64_t timesTheMedian = 5;
        std::vector<int64_t> sizes;
        for (const Amount& share : m_shares.shares())
            sizes.push_back(share.bytes);
        std::ranges::sort(sizes);
        if (sizes.back() > largeBytes &&
            sizes.back() > timesTheMedian * sizes[(sizes.size() - 1) / 2])
            return fmt::format(
                "At this size the skew matters: the largest bucket is {}, and jobs wait for it.",
                formatBytes(sizes.back()));
        return fmt::format(
            "At this size the skew costs little: the largest bucket is {}, and Spark "
            "sees skew from 256 MB and 5× the median.",
            formatBytes(sizes.back()));
    }

    const KeyCensus& m_census;
    Distribution m_shares;
    int64_t m_buckets;
    double m_even;
    std::string m_key;
    int64_t m_largest;
    int64_t m_emptyBuckets;
};

} // namespace

std::vector<Finding> findSkewCauses(const TableCheck& check)
{
    const TableSnapshot& table = *check.table;
    const bool isOneFile = table.files.size() == 1 && table.part == table.files[0].path;
    if (isOneFile || check.census.rows == 0 || check.census.buckets.size() == 1)
        return {};
    return SkewJudge(check).judge();
}

} // namespace bucketscope

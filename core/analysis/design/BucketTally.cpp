#include "core/analysis/design/BucketTally.h"

#include "core/hash/BucketHash.h"

#include <algorithm>
#include <numeric>

namespace bucketscope {

BucketTally::BucketTally(HashScheme scheme, std::vector<int> counts) : m_scheme(scheme)
{
    // The counters of one multiple stay in the CPU's cache.
    constexpr int64_t largestMultiple = 1 << 16;
    std::ranges::sort(counts, std::greater());
    std::vector<int64_t> multiples;
    for (const int count : counts) {
        const auto growth = [count](int64_t multiple) {
            const int64_t common = std::lcm(multiple, count);
            return common == multiple || common <= largestMultiple ? common / multiple : INT64_MAX;
        };
        const auto best = std::ranges::min_element(multiples, {}, growth);
        if (best == multiples.end() || growth(*best) == INT64_MAX)
            multiples.push_back(count);
        else
            *best *= growth(*best);
    }
    for (const int64_t multiple : multiples)
        m_rows.emplace_back(multiple);
}

void BucketTally::add(std::span<const int32_t> hashes)
{
    std::vector<int32_t> remainders;
    for (std::vector<int64_t>& rows : m_rows) {
        remainders.assign(hashes.begin(), hashes.end());
        toBuckets(m_scheme, std::ssize(rows), remainders);
        for (const int32_t remainder : remainders)
            ++rows[remainder];
    }
}

void BucketTally::merge(const BucketTally& other)
{
    for (size_t i = 0; i < m_rows.size(); ++i)
        std::ranges::transform(m_rows[i], other.m_rows[i], m_rows[i].begin(), std::plus());
}

std::vector<int64_t> BucketTally::rowsPerBucket(int count) const
{
    const std::vector<int64_t>& fine = *std::ranges::find_if(
        m_rows, [count](const auto& rows) { return rows.size() % count == 0; });
    std::vector<int64_t> rows(count);
    for (auto run = fine.begin(); run != fine.end(); run += count)
        std::transform(run, run + count, rows.begin(), rows.begin(), std::plus());
    return rows;
}

double skewOf(std::span<const int64_t> rowsPerBucket)
{
    const double total = std::reduce(rowsPerBucket.begin(), rowsPerBucket.end());
    return total > 0 ? std::ranges::max(rowsPerBucket) / total * rowsPerBucket.size() : 1;
}

} // namespace bucketscope

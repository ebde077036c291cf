#include "core/analysis/check/CountFit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

namespace bucketscope {
namespace {

/// The number whose remainder is the bucket.
int64_t dividend(int32_t hash, HashScheme scheme)
{
    return scheme == HashScheme::Spark ? hash : hash & INT32_MAX;
}

/// The bits of evidence in each trial, when a share succeeds of which chance explains `expected`.
double surprise(double share, double expected)
{
    if (share <= expected)
        return 0;
    const double misses = share < 1 ? (1 - share) * std::log2((1 - share) / (1 - expected)) : 0;
    return share * std::log2(share / expected) + misses;
}

/// The count divides hash - claim for every row that is in its place, so it divides their greatest
/// common divisor. That is taken over short runs, of which a few misplaced rows spoil only some.
std::set<int> candidateCounts(std::span<const Placement> placements, HashScheme scheme,
                              CountHint hint)
{
    constexpr size_t runLength = 6;
    constexpr size_t mostCandidates = 4;
    std::set<int> counts = {hint.highestClaim + 1};
    std::map<int64_t, int> votes;
    for (size_t first = 0; first < placements.size(); first += runLength) {
        int64_t divisor = 0;
        for (const Placement& at :
             placements.subspan(first, std::min(runLength, placements.size() - first)))
            divisor = std::gcd(divisor, dividend(at.hash, scheme) - at.claimed);
        // By chance it is sometimes a small multiple of the count.
        for (int64_t factor = 1; factor <= 3 && divisor > 1; ++factor) {
            if (divisor % factor == 0 && divisor / factor > 1 &&
                divisor / factor <= TableDefinition::maxBuckets)
                votes[divisor / factor] += factor == 1 ? 3 : 1;
        }
    }
    while (!votes.empty() && counts.size() <= mostCandidates) {
        const auto best = std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second);
        counts.insert(static_cast<int>(best->first));
        votes.erase(best);
    }
    return counts;
}

CountFit judge(std::span<const Placement> placements, HashScheme scheme, int count, CountHint hint)
{
    const auto bucketOf = [&](const Placement& at) {
        return (dividend(at.hash, scheme) % count + count) % count;
    };
    const auto trials = static_cast<double>(placements.size());
    const auto hits = std::ranges::count_if(
        placements, [&](const Placement& at) { return bucketOf(at) == at.claimed; });
    CountFit fit{count, static_cast<double>(hits) / trials};
    // A count that was picked to fit the data has used up some of what the data says.
    const double cost = count == hint.highestClaim + 1 ? 0 : 2 * std::log2(count);
    fit.score = trials * surprise(fit.share, 1.0 / count) - cost;
    if (fit.score <= 0)
        return fit;

    // Round numbers all hash to bucket 0, and so "explain" every row of the first file of any
    // table.
    double chance = 0;
    std::unordered_map<int64_t, double> claims;
    for (const Placement& at : placements)
        claims[at.claimed] += 1 / trials;
    for (const Placement& at : placements)
        chance += claims[bucketOf(at)] / trials;
    chance = hint.isComplete && cost == 0 && fit.share == 1 ? 1.0 / count
                                                            : std::max(chance, 1.0 / count);
    constexpr double leastShare = 0.45;
    constexpr double leastLead = 0.25;
    if (fit.share >= leastShare && (fit.share == 1 || fit.share >= chance + leastLead))
        fit.evidence = trials * surprise(fit.share, chance) - cost / 2;
    return fit;
}

} // namespace

CountFit fitCount(std::span<const Placement> placements, HashScheme scheme, CountHint hint)
{
    const auto merit = [&](const CountFit& fit) {
        const bool namesShowIt = hint.isComplete && fit.count == hint.highestClaim + 1;
        return std::tuple(fit.evidence > 0, fit.share, namesShowIt, fit.score);
    };
    CountFit best;
    for (const int count :
         placements.empty() ? std::set<int>() : candidateCounts(placements, scheme, hint)) {
        const CountFit fit = judge(placements, scheme, count, hint);
        if (count > 1 && (best.count == 0 || merit(fit) > merit(best)))
            best = fit;
    }
    return best;
}

} // namespace bucketscope

#include "core/analysis/sample/HotKeys.h"

#include "core/base/Text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bucketscope {
namespace {

/// Whether the fullest bucket stands out by more than keys like the sampled ones can explain.
bool standsOut(const KeyEvidence& evidence, double fullest, double total)
{
    const double others = evidence.rowsPerBucket.size() - 1.0;
    const double mean = (total - fullest) / others;
    const double excess = fullest - mean;
    // The largest of n normal values lies about sqrt(2 ln n) deviations up.
    const double allowed = std::sqrt(2 * std::log(others + 1)) + 1;
    if (excess > allowed * std::sqrt(evidence.sizes[2] * evidence.outOf / others))
        return true;

    // Consecutive ids under hive1 fill buckets more evenly than chance does, so less stands out.
    double squares = -excess * excess;
    for (const int64_t rows : evidence.rowsPerBucket)
        squares += std::pow(rows - mean, 2);
    const bool matters = excess > std::sqrt(total);
    return others >= 7 && matters &&
           excess > (allowed + 1) * std::sqrt(std::max(0.0, squares) / (others - 1));
}

} // namespace

std::string doubtAboutKeys(const KeyEvidence& evidence)
{
    const PowerSums& sizes = evidence.sizes;
    const std::vector<int64_t>& buckets = evidence.rowsPerBucket;
    if (sizes[0] < fewestUnits) {
        return fmt::format("the sample holds only {}, and it takes {}",
                           counted(std::llround(sizes[0]), "key"), fewestUnits);
    }
    if (sizes[4] * 8 > sizes[2] * sizes[2])
        return "one key, or a few, dominate the sample";
    if (buckets.size() < 2) {
        return "a hot key could lie outside the sample, and only a table that Bucketscope "
               "bucketed on this key shows whether one does";
    }
    const double total = std::accumulate(buckets.begin(), buckets.end(), 0.0);
    // Enough to move a total by a quarter of its error, were their values one deviation off.
    if (evidence.nullKeyRows > std::sqrt(total * (evidence.outOf - 1.0)) / 4) {
        return fmt::format("{} have a NULL key, and a sample takes all of them or none",
                           counted(evidence.nullKeyRows, "row"));
    }
    const auto fullest = std::ranges::max_element(buckets);
    if (!standsOut(evidence, *fullest, total))
        return {};
    return fmt::format("bucket {} holds {:.2f} times its share of rows, a sign of a hot key",
                       fullest - buckets.begin() + 1, *fullest / total * buckets.size());
}

} // namespace bucketscope

#include "core/analysis/check/Detection.h"

#include "core/analysis/check/CountFit.h"
#include "core/analysis/check/KeyCandidates.h"
#include "core/base/Columns.h"
#include "core/base/KeyTable.h"
#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/hash/BucketHash.h"
#include "core/table/FileName.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace bucketscope {
namespace {

using Confidence = Detection::Confidence;
using Key = std::vector<const RowSample::Candidate*>;

struct Trial {
    BucketLayout layout;
    CountFit fit;
    int64_t keys = 0;
    /// Its values repeat, and each stays in one bucket. Few columns that are not the key do that.
    bool staysTogether = false;
};

/// The first row of each distinct combination of values.
std::vector<int32_t> distinctRows(std::vector<ArrayPtr> columns)
{
    const int64_t rows = columns.front()->length();
    std::vector<int32_t> firsts;
    KeyTable().insert(makeBatch(std::move(columns), rows), firsts);
    return firsts;
}

/// One trial for each hash that takes the key.
Result<std::vector<Trial>> tryKey(const Key& key, const ArrayPtr& claims,
                                  const std::vector<HashScheme>& schemes, CountHint hint)
{
    constexpr size_t mostKeys = 360;
    Schema columns;
    std::vector<ArrayPtr> arrays;
    for (const RowSample::Candidate* candidate : key) {
        columns.push_back(candidate->column);
        arrays.push_back(candidate->values);
    }
    const Batch values = makeBatch(arrays, claims->length());
    const Batch claimed = sideBySide(values, makeBatch({claims}, claims->length()));
    const std::vector<int32_t> firstOfValue = distinctRows(arrays);
    const std::vector<int32_t> firstOfPlacement = distinctRows(claimed->columns());
    const bool staysTogether = firstOfValue.size() == firstOfPlacement.size() &&
                               3 * std::ssize(firstOfValue) <= claims->length();
    std::vector<int32_t> rows = rowNumbers(std::min(mostKeys, firstOfPlacement.size()));
    for (int32_t& row : rows)
        row = firstOfPlacement[row * firstOfPlacement.size() / rows.size()];
    ARROW_ASSIGN_OR_RAISE(const Batch distinct, takeRows(claimed, toArray(std::move(rows))));
    const int32_t* claimOf = distinct->column_data().back()->GetValues<int32_t>(1);

    std::vector<Trial> trials;
    for (const HashScheme scheme : schemes) {
        const auto hashes = hashKeys(scheme, columnsOf(distinct, 0, std::ssize(key))->columns(),
                                     columnTypes(columns));
        if (!hashes.ok())
            continue;
        std::vector<Placement> placements;
        for (const int32_t hash : *hashes)
            placements.push_back({hash, claimOf[placements.size()]});
        const CountFit fit = fitCount(placements, scheme, hint);
        trials.push_back(
            {{columns, fit.count, scheme}, fit, std::ssize(placements), staysTogether});
    }
    return trials;
}

/// A column with one value in each bucket is left out. Beside round numbers, which add nothing to
/// the remainder, its few values would pass for hundreds of keys.
std::vector<Key> pairsOf(const RowSample& sample)
{
    constexpr size_t mostCandidates = 64;
    const size_t buckets = distinctRows({sample.claims}).size();
    Key usual;
    for (int rank = 0; rank < 3; ++rank) {
        for (const RowSample::Candidate& candidate : sample.candidates) {
            if (candidate.rank == rank && usual.size() < mostCandidates &&
                distinctRows({candidate.values, sample.claims}).size() > buckets)
                usual.push_back(&candidate);
        }
    }
    std::vector<Key> pairs;
    for (const auto* first : usual) {
        for (const auto* second : usual) {
            if (first->column.name != second->column.name)
                pairs.push_back({first, second});
        }
    }
    return pairs;
}

Status tryAll(const std::vector<Key>& keys, const RowSample& sample,
              const std::vector<HashScheme>& schemes, CountHint hint, std::vector<Trial>& trials,
              const Job& job)
{
    std::vector<std::vector<Trial>> found(keys.size());
    ARROW_RETURN_NOT_OK(parallelFor(keys.size(), job, [&](size_t i) {
        return tryKey(keys[i], sample.claims, schemes, hint).Value(&found[i]);
    }));
    for (const auto& some : found)
        trials.insert(trials.end(), some.begin(), some.end());
    // Among equals the first stays first: one column before two, and the likelier type and hash.
    std::ranges::stable_sort(trials, std::greater(), [](const Trial& trial) {
        return std::pair(trial.fit.evidence > 0 ? trial.fit.share : 0, trial.fit.evidence);
    });
    return Status::OK();
}

/// The more layouts are tried, the likelier it is that one fits by chance.
double evidenceOf(const Trial& trial, const std::vector<Trial>& all)
{
    const auto rivals = std::ranges::count_if(all, [&](const Trial& other) {
        return other.layout.key.size() <= trial.layout.key.size() &&
               (other.staysTogether || !trial.staysTogether);
    });
    return trial.fit.evidence - std::log2(static_cast<double>(rivals));
}

Detection conclude(std::vector<Trial> trials, const RowSample& sample, int highestClaim)
{
    constexpr double likelyBits = 3;
    constexpr double certainBits = 16;
    const auto isConvincing = [&](const Trial& trial) {
        return trial.fit.evidence > 0 &&
               evidenceOf(trial, trials) >= (trial.fit.share < 1 ? certainBits : likelyBits);
    };
    auto best = std::ranges::find_if(trials, isConvincing);
    if (best == trials.end()) {
        const bool anyFits =
            std::ranges::any_of(trials, [](const Trial& trial) { return trial.fit.share == 1; });
        if (anyFits || sample.claims->length() < 4 * (highestClaim + 1)) {
            return {Confidence::CannotTell,
                    {},
                    "Cannot tell whether it is bucketed: there are too few rows or distinct values "
                    "to rule out chance."};
        }
        return {Confidence::NotBucketed,
                {},
                "Not bucketed: the files have the names of buckets, as those of any Hive job do, "
                "but no "
                "one or two columns hash to them."};
    }
    // A handful of keys that fit by luck must not outrank hundreds that nearly all fit.
    const auto strongest =
        std::ranges::max_element(trials, {}, [](const Trial& trial) { return trial.fit.evidence; });
    if (evidenceOf(*best, trials) < certainBits && isConvincing(*strongest))
        best = strongest;

    const bool isCertain = evidenceOf(*best, trials) >= certainBits;
    Detection detection{isCertain ? Confidence::Certain : Confidence::Likely, {best->layout}};
    detection.explanation = fmt::format(
        "{} by {}: {} of {} sampled keys hash to their file's bucket{}.",
        isCertain ? "Bucketed" : "Probably bucketed", best->layout.text(),
        formatCount(std::lround(best->fit.share * static_cast<double>(best->keys))),
        formatCount(best->keys),
        isCertain ? ", which chance cannot explain" : ", which is too few to be certain");
    for (const Trial& other : trials) {
        if (&other == &*best || other.fit.share != best->fit.share || other.keys != best->keys ||
            other.layout.count != best->layout.count ||
            other.layout.key.size() != best->layout.key.size())
            continue;
        if (detection.layouts.size() == 1 && other.layout.text() != best->layout.text())
            detection.explanation += fmt::format(" It also fits {}.", other.layout.text());
        detection.layouts.push_back(other.layout);
    }
    return detection;
}

} // namespace

std::string_view confidenceName(Confidence confidence)
{
    constexpr std::array names = {"not-bucketed", "cannot-tell", "likely", "certain"};
    return names[static_cast<size_t>(confidence)];
}

Result<Detection> detectLayout(const StoragePtr& storage, const TableSnapshot& table,
                               const Job& job)
{
    CountHint hint{-1};
    bool hasSparkNames = false;
    for (const DataFile& file : table.files) {
        const std::string name = baseName(file.path);
        const auto claimed = claimedBucket(name);
        if (!claimed || *claimed >= TableDefinition::maxBuckets)
            continue;
        hint.highestClaim = std::max(hint.highestClaim, *claimed);
        const bool isSparks = namedBy(name) == NamedBy::Spark;
        hasSparkNames = hasSparkNames || isSparks;
        // Spark, and Hive in an ACID table, leave out empty buckets.
        hint.isComplete = hint.isComplete || (!isSparks && !table.acid && file.rows == 0);
    }
    if (hint.highestClaim < 0)
        return Detection{
            Confidence::NotBucketed, {}, "Not bucketed: no file has the name of a bucket."};
    if (hint.highestClaim == 0 && !hasSparkNames) {
        return Detection{Confidence::NotBucketed,
                         {},
                         "Not bucketed: every file has the number 0, which is how Hive names the "
                         "output of any small job."};
    }
    ARROW_ASSIGN_OR_RAISE(const RowSample sample, sampleRows(storage, table, job));
    if (!sample.claims)
        return Detection{
            Confidence::CannotTell, {}, "Cannot tell whether it is bucketed: there is no data."};

    std::vector schemes = {HashScheme::Hive1, HashScheme::Hive2, HashScheme::Spark};
    if (hasSparkNames)
        std::ranges::rotate(schemes, schemes.end() - 1);
    std::vector<Key> singles;
    singles.reserve(sample.candidates.size());
    for (const RowSample::Candidate& candidate : sample.candidates)
        singles.push_back({&candidate});
    std::vector<Trial> trials;
    ARROW_RETURN_NOT_OK(tryAll(singles, sample, schemes, hint, trials, job));
    Detection single = conclude(trials, sample, hint.highestClaim);
    constexpr double nearlyAll = 0.8;
    if (single.confidence == Confidence::Certain && trials.front().fit.share >= nearlyAll)
        return single;
    ARROW_RETURN_NOT_OK(tryAll(pairsOf(sample), sample, schemes, hint, trials, job));
    const Detection any = conclude(std::move(trials), sample, hint.highestClaim);
    // Among thousands of pairs, some fit a small sample by chance.
    return any.confidence == Confidence::Certain ? any : single;
}

} // namespace bucketscope

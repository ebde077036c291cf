#include "core/analysis/design/Advice.h"

#include "core/analysis/design/Ranking.h"
#include "core/base/Text.h"
#include "core/hash/BucketHash.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace bucketscope {
namespace {

using Names = std::vector<std::string>;

constexpr size_t mostColumns = 48;

Status checkColumns(const Schema& schema, const Names& names)
{
    for (const std::string& name : names) {
        if (!findColumn(schema, name))
            return fail("The table has no column {}.{}", name,
                        didYouMean(name, columnNames(schema)));
    }
    return Status::OK();
}

Status checkRequest(const Schema& schema, const AdviceRequest& request, HashScheme hash)
{
    if (request.buckets && (*request.buckets < 1 || *request.buckets > TableDefinition::maxBuckets))
        return fail("The number of buckets must be from 1 to {}",
                    formatCount(TableDefinition::maxBuckets));
    if (request.targetBytes < 1)
        return fail("The target file size must be above 0");
    for (const Names& key : request.keys) {
        if (key.empty() || std::set(key.begin(), key.end()).size() < key.size())
            return fail("The key '{}' must name one or more different columns", joined(key, ","));
        ARROW_RETURN_NOT_OK(checkColumns(schema, key));
        for (const Column& column : columnsNamed(schema, key))
            ARROW_RETURN_NOT_OK(about(column.name, checkHashable(hash, column.type)));
    }
    ARROW_RETURN_NOT_OK(checkColumns(schema, request.filterColumns));
    return checkColumns(schema, request.joinColumns);
}

/// Hive's first hash multiplies by 31, so that count sees only a key's last part.
int primeAbove(int number)
{
    const auto isPrime = [](int n) {
        for (int divisor = 2; divisor * divisor <= n; ++divisor) {
            if (n % divisor == 0)
                return false;
        }
        return true;
    };
    do
        ++number;
    while (!isPrime(number) || number == 31);
    return number;
}

Needs needsOf(const TableSnapshot& table, const AdviceRequest& request)
{
    std::set<int> filled;
    for (const DataFile& file : table.files)
        filled.insert(file.partition);
    Needs needs{request, {}, std::max<int64_t>(1, std::ssize(filled))};
    needs.bytesPerPartition = table.bytes() / needs.partitions;
    const double ideal = static_cast<double>(needs.bytesPerPartition) / request.targetBytes;
    // Keys are ranked even for a table that is too small for buckets.
    int count = Design::of(*table.definition).buckets;
    if (ideal >= std::sqrt(2))
        count = 1 << std::min(16L, std::lround(std::log2(ideal)));
    count = request.nearBuckets.value_or(count);
    needs.counts =
        request.buckets ? std::vector{*request.buckets} : std::vector{count, primeAbove(count)};
    return needs;
}

/// The columns that the user cares about, the most telling first.
Names wantedColumns(const TableDefinition& table, const AdviceRequest& request)
{
    Names wanted = request.joinColumns;
    addNames(wanted, request.filterColumns);
    if (wanted.empty() && table.bucketColumns.size() == 1)
        wanted = table.bucketColumns;
    return wanted;
}

std::vector<Names> keysToTry(const TableDefinition& table, const TableDefinition& planned,
                             const AdviceRequest& request, HashScheme hash)
{
    const Schema all = table.allColumns();
    Names wanted = wantedColumns(table, request);
    Names columns = wanted;
    addNames(columns, columnNames(all));
    const auto isUnfit = [&](const std::string& name) {
        return findColumn(planned.partitionColumns, name) ||
               !checkHashable(hash, all[*findColumn(all, name)].type).ok();
    };
    std::erase_if(wanted, isUnfit);
    std::erase_if(columns, isUnfit);
    columns.resize(std::min(columns.size(), mostColumns));

    std::vector<Names> keys;
    keys.reserve(2 * columns.size());
    for (const std::string& name : columns)
        keys.push_back({name});
    // Should the wanted column have a hot value, its cure is known after the same pass.
    constexpr size_t mostPairs = 8;
    for (size_t i = 1; !wanted.empty() && i < std::min(columns.size(), mostPairs + 1); ++i)
        keys.push_back({columns[0], columns[i]});
    for (const Names& key : {table.bucketColumns, request.joinColumns}) {
        if (key.size() > 1 && std::ranges::none_of(key, isUnfit) &&
            std::ranges::count(keys, key) == 0)
            keys.push_back(key);
    }
    return keys;
}

/// Of the pairs that were tried only as a cure, keeps the best, and that only if it is needed.
void dropSparePairs(Advice& advice, const Names& wanted, const Names& todaysKey, bool isHot)
{
    bool isNeeded = isHot;
    std::erase_if(advice.candidates, [&](const KeyCandidate& candidate) {
        const bool isSpare = candidate.key.size() == 2 && candidate.key != todaysKey &&
                             std::ranges::count(wanted, candidate.key[1]) == 0;
        return isSpare && !std::exchange(isNeeded, false);
    });
}

std::string describe(const KeyCandidate& candidate)
{
    return fmt::format("{} into {}", joined(candidate.key, ", "),
                       counted(candidate.buckets, "bucket"));
}

void conclude(Advice& advice, const Needs& needs, const KeyFacts* hot)
{
    const AdviceRequest& request = needs.request;
    const bool isSmall = needs.bytesPerPartition < request.targetBytes * std::sqrt(2) &&
                         !request.buckets && request.joinColumns.empty();
    const std::string best = advice.candidates.empty() ? "" : describe(advice.candidates[0]);
    const std::string noCount =
        hot ? fmt::format(
                  "No count fixes the key {}, because the value {} alone is about {:.1f}% of the "
                  "rows; add a second column, or use another key. ",
                  joined(columnNames(hot->columns), ", "), hot->commonest,
                  100 * hot->commonestShare)
            : "";
    advice.verdict = Advice::Verdict::DoNotBucket;
    if (advice.rows == 0 || best.empty()) {
        advice.summary = advice.rows == 0 && !best.empty()
                             ? "Do not bucket this table yet: it has no rows to go by."
                             : "Do not bucket this table: no column of it can be a key.";
    } else if (isSmall) {
        advice.summary = fmt::format(
            "Do not bucket this table, unless for joins or samples: {} {}, so buckets would cut it "
            "into files below the target of {}. {}Should you need buckets, the best is {}.",
            needs.partitions > 1 ? "a partition averages" : "it holds",
            formatBytes(needs.bytesPerPartition), formatBytes(request.targetBytes), noCount, best);
    } else {
        const bool isEven = advice.candidates[0].skew < 2;
        if (hot)
            advice.verdict = Advice::Verdict::AddSecondColumn;
        else if (isEven)
            advice.verdict = Advice::Verdict::Bucket;
        advice.summary =
            noCount + (isEven ? fmt::format("Bucket by {}.", best)
                       : hot  ? "None of the keys tried is even."
                              : "Do not bucket this table by any of these keys: none is even.");
    }
}

} // namespace

Result<Advice> advise(const StoragePtr& storage, const OpenTable& table,
                      const AdviceRequest& request, const Job& job)
{
    const TableDefinition& definition = *table.snapshot->definition;
    const TableSnapshot& planned = request.planned ? *request.planned : *table.snapshot;
    Advice advice{.hash = request.hash.value_or(definition.hash)};
    ARROW_RETURN_NOT_OK(checkRequest(definition.allColumns(), request, advice.hash));
    const Needs needs = needsOf(planned, request);
    KeyScanRequest scan{
        .design = {.hash = advice.hash}, .keys = request.keys, .counts = needs.counts};
    if (request.keys.empty())
        scan.keys = keysToTry(definition, *planned.definition, request, advice.hash);
    Names names;
    for (const Names& key : scan.keys)
        addNames(names, key);
    scan.columns = columnsNamed(definition.allColumns(), names);
    ARROW_ASSIGN_OR_RAISE(const std::vector<KeyFacts> keys, scanKeys(storage, table, scan, job));

    for (const KeyFacts& key : keys) {
        advice.rows = key.rows;
        advice.candidates.push_back(judgeKey(key, needs));
    }
    // A hot value is worth a verdict in the key that the user has, asked about, or would pick.
    const Names wanted = wantedColumns(definition, request);
    const bool firstIsWanted =
        request.keys.empty() ? !wanted.empty() && !keys.empty() && scan.keys[0][0] == wanted[0]
                             : keys.size() == 1;
    const size_t judged =
        firstIsWanted ? 0
                      : std::ranges::min_element(advice.candidates, {}, &KeyCandidate::penalty) -
                            advice.candidates.begin();
    const bool isHot =
        !keys.empty() && hasHotValue(keys[judged], advice.candidates[judged].buckets);
    std::ranges::stable_sort(advice.candidates, {}, &KeyCandidate::penalty);
    if (request.keys.empty())
        dropSparePairs(advice, wanted, definition.bucketColumns, isHot);
    conclude(advice, needs, isHot ? &keys[judged] : nullptr);
    if (request.keys.empty() && names.size() == mostColumns)
        advice.summary +=
            fmt::format(" Only {} columns were tried; name others to compare them.", mostColumns);
    return advice;
}

} // namespace bucketscope

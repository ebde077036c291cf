#include "core/analysis/design/KeyScan.h"

#include "core/analysis/DistinctValues.h"
#include "core/analysis/check/BucketLayout.h"
#include "core/analysis/design/Scanning.h"
#include "core/base/Parallel.h"
#include "core/hash/BucketHash.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <ranges>

namespace bucketscope {
namespace {

/// Enough to tell a value's share to within a few tenths of a percent.
constexpr int64_t sampledRows = 40'000;

/// Hive's first hash of a number is the number itself.
uint64_t mixed(int32_t hash)
{
    const uint64_t spread = (static_cast<uint32_t>(hash) + uint64_t{1}) * 0x9e3779b97f4a7c15;
    return (spread ^ spread >> 32) * 0xd6e8feb86659fd93;
}

/// One thread's totals for one key.
struct KeyTotals {
    KeyFacts facts;
    HyperLogLog distinct;

    void add(const Batch& key, std::span<const int32_t> hashes)
    {
        facts.rows += key->num_rows();
        facts.nulls += key->num_columns() == 1 ? key->column(0)->null_count() : 0;
        facts.tally.add(hashes);
        distinct.add(std::views::transform(hashes, [](int32_t hash) { return mixed(hash); }));
    }

    void merge(const KeyTotals& other)
    {
        facts.rows += other.facts.rows;
        facts.nulls += other.facts.nulls;
        facts.tally.merge(other.facts.tally);
        distinct.merge(other.distinct);
    }
};

Status findCommonest(KeyFacts& facts, const Batch& sample)
{
    KeyTable table;
    std::vector<int32_t> firstRows;
    const std::vector<uint32_t> numbers = table.insert(sample, firstRows);
    std::vector<int64_t> rows(table.size());
    for (const uint32_t number : numbers)
        ++rows[number];
    const auto most = std::ranges::max_element(rows);
    ARROW_ASSIGN_OR_RAISE(
        const auto texts,
        keyTexts(sample->Slice(firstRows[most - rows.begin()], 1), facts.columns));
    facts.commonest = texts[0];
    // Some value comes up a few times in any sample.
    constexpr int64_t byChance = 20;
    const bool isWhole = sample->num_rows() == facts.rows;
    if (isWhole || *most > byChance)
        facts.commonestShare = static_cast<double>(*most) / sample->num_rows();
    if (isWhole)
        facts.distinct = std::ssize(rows);
    return Status::OK();
}

Result<std::vector<KeyFacts>> conclude(std::vector<std::vector<KeyTotals>> threads,
                                       const KeyScanRequest& request, const Batch& sample,
                                       const Job& job)
{
    std::vector<KeyFacts> all;
    for (size_t key = 0; key < request.keys.size(); ++key) {
        KeyTotals& totals = threads[0][key];
        for (size_t thread = 1; thread < threads.size(); ++thread)
            totals.merge(threads[thread][key]);
        totals.facts.distinct = std::min(totals.distinct.count(), totals.facts.rows);
        all.push_back(std::move(totals.facts));
    }
    ARROW_RETURN_NOT_OK(parallelFor(sample ? all.size() : 0, job, [&](size_t key) {
        return findCommonest(all[key], columnsNamed(sample, request.columns, request.keys[key]));
    }));
    return all;
}

} // namespace

Result<std::vector<KeyFacts>> scanKeys(const StoragePtr& storage, const OpenTable& table,
                                       const KeyScanRequest& request, const Job& job)
{
    const HashScheme scheme = request.design.hash;
    std::vector<KeyTotals> blank;
    blank.reserve(request.keys.size());
    for (const std::vector<std::string>& key : request.keys)
        blank.push_back({{columnsNamed(request.columns, key), {scheme, request.counts}}});
    std::vector<std::vector<KeyTotals>> threads(job.threads, blank);

    ARROW_ASSIGN_OR_RAISE(const int64_t oneIn, thinningFor(storage, table, sampledRows, job));
    job.progress->begin("Reading the keys", table.snapshot->bytes());
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, readDesigned(storage, table, request.design,
                                                      columnNames(request.columns), job));
    RowPicker picker(pieces.size(), oneIn);
    const auto use = [&](int thread, size_t piece, const Batch& rows) -> Status {
        std::vector<int32_t> hashes;
        for (size_t i = 0; i < request.keys.size(); ++i) {
            KeyTotals& totals = threads[thread][i];
            const Batch key = columnsNamed(rows, request.columns, request.keys[i]);
            ARROW_ASSIGN_OR_RAISE(
                hashes, hashKeys(scheme, key->columns(), columnTypes(totals.facts.columns)));
            totals.add(key, hashes);
        }
        ARROW_RETURN_NOT_OK(picker.offer(piece, rows));
        return request.listener ? request.listener(rows, std::move(hashes)) : Status::OK();
    };
    ARROW_RETURN_NOT_OK(readOnAllThreads(std::move(pieces), job, use));
    ARROW_ASSIGN_OR_RAISE(const Batch sample, picker.picked());
    return conclude(std::move(threads), request, sample, job);
}

} // namespace bucketscope

#include "core/analysis/check/RowCheck.h"

#include "core/analysis/check/CountFit.h"
#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/base/RowOrder.h"
#include "core/base/Text.h"
#include "core/formats/FileReader.h"
#include "core/hash/BucketHash.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <set>

namespace bucketscope {
namespace {

/// Where the key and sort columns are, among the columns that are read.
struct Reading {
    BucketLayout layout;
    std::vector<int> columns;
    std::vector<int> keyPositions;
    SortKeys order;

    explicit Reading(const TableDefinition& table) : layout(*BucketLayout::declaredBy(table))
    {
        const std::vector<int> key = table.bucketIndices();
        std::set<int> all(key.begin(), key.end());
        for (const SortColumn& column : table.sortColumns)
            all.insert(*findColumn(table.columns, column.name));
        columns.assign(all.begin(), all.end());
        const auto positionOf = [&](int column) {
            return static_cast<int>(std::ranges::find(columns, column) - columns.begin());
        };
        std::ranges::transform(key, std::back_inserter(keyPositions), positionOf);
        for (const auto& [name, descending] : table.sortColumns)
            order.push_back(
                {positionOf(*findColumn(table.columns, name)), descending, !descending});
    }
};

class FileChecker {
public:
    FileChecker(const Reading& reading, const DataFile& file)
        : m_reading(reading), m_claimed(file.bucket.value_or(-1))
    {
    }

    FileFault fault;
    /// Of some of its keys, for working out which count its partition was written with.
    std::set<int32_t> hashes;

    Status add(const Batch& batch)
    {
        ARROW_RETURN_NOT_OK(checkBuckets(batch));
        if (!m_reading.order.empty() && fault.firstUnsortedRow == 0 && batch->num_rows() > 0)
            checkOrder(batch);
        m_rowsBefore += batch->num_rows();
        return Status::OK();
    }

private:
    Status checkBuckets(const Batch& batch)
    {
        constexpr size_t mostExamples = 3;
        constexpr size_t enoughHashes = 24;
        const BucketLayout& layout = m_reading.layout;
        std::vector<ArrayPtr> key;
        key.reserve(m_reading.keyPositions.size());
        for (const int position : m_reading.keyPositions)
            key.push_back(batch->column(position));
        const std::vector<Type> types = columnTypes(layout.key);
        if (hashes.size() < enoughHashes) {
            ARROW_ASSIGN_OR_RAISE(const auto all, hashKeys(layout.hash, key, types));
            for (size_t row = 0; row < all.size() && hashes.size() < enoughHashes; ++row)
                hashes.insert(all[row]);
        }
        ARROW_ASSIGN_OR_RAISE(const auto buckets, bucketIds(layout.hash, layout.count, key, types));
        const int64_t misplaced = std::ssize(buckets) - std::ranges::count(buckets, m_claimed);
        fault.misplacedRows += misplaced;
        for (int64_t row = 0;
             misplaced > 0 && row < std::ssize(buckets) && fault.examples.size() < mostExamples;
             ++row) {
            if (buckets[row] == m_claimed)
                continue;
            ARROW_ASSIGN_OR_RAISE(
                const auto text,
                keyTexts(makeBatch(key, batch->num_rows())->Slice(row, 1), layout.key));
            fault.examples.push_back(fmt::format("row {}, with the key {}, belongs in bucket {}",
                                                 formatCount(m_rowsBefore + row + 1), text[0],
                                                 buckets[row] + 1));
        }
        return Status::OK();
    }

    void checkOrder(const Batch& batch)
    {
        RowOrder rows(batch, m_reading.order);
        for (int64_t row = m_previous ? 0 : 1; row < rows.rows() && fault.firstUnsortedRow == 0;
             ++row) {
            const RowOrder& before = row == 0 ? *m_previous : rows;
            if (rows.compare(row, before, (row == 0 ? before.rows() : row) - 1) < 0)
                fault.firstUnsortedRow = m_rowsBefore + row + 1;
        }
        m_previous = std::move(rows);
    }

    const Reading& m_reading;
    int m_claimed;
    int64_t m_rowsBefore = 0;
    std::optional<RowOrder> m_previous;
};

Status readInto(FileChecker& checker, const StoragePtr& storage, const TableSnapshot& table,
                size_t file, const std::vector<int>& columns, const Job& job)
{
    constexpr int64_t textBytes = 32 << 20;
    ARROW_ASSIGN_OR_RAISE(const auto reader, table.openFile(storage, file));
    for (const Block& block : reader->blocks(textBytes)) {
        ARROW_RETURN_NOT_OK(forEachBatch(reader->read(block, columns, job),
                                         [&](const Batch& batch) { return checker.add(batch); }));
        job.progress->advance(block.bytes);
    }
    return Status::OK();
}

std::vector<std::pair<int, int>> findOtherCounts(const TableSnapshot& table,
                                                 const std::vector<FileFault>& faults,
                                                 const std::vector<std::vector<int32_t>>& hashes)
{
    std::map<int, std::pair<std::vector<Placement>, CountHint>> suspects;
    for (const FileFault& fault : faults) {
        if (fault.misplacedRows > 0)
            suspects[table.files[fault.file].partition];
    }
    for (size_t i = 0; i < table.files.size(); ++i) {
        const DataFile& file = table.files[i];
        const auto suspect = suspects.find(file.partition);
        if (suspect == suspects.end() || !file.bucket)
            continue;
        auto& [placements, hint] = suspect->second;
        hint.highestClaim = std::max(hint.highestClaim, *file.bucket);
        for (const int32_t hash : hashes[i])
            placements.push_back({hash, *file.bucket});
    }
    constexpr double enoughBits = 6;
    std::vector<std::pair<int, int>> counts;
    for (const auto& [partition, suspect] : suspects) {
        const CountFit fit = fitCount(suspect.first, table.definition->hash, suspect.second);
        if (fit.share == 1 && fit.evidence >= enoughBits &&
            fit.count != table.definition->bucketCount)
            counts.emplace_back(partition, fit.count);
    }
    return counts;
}

} // namespace

int64_t RowCheck::misplacedRows() const
{
    int64_t rows = 0;
    for (const FileFault& fault : faults)
        rows += fault.misplacedRows;
    return rows;
}

Result<RowCheck> checkRows(const StoragePtr& storage, const TableSnapshot& table, const Job& job)
{
    const Reading reading(*table.definition);
    RowCheck check;
    check.faults.resize(table.files.size());
    std::vector<std::vector<int32_t>> hashes(table.files.size());
    job.progress->begin("Checking every row's bucket", table.bytes());
    ARROW_RETURN_NOT_OK(parallelFor(table.files.size(), job, [&](size_t i) {
        FileChecker checker(reading, table.files[i]);
        const Status read = readInto(checker, storage, table, i, reading.columns, job);
        check.faults[i] = std::move(checker.fault);
        check.faults[i].file = static_cast<int>(i);
        check.faults[i].problem = read.message();
        hashes[i].assign(checker.hashes.begin(), checker.hashes.end());
        return job.check();
    }));
    std::erase_if(check.faults, [](const FileFault& fault) {
        return fault.misplacedRows == 0 && fault.firstUnsortedRow == 0 && fault.problem.empty();
    });
    check.otherCounts = findOtherCounts(table, check.faults, hashes);
    return check;
}

} // namespace bucketscope

#include "core/base/RowBins.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <numeric>

namespace bucketscope {
namespace {

/// Gathers ranges of numbered batches into batches of a handy size.
BatchStream gathered(std::vector<RowRange> ranges, std::function<Result<Batch>(int)> batchNumbered)
{
    return [ranges = std::move(ranges), batchNumbered = std::move(batchNumbered),
            next = size_t{0}]() mutable -> Result<Batch> {
        constexpr size_t mostSources = 64;
        constexpr int64_t enoughRows = 4096;
        std::vector<Batch> sources;
        std::vector<RowRange> parts;
        for (int64_t rows = 0;
             next < ranges.size() && rows < enoughRows && sources.size() < mostSources; ++next) {
            const auto [number, offset, length] = ranges[next];
            parts.push_back({static_cast<int32_t>(sources.size()), offset, length});
            ARROW_ASSIGN_OR_RAISE(sources.emplace_back(), batchNumbered(number));
            rows += length;
        }
        return parts.empty() ? Batch() : gatherRows(sources, parts);
    };
}

} // namespace

void orderByDigit(std::vector<int32_t>& order, std::span<const int32_t> digits, size_t radix)
{
    if (radix <= 1)
        return;
    std::vector<int32_t> next(radix);
    for (const int32_t digit : digits)
        ++next[digit];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    std::vector<int32_t> result(order.size());
    for (const int32_t row : order)
        result[next[digits[row]]++] = row;
    order = std::move(result);
}

Result<Batch> labelRows(const Batch& batch, std::vector<int32_t> order, std::vector<int64_t> labels)
{
    std::vector<ArrayPtr> columns = batch->columns();
    columns.push_back(toArray(std::move(labels)));
    Batch labelled = makeBatch(std::move(columns), batch->num_rows());
    if (std::ranges::is_sorted(order))
        return labelled;
    return takeRows(labelled, toArray(std::move(order)));
}

RowBins::RowBins(StoragePtr storage, int64_t cacheBytes)
    : m_spool(std::make_shared<Spool>(std::move(storage), cacheBytes))
{
}

void RowBins::add(const Batch& labelled)
{
    std::vector<ArrayPtr> columns = labelled->columns();
    const auto* labels = columns.back()->data()->GetValues<int64_t>(1);
    columns.pop_back();
    const auto rows = static_cast<int32_t>(labelled->num_rows());
    const auto number = static_cast<int32_t>(m_held->size());
    // A batch of a few rows costs more in Arrow's own objects than in its values.
    constexpr int64_t columnOverhead = 512;
    m_heldBytes += columnOverhead * labelled->num_columns();
    const int64_t bytes = bytesOf(m_held->emplace_back(makeBatch(std::move(columns), rows)));
    m_heldBytes += bytes;
    m_heldRows += rows;
    for (int32_t first = 0, end = 0; first < rows; first = end) {
        while (end < rows && labels[end] == labels[first])
            ++end;
        const auto [found, isNew] = m_binOfLabel.try_emplace(labels[first], m_bins.size());
        if (isNew)
            m_bins.push_back({labels[first]});
        Bin& bin = m_bins[found->second];
        bin.held.push_back({number, first, end - first});
        bin.bytes += bytes * (end - first) / rows;
        m_heldBytes += sizeof(RowRange);
    }
}

std::optional<size_t> RowBins::find(int64_t label) const
{
    const auto found = m_binOfLabel.find(label);
    return found == m_binOfLabel.end() ? std::nullopt : std::optional(found->second);
}

BatchStream RowBins::take(size_t bin)
{
    Bin taken = std::exchange(m_bins[bin], {m_bins[bin].label});
    return chained(
        {gathered(std::move(taken.spilled),
                  [spool = m_spool](int number) { return spool->read(number); }),
         gathered(std::move(taken.held), [held = m_held](int number) { return (*held)[number]; })});
}

Status RowBins::spill(const Job& job)
{
    // Small bins share a spooled batch, so that a spill's cost follows its rows and not the bins.
    constexpr int64_t sharedBytes = 128 << 10;
    const int64_t sharedRows = sharedBytes * m_heldRows / std::max<int64_t>(m_heldBytes, 1);
    std::vector<size_t> starts = {0};
    int64_t rows = 0;
    for (size_t bin = 0; bin < m_bins.size(); ++bin) {
        for (const RowRange& range : m_bins[bin].held)
            rows += range.length;
        if (rows > sharedRows || bin + 1 == m_bins.size()) {
            starts.push_back(bin + 1);
            rows = 0;
        }
    }
    ARROW_RETURN_NOT_OK(parallelFor(starts.size() - 1, job,
                                    [&](size_t i) { return spillBins(starts[i], starts[i + 1]); }));
    m_held = std::make_shared<std::vector<Batch>>();
    m_heldBytes = 0;
    m_heldRows = 0;
    return Status::OK();
}

Status RowBins::spillBins(size_t first, size_t end)
{
    std::vector<RowRange> ranges;
    std::vector<std::pair<size_t, RowRange>> placed;
    int32_t rows = 0;
    const auto flush = [&]() -> Status {
        if (ranges.empty())
            return Status::OK();
        ARROW_ASSIGN_OR_RAISE(const Batch batch, gatherRows(*m_held, std::exchange(ranges, {})));
        ARROW_ASSIGN_OR_RAISE(const int number, m_spool->append(batch));
        for (const auto& [bin, range] : std::exchange(placed, {}))
            m_bins[bin].spilled.push_back({number, range.offset, range.length});
        rows = 0;
        return Status::OK();
    };
    for (size_t bin = first; bin < end; ++bin) {
        for (const RowRange& range : std::exchange(m_bins[bin].held, {})) {
            if (rows + range.length > batchRows)
                ARROW_RETURN_NOT_OK(flush());
            if (placed.empty() || placed.back().first != bin)
                placed.push_back({bin, {0, rows, 0}});
            placed.back().second.length += range.length;
            ranges.push_back(range);
            rows += range.length;
        }
    }
    return flush();
}

} // namespace bucketscope

#include "core/delta/Clustering.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/base/RowBins.h"
#include "core/delta/ZOrder.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <random>

namespace bucketscope {
namespace {

/// Each row with the same chance. Every n-th row could miss values that come in turns.
Result<Batch> sampleKeys(const Clustering& clustering, const Job& job)
{
    const int64_t wanted = std::clamp<int64_t>(clustering.files * 200, 100'000, 1'000'000);
    const double chance = static_cast<double>(wanted) / static_cast<double>(clustering.rows);
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, clustering.read(clustering.keyColumns));
    for (size_t i = 0; chance < 1 && i < pieces.size(); ++i) {
        pieces[i] = mapped(std::move(pieces[i]), [random = std::mt19937(i),
                                                  gap = std::geometric_distribution<int64_t>(
                                                      chance)](const Batch& batch) mutable {
            std::vector<int32_t> rows;
            for (int64_t row = gap(random); row < batch->num_rows(); row += 1 + gap(random))
                rows.push_back(static_cast<int32_t>(row));
            return takeRows(batch, toArray(std::move(rows)));
        });
    }
    std::vector<Batch> batches;
    int64_t bytes = 0;
    int64_t seen = 0;
    int64_t stride = 1;
    ARROW_RETURN_NOT_OK(forEachBatch(inOrder(std::move(pieces), job), [&](const Batch& batch) {
        if (seen++ % stride == 0)
            bytes += bytesOf(batches.emplace_back(batch));
        // Long keys make do with every other batch.
        if (bytes > job.memory->limit() / 4 && batches.size() > 1) {
            std::erase_if(batches, [odd = true](const Batch&) mutable { return odd = !odd; });
            bytes /= 2;
            stride *= 2;
        }
        return Status::OK();
    }));
    return batches.empty() ? fail("The files have fewer rows than the log states")
                           : concatenate(batches);
}

/// The curve cut into files, and each of those into row groups.
struct Cells {
    struct File {
        size_t firstGroup = 0;
        size_t endGroup = 0;
        int64_t parts = 1;
    };
    std::vector<File> files;
    std::vector<ZStretch> groups;
};

Cells cutIntoCells(std::vector<uint64_t> keys, const Clustering& clustering)
{
    // Smaller groups are skipped more often, but compress less and are slower to deal out.
    constexpr int64_t groupRows = 128 << 10;
    constexpr int64_t mostGroups = 2048;
    const int64_t groups = std::min(clustering.rows / groupRows, mostGroups);
    std::ranges::sort(keys);
    const std::vector<ZStretch> files = cutZOrder(keys, clustering.files);
    Cells cells;
    auto first = keys.begin();
    for (size_t i = 0; i < files.size(); ++i) {
        const auto end = i + 1 < files.size()
                             ? std::ranges::lower_bound(keys, files[i + 1].firstKey)
                             : keys.end();
        auto within = cutZOrder({first, end}, groups * (end - first) / std::ssize(keys));
        within.front().firstKey = files[i].firstKey;
        const size_t before = cells.groups.size();
        cells.files.push_back({before, before + within.size(), files[i].parts});
        cells.groups.insert(cells.groups.end(), within.begin(), within.end());
        first = end;
    }
    return cells;
}

class Dealer {
public:
    Dealer(const Clustering& clustering, const Batch& sample, const Staging& staging,
           const Job& job)
        : m_clustering(clustering), m_staging(staging), m_job(job), m_order(sample),
          m_cells(cutIntoCells(m_order.keys(sample), clustering)),
          m_rowsOfGroup(m_cells.groups.size()), m_bins(staging.storage, job.memory->limit() / 16)
    {
    }

    Status deal()
    {
        ARROW_ASSIGN_OR_RAISE(Pieces pieces,
                              m_clustering.read(rowNumbers(std::ssize(m_staging.stored->columns))));
        for (BatchStream& piece : pieces)
            piece = mapped(std::move(piece), [this](const Batch& rows) { return label(rows); });
        return forEachBatch(inOrder(std::move(pieces), m_job), [this](const Batch& labelled) {
            m_bins.add(labelled);
            m_job.progress->advance(labelled->num_rows());
            return m_bins.heldBytes() < m_job.memory->limit() / 2 ? Status::OK()
                                                                  : m_bins.spill(m_job);
        });
    }

    Result<StagedFiles> write()
    {
        std::vector<StagedFiles> written(m_cells.files.size());
        ARROW_RETURN_NOT_OK(parallelFor(written.size(), m_job, [&](size_t i) {
            return writeFile(m_cells.files[i]).Value(&written[i]);
        }));
        StagedFiles all;
        for (StagedFiles& files : written)
            std::ranges::move(files, std::back_inserter(all));
        return all;
    }

private:
    Result<Batch> label(const Batch& rows)
    {
        std::vector<ArrayPtr> keys;
        keys.reserve(m_clustering.keyColumns.size());
        for (const int column : m_clustering.keyColumns)
            keys.push_back(rows->column(column));
        const std::vector<int32_t> groups =
            stretchesOf(m_order.keys(makeBatch(std::move(keys), rows->num_rows())), m_cells.groups);
        std::vector<int32_t> order = rowNumbers(rows->num_rows());
        orderByDigit(order, groups, m_cells.groups.size());
        {
            const std::scoped_lock lock(m_mutex);
            for (const int32_t group : groups)
                ++m_rowsOfGroup[group];
        }
        return labelRows(rows, std::move(order), {groups.begin(), groups.end()});
    }

    Result<StagedFiles> writeFile(const Cells::File& file)
    {
        int64_t rows = 0;
        for (size_t group = file.firstGroup; group < file.endGroup; ++group)
            rows += m_rowsOfGroup[group];
        DataWriter writer(m_staging, {.rows = (rows + file.parts - 1) / file.parts}, m_job);
        for (size_t group = file.firstGroup; group < file.endGroup; ++group) {
            if (const auto bin = m_bins.find(static_cast<int64_t>(group)))
                ARROW_RETURN_NOT_OK(writer.append(m_bins.take(*bin)));
            m_job.progress->advance(m_rowsOfGroup[group]);
        }
        return writer.finish();
    }

    const Clustering& m_clustering;
    const Staging& m_staging;
    const Job& m_job;
    ZOrder m_order;
    Cells m_cells;
    std::mutex m_mutex; ///< Guards m_rowsOfGroup while rows are dealt.
    std::vector<int64_t> m_rowsOfGroup;
    RowBins m_bins;
};

} // namespace

Result<StagedFiles> writeZOrdered(const Clustering& clustering, const Staging& staging,
                                  const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Batch sample, sampleKeys(clustering, job));
    Dealer dealer(clustering, sample, staging, job);
    ARROW_RETURN_NOT_OK(dealer.deal());
    return dealer.write();
}

} // namespace bucketscope

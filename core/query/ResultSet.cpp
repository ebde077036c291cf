#include "core/query/ResultSet.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"

#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {

Result<ResultSetPtr> ResultSet::collect(const StoragePtr& storage, Schema schema, Pieces rows,
                                        const Job& job)
{
    constexpr int64_t memoryBytes = 32 << 20;
    // The grid fetches one spooled batch for a page, so none is large.
    constexpr int64_t spooledRows = 16384;
    auto result = std::make_shared<ResultSet>();
    result->m_schema = std::move(schema);
    result->m_spool = std::make_shared<Spool>(storage, memoryBytes);
    ARROW_RETURN_NOT_OK(forEachBatch(inOrder(std::move(rows), job), [&](const Batch& batch) {
        for (const Batch& slice : slicesOf(batch, spooledRows)) {
            ARROW_RETURN_NOT_OK(result->m_spool->append(slice));
            result->m_firstRows.push_back(result->rowCount() + slice->num_rows());
        }
        return Status::OK();
    }));
    result->m_cutTimestamps = job.tally->cutTimestamps;
    return ResultSetPtr(result);
}

Result<Batch> ResultSet::rows(int64_t first, int64_t count) const
{
    const int64_t end = first + std::min(count, rowCount() - first);
    auto start = std::ranges::upper_bound(m_firstRows, first) - 1;
    std::vector<Batch> parts;
    do {
        ARROW_ASSIGN_OR_RAISE(const Batch batch, m_spool->read(start - m_firstRows.begin()));
        const int64_t offset = std::max<int64_t>(first - *start, 0);
        parts.push_back(batch->Slice(offset, end - *start - offset));
    } while (*++start < end);
    return concatenate(parts);
}

bool ResultSet::isInMemory(int64_t first, int64_t count) const
{
    const int64_t end = std::min(first + count, rowCount());
    for (auto start = std::ranges::upper_bound(m_firstRows, first) - 1; *start < end; ++start) {
        if (!m_spool->isInMemory(static_cast<int>(start - m_firstRows.begin())))
            return false;
    }
    return true;
}

Pieces ResultSet::pieces() const
{
    Pieces pieces;
    for (int number = 0; number < m_spool->size(); ++number) {
        pieces.push_back(deferred([spool = m_spool, number]() -> Result<BatchStream> {
            ARROW_ASSIGN_OR_RAISE(Batch batch, spool->read(number));
            return streamOf({std::move(batch)});
        }));
    }
    return pieces;
}

} // namespace bucketscope

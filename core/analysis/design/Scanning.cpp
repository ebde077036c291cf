#include "core/analysis/design/Scanning.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/table/StatedColumns.h"

#include <arrow/record_batch.h>

namespace bucketscope {

Status readOnAllThreads(Pieces pieces, const Job& job,
                        const std::function<Status(int, size_t, const Batch&)>& use)
{
    std::atomic<size_t> next = 0;
    return parallelFor(job.threads, job, [&](size_t thread) {
        Status status;
        for (size_t i = next++; status.ok() && i < pieces.size(); i = next++) {
            status = forEachBatch(std::exchange(pieces[i], nullptr), [&](const Batch& batch) {
                ARROW_RETURN_NOT_OK(job.check());
                return use(static_cast<int>(thread), i, batch);
            });
        }
        next = pieces.size(); // After a failure, the other threads stop too.
        return status;
    });
}

RowPicker::RowPicker(size_t pieces, int64_t oneIn) : m_oneIn(oneIn)
{
    m_pieces.reserve(pieces);
    while (m_pieces.size() < pieces) {
        std::seed_seq seed{m_pieces.size()};
        Piece& piece = m_pieces.emplace_back(Piece{std::minstd_rand(seed)});
        piece.next = piece.random() % oneIn;
    }
}

Status RowPicker::offer(size_t index, const Batch& rows)
{
    Piece& piece = m_pieces[index];
    std::vector<int32_t> kept;
    // Even steps could fall in with a pattern in the keys.
    for (; piece.next < rows->num_rows(); piece.next += 1 + piece.random() % (2 * m_oneIn - 1))
        kept.push_back(static_cast<int32_t>(piece.next));
    piece.next -= rows->num_rows();
    if (kept.empty())
        return Status::OK();
    return takeRows(rows, toArray(std::move(kept))).Value(&piece.rows.emplace_back());
}

Result<Batch> RowPicker::picked() const
{
    std::vector<Batch> all;
    for (const Piece& piece : m_pieces)
        all.insert(all.end(), piece.rows.begin(), piece.rows.end());
    return all.empty() ? Batch() : concatenate(all);
}

Result<int64_t> thinningFor(const StoragePtr& storage, const OpenTable& table, int64_t wanted,
                            const Job& job)
{
    constexpr int64_t shortLine = 24;
    SnapshotPtr snapshot = table.snapshot;
    // Footers give the count cheaply. For text it would take a pass of its own.
    if (isColumnar(snapshot->definition->format)) {
        ARROW_ASSIGN_OR_RAISE(snapshot, countRows(storage, table, job));
    }
    const int64_t rows = snapshot->rows().value_or(snapshot->bytes() / shortLine);
    return 1 + std::max(rows / wanted, snapshot->bytes() / (job.memory->limit() / 16));
}

Result<Batch> firstRowsOf(Pieces pieces, const Job& job)
{
    constexpr size_t mostPieces = 8;
    const size_t count = std::min(pieces.size(), mostPieces);
    std::vector<std::vector<Batch>> heads(count);
    ARROW_RETURN_NOT_OK(parallelFor(count, job, [&](size_t i) -> Status {
        const BatchStream piece = std::move(pieces[i * pieces.size() / count]);
        for (int64_t room = job.memory->limit() / 16 / count; room > 0;) {
            ARROW_ASSIGN_OR_RAISE(const Batch batch, piece());
            if (!batch)
                break;
            heads[i].push_back(batch);
            room -= bytesOf(batch);
        }
        return Status::OK();
    }));
    std::vector<Batch> all;
    for (const std::vector<Batch>& head : heads)
        all.insert(all.end(), head.begin(), head.end());
    return all.empty() ? Batch() : concatenate(all);
}

} // namespace bucketscope

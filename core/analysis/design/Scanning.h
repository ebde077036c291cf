#pragma once

#include "core/base/Batch.h"
#include "core/warehouse/TableSnapshot.h"

#include <random>

namespace bucketscope {

/// Reads all pieces on the job's threads, in no set order. `use` gets the number of the thread,
/// below job.threads, so that it can keep totals with no lock, and that of the piece.
Status readOnAllThreads(Pieces pieces, const Job& job,
                        const std::function<Status(int, size_t, const Batch&)>& use);

/// Keeps about one row in so many of some pieces, the same ones whatever the threads. Different
/// threads may offer rows of different pieces.
class RowPicker {
public:
    RowPicker(size_t pieces, int64_t oneIn);

    Status offer(size_t piece, const Batch& rows);
    /// In the table's order. Null if no row was kept.
    Result<Batch> picked() const;

private:
    struct Piece {
        std::minstd_rand random;
        int64_t next = 0;
        std::vector<Batch> rows;
    };

    int64_t m_oneIn;
    std::vector<Piece> m_pieces;
};

/// The one in so many at which a RowPicker keeps about `wanted` rows of the table at most, and
/// fewer if they are very long.
Result<int64_t> thinningFor(const StoragePtr& storage, const OpenTable& table, int64_t wanted,
                            const Job& job);

/// All rows of a small table, and of a large one the first of pieces from all over it. Null if
/// there are none.
Result<Batch> firstRowsOf(Pieces pieces, const Job& job);

} // namespace bucketscope

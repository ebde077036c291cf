#pragma once

#include "core/base/Batch.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// Some rows from files all over a table, with the bucket that each one's file claims.
struct RowSample {
    /// A column as it may have been hashed. Text states no types, so one of its columns may be a
    /// candidate several times over, the likeliest type first.
    struct Candidate {
        Column column;
        ArrayPtr values;
        int rank = 0; ///< Among those of the same column.
    };

    std::vector<Candidate> candidates;
    ArrayPtr claims; ///< int32. Null when no file with a bucket's name has rows.
};

/// Files that cannot be read are passed over.
Result<RowSample> sampleRows(const StoragePtr& storage, const TableSnapshot& table, const Job& job);

} // namespace bucketscope

#pragma once

#include "core/warehouse/Writing.h"

namespace bucketscope {

/// A table of any kind, locked against other writers, that is about to take rows.
struct Destination {
    static Result<Destination> open(const Warehouse& warehouse, const TableName& name,
                                    const Job& job);

    /// As it is before the write, perhaps without its files.
    SnapshotPtr table;
    /// Writes and commits. Call it at most once.
    std::function<Result<WriteSummary>(const RowSource&, const WriteOptions&, const Job&)> write;
};

/// Fails if reading the rows of a write cut any timestamp short.
Status refuseCutTimestamps(const Tally& tally);

} // namespace bucketscope

#pragma once

#include "core/base/Batch.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// The partition folders that some rows fall into.
struct RowPartitions {
    /// Two may have one path, since NULL and '' share the default partition.
    std::vector<Partition> partitions;
    /// For each row, its place among them.
    std::vector<uint32_t> ofRow;
    /// The first column with text that its folder would turn into NULL, or "", and that text.
    std::string alteredColumn;
    std::string alteredText;
};

/// `columns` are all the partition columns. The first have the `fixed` values in every row, and
/// `values` holds the others, perhaps none.
Result<RowPartitions> partitionsOf(const Batch& values, const Schema& columns,
                                   const PartitionValues& fixed = {});

} // namespace bucketscope

#pragma once

#include "core/base/Storage.h"

#include <optional>

namespace bucketscope {

/// What opening a folder needs of each Parquet footer. Decoding a whole footer costs ten times as
/// much as stepping over it, and a table's files mostly have the same columns.
struct ParquetOutline {
    int64_t rows = 0;
    /// A hash of the parts that state the columns. Files that agree on it have the same ones.
    uint64_t columns = 0;
};

/// None unless the file ends in a sound Parquet footer. The full reader tells what is wrong.
std::optional<ParquetOutline> outlineParquet(Storage& storage, const std::string& path,
                                             int64_t bytes);

} // namespace bucketscope

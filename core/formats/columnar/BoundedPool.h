#pragma once

#include <arrow/type_fwd.h>

namespace bucketscope {

/// Arrow's memory, but for any one buffer of more than 512 MB. It is for reading Parquet, where
/// a file of a few hundred bytes can unpack to more than the machine has.
arrow::MemoryPool* boundedPool();

} // namespace bucketscope

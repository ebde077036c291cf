#pragma once

#include "core/warehouse/Writing.h"

namespace bucketscope {

/// The files that LOAD DATA's path names: one file, those in a folder, or those that match `*`
/// and `?` in its last part.
Result<std::vector<Entry>> filesToLoad(Storage& storage, const std::string& path);

/// Copies files as they are into one partition of a table that has no buckets. All or nothing.
Result<WriteSummary> copyAndCommit(Transaction& transaction, const std::vector<Entry>& files,
                                   const WriteOptions& options, const Job& job);

} // namespace bucketscope

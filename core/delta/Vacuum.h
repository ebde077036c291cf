#pragma once

#include "core/delta/DeltaLog.h"

namespace bucketscope {

/// The data files below `folder` that no version since `cutoff` needs, in name order. They are
/// found by listing and no link is followed, so no path in the log can lead outside the folder.
Result<std::vector<Entry>> findUnneededFiles(Storage& storage, const std::string& folder,
                                             const DeltaState& newest, int64_t cutoff,
                                             const Job& job);

/// Deletes the folder that held `path` and those above it, up to `top`, while they are empty.
Status removeEmptyParents(Storage& storage, const std::string& path, const std::string& top);

/// Where to open a file that the log names.
std::string locationOf(const std::string& folder, const std::string& loggedPath);

} // namespace bucketscope

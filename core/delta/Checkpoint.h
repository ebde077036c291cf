#pragma once

#include "core/base/Storage.h"
#include "core/delta/Actions.h"

#include <functional>

namespace bucketscope {

/// The table's state at one version, in place of the commits up to it.
struct Checkpoint {
    int64_t version = 0;
    std::vector<Entry> parts;
};

/// The checkpoints among a log's files that have all their parts, newest first.
std::vector<Checkpoint> completeCheckpoints(const std::vector<Entry>& logFiles);

/// Hands over its actions, and those of its sidecars, some at a time.
Status readCheckpoint(const StoragePtr& storage, const Checkpoint& checkpoint, const Job& job,
                      const std::function<void(DeltaCommit)>& apply);

} // namespace bucketscope

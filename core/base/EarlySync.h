#pragma once

#include "core/base/Storage.h"

#include <future>
#include <set>

namespace bucketscope {

/// Syncs files or folders, many at a time, and advances the job's progress by one for each.
Status syncAll(Storage& storage, const std::vector<std::string>& paths, Job job);

/// Syncs large files in the background while more is being written, so that the sync which makes
/// them durable has little left to wait for. Thread-safe.
class EarlySync {
public:
    explicit EarlySync(Storage& storage) : m_storage(storage) {}

    void noteWritten(const std::string& path, int64_t bytes);
    /// A failed sync is reported only once by the system, so this must be asked before the last.
    Status finish();

private:
    Storage& m_storage;
    std::mutex m_mutex; ///< Guards the rest.
    std::set<std::string> m_waiting;
    int64_t m_waitingBytes = 0;
    Status m_status;
    std::future<Status> m_running;
};

} // namespace bucketscope

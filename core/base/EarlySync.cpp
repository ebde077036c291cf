#include "core/base/EarlySync.h"

#include "core/base/Parallel.h"

namespace bucketscope {

Status syncAll(Storage& storage, const std::vector<std::string>& paths, Job job)
{
    // A sync only waits, and those that wait together share a trip to the disk.
    job.threads = 16;
    return parallelFor(paths.size(), job, [&](size_t i) {
        job.progress->advance(1);
        return storage.sync(paths[i]);
    });
}

void EarlySync::noteWritten(const std::string& path, int64_t bytes)
{
    constexpr int64_t step = 32 << 20;
    constexpr int64_t worthASync = 256 << 10;
    const std::scoped_lock lock(m_mutex);
    m_waiting.insert(path);
    m_waitingBytes += bytes;
    if (m_waitingBytes < std::max(step, worthASync * std::ssize(m_waiting)))
        return;
    if (m_running.valid()) {
        if (m_running.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
            return;
        m_status &= m_running.get();
    }
    m_waitingBytes = 0;
    m_running = std::async(std::launch::async, [this, paths = std::exchange(m_waiting, {})] {
        for (const std::string& file : paths)
            ARROW_RETURN_NOT_OK(m_storage.sync(file));
        return Status::OK();
    });
}

Status EarlySync::finish()
{
    const std::scoped_lock lock(m_mutex);
    return m_running.valid() ? m_status & m_running.get() : m_status;
}

} // namespace bucketscope

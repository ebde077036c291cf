#include "core/base/Job.h"

#include "core/base/s3/Visit.h"

#include <arrow/util/thread_pool.h>

namespace bucketscope {

void Progress::begin(std::string stage, int64_t total)
{
    const std::scoped_lock lock(m_mutex);
    m_state = {std::move(stage), 0, total};
}

void Progress::advance(int64_t amount)
{
    const std::scoped_lock lock(m_mutex);
    m_state.done += amount;
}

Progress::State Progress::state() const
{
    const std::scoped_lock lock(m_mutex);
    return m_state;
}

int coreCount()
{
    static const int count = arrow::internal::ThreadPool::DefaultCapacity();
    return count;
}

Status Job::check() const
{
    if (stop.stop_requested())
        return Status::Cancelled("Cancelled");
    return Visit::current() ? Visit::current()->failure() : Status::OK();
}

} // namespace bucketscope

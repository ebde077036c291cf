#include "core/base/Parallel.h"

#include "core/base/s3/Visit.h"

#include <condition_variable>
#include <deque>
#include <malloc.h>
#include <thread>

namespace bucketscope {
namespace {

/// An exception that left a worker thread would end the process.
template <typename Work>
auto guarded(const Work& work) -> decltype(work())
{
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return Status::OutOfMemory("This computer has run out of memory");
    } catch (const std::exception& error) {
        return Status::UnknownError(error.what());
    }
}

/// A thread that works for the caller's job.
template <typename Work>
std::jthread startWorker(Work work)
{
    // glibc reserves 64 MB for each thread, even for the many that only wait for a disk or a
    // server.
    [[maybe_unused]] static const int once = ::mallopt(M_ARENA_MAX, coreCount() + 1);
    return std::jthread([work, visit = Visit::current()] {
        const Visit::Scope scope(visit);
        work();
    });
}

class ReadAhead {
public:
    ReadAhead(Pieces pieces, Job job)
        : m_pieces(std::move(pieces)), m_job(std::move(job)), m_queues(m_pieces.size()),
          m_queueLimit(m_job.memory->limit() / 16 / m_job.threads)
    {
        for (size_t i = 0; i < std::min<size_t>(m_job.threads, m_pieces.size()); ++i)
            m_workers.push_back(startWorker([this] { work(); }));
    }

    ~ReadAhead()
    {
        const std::scoped_lock lock(m_mutex);
        m_closing = true;
        m_changed.notify_all();
    }

    Result<Batch> next()
    {
        ARROW_RETURN_NOT_OK(m_job.check());
        std::unique_lock lock(m_mutex);
        while (m_current < m_queues.size()) {
            m_changed.wait(lock, [this] { return m_queues[m_current] != nullptr; });
            Queue& queue = *m_queues[m_current];
            m_changed.wait(lock, [&] { return !queue.items.empty(); });
            Item item = std::move(queue.items.front());
            queue.items.pop_front();
            queue.bytes -= item.bytes;
            m_changed.notify_all();
            if (!item.batch.ok() || *item.batch)
                return std::move(item.batch);
            m_queues[m_current++].reset();
        }
        return Batch();
    }

private:
    struct Item {
        Result<Batch> batch;
        int64_t bytes;
    };
    struct Queue {
        std::deque<Item> items; ///< Ends with a null batch or a failure.
        int64_t bytes = 0;
    };

    void work()
    {
        std::unique_lock lock(m_mutex);
        while (true) {
            m_changed.wait(
                lock, [this] { return m_closing || m_started < m_current + 2 * m_job.threads; });
            if (m_closing || m_started == m_pieces.size())
                return;
            const size_t index = m_started++;
            m_queues[index] = std::make_unique<Queue>();
            fill(*m_queues[index], m_pieces[index], lock);
        }
    }

    void fill(Queue& queue, BatchStream& piece, std::unique_lock<std::mutex>& lock)
    {
        while (!m_closing) {
            lock.unlock();
            Result<Batch> batch = guarded(piece);
            const bool last = !batch.ok() || !*batch;
            const int64_t bytes = last ? 0 : bytesOf(*batch);
            if (last)
                piece = nullptr;
            lock.lock();
            queue.items.push_back({std::move(batch), bytes});
            queue.bytes += bytes;
            m_changed.notify_all();
            if (last)
                return;
            m_changed.wait(lock, [&] { return m_closing || queue.bytes <= m_queueLimit; });
        }
    }

    Pieces m_pieces;
    Job m_job;
    std::mutex m_mutex; ///< Guards the queues, both positions and m_closing.
    std::condition_variable m_changed;
    std::vector<std::unique_ptr<Queue>> m_queues;
    int64_t m_queueLimit;
    size_t m_started = 0;
    size_t m_current = 0;
    bool m_closing = false;
    std::vector<std::jthread> m_workers; ///< Last, so that they are joined first.
};

} // namespace

Status parallelFor(size_t count, const Job& job, const std::function<Status(size_t)>& work)
{
    std::atomic<size_t> next = 0;
    std::mutex mutex;
    std::pair<size_t, Status> failure = {count, Status::OK()};
    const auto run = [&] {
        for (size_t i = next++; i < count; i = next++) {
            const Status status = job.check().ok() ? guarded([&] { return work(i); }) : job.check();
            if (!status.ok()) {
                next = count;
                const std::scoped_lock lock(mutex);
                if (i < failure.first)
                    failure = {i, status};
            }
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (size_t i = 1; i < std::min<size_t>(job.threads, count); ++i)
            helpers.push_back(startWorker(run));
        run();
    }
    // The work may have passed over a failure that ends the job.
    return Visit::current() ? Visit::current()->failure() & failure.second : failure.second;
}

BatchStream inOrder(Pieces pieces, const Job& job)
{
    if (pieces.size() <= 1 || job.threads == 1) {
        return [stream = chained(std::move(pieces)), job]() -> Result<Batch> {
            ARROW_RETURN_NOT_OK(job.check());
            return guarded(stream);
        };
    }
    return deferred([pieces = std::move(pieces), job]() mutable -> Result<BatchStream> {
        const auto reader = std::make_shared<ReadAhead>(std::move(pieces), job);
        return BatchStream([reader] { return reader->next(); });
    });
}

} // namespace bucketscope

#pragma once

#include "core/base/Storage.h"

#include <map>
#include <optional>
#include <set>

namespace bucketscope {

/// One job's dealings with object stores. Storage's calls take no Job, yet a request over a network
/// must end on Cancel, so the threads of a job share this through a thread-local pointer.
class Visit {
public:
    /// Makes a visit the calling thread's, for as long as this lives.
    class Scope {
    public:
        explicit Scope(const Job& job);
        /// For a worker, the visit of the thread that started it. May be null.
        explicit Scope(std::shared_ptr<Visit> visit);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        std::shared_ptr<Visit> m_outer;
    };

    explicit Visit(std::stop_token stop) : m_stop(std::move(stop)) {}

    /// Null outside any scope.
    static const std::shared_ptr<Visit>& current();

    const std::stop_token& stop() const { return m_stop; }
    /// Ends the whole job: Job::check() fails from now on. Otherwise a server that is gone would
    /// pass for so many damaged files.
    Status abandon(const Status& why);
    Status failure() const;

    /// A job lists each folder once.
    std::optional<std::vector<Entry>> listing(const std::string& folder) const;
    /// None if the folder above has not been listed.
    std::optional<Entry> entry(const std::string& path) const;
    void remember(const std::string& folder, std::vector<Entry> entries);
    /// True only the first time for a folder: whether all that is below it is still to be listed.
    bool beginWalk(const std::string& folder);

    /// Counts `bytes` as fetched, and returns the total.
    int64_t addFetched(int64_t bytes) { return m_fetched += bytes; }
    /// Calls `ask` unless it was called before. A refusal abandons the visit.
    Status approveOnce(const std::function<Status()>& ask);

private:
    std::stop_token m_stop;
    std::atomic<int64_t> m_fetched = 0;
    std::once_flag m_asked;
    std::atomic<bool> m_hasFailed = false;
    mutable std::mutex m_mutex; ///< Guards the three below.
    Status m_failure;
    std::map<std::string, std::vector<Entry>> m_listings;
    std::set<std::string> m_walked;
};

} // namespace bucketscope

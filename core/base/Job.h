#pragma once

#include "core/base/MemoryBudget.h"

#include <functional>
#include <mutex>
#include <stop_token>

namespace bucketscope {

/// How far a long call has come. Workers write it; any thread may poll it.
class Progress {
public:
    struct State {
        std::string stage; ///< "Reading", "Writing buckets"
        int64_t done = 0;
        int64_t total = 0; ///< In any unit; 0 when unknown.
    };

    void begin(std::string stage, int64_t total);
    void advance(int64_t amount);
    State state() const;

private:
    mutable std::mutex m_mutex;
    State m_state;
};

/// What readers and casts met, for a statement's summary.
struct Tally {
    std::atomic<int64_t> bytesRead = 0;
    std::atomic<int64_t> rowsRead = 0;
    /// Values that a cast or a text read turned to NULL. An empty field is not one.
    std::atomic<int64_t> nullified = 0;
    /// Timestamps that had digits finer than a microsecond.
    std::atomic<int64_t> cutTimestamps = 0;
};

int coreCount();

/// What every long call takes. Copies share the progress, tally and budget.
struct Job {
    std::stop_token stop;
    std::shared_ptr<Progress> progress = std::make_shared<Progress>();
    std::shared_ptr<Tally> tally = std::make_shared<Tally>();
    std::shared_ptr<MemoryBudget> memory = std::make_shared<MemoryBudget>();
    int threads = coreCount();
    /// If set, hears a data file's rows as soon as they are counted, on any thread.
    std::function<void(const std::string& location, int64_t rows)> onFileCounted;

    /// Cancelled once a stop was requested.
    Status check() const;
};

} // namespace bucketscope

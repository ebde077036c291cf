#pragma once

#include "core/base/Errors.h"

#include <atomic>
#include <memory>

namespace bucketscope {

/// How much memory the rows that one job holds on to may take. Thread-safe.
class MemoryBudget {
public:
    static constexpr int64_t defaultLimit = int64_t{512} << 20;

    explicit MemoryBudget(int64_t limit = defaultLimit) : m_limit(limit) {}
    int64_t limit() const { return m_limit; }

private:
    friend class Reservation;
    int64_t m_limit;
    std::atomic<int64_t> m_used = 0;
};

/// A share of a budget, given back on destruction.
class Reservation {
public:
    /// `purpose` names the holder in the error: "GROUP BY".
    Reservation(std::shared_ptr<MemoryBudget> budget, std::string purpose);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

    /// Fails with OutOfMemory and a message for the user when the budget cannot cover `bytes`.
    Status resize(int64_t bytes);
    int64_t bytes() const { return m_bytes; }

private:
    std::shared_ptr<MemoryBudget> m_budget;
    std::string m_purpose;
    int64_t m_bytes = 0;
};

} // namespace bucketscope

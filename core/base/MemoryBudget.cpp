#include "core/base/MemoryBudget.h"

#include "core/base/Text.h"

namespace bucketscope {

Reservation::Reservation(std::shared_ptr<MemoryBudget> budget, std::string purpose)
    : m_budget(std::move(budget)), m_purpose(std::move(purpose))
{
}

Reservation::~Reservation()
{
    m_budget->m_used -= m_bytes;
}

Status Reservation::resize(int64_t bytes)
{
    const int64_t growth = bytes - m_bytes;
    if (m_budget->m_used.fetch_add(growth) + growth > m_budget->m_limit && growth > 0) {
        m_budget->m_used -= growth;
        return Status::OutOfMemory(fmt::format(
            "{} needs more than the memory budget of {}. Narrow the query, or raise the "
            "budget: SET bucketscope.memory.budget=4g",
            m_purpose, formatBytes(m_budget->m_limit)));
    }
    m_bytes = bytes;
    return Status::OK();
}

} // namespace bucketscope

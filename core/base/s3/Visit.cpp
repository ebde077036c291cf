#include "core/base/s3/Visit.h"

#include <algorithm>
#include <utility>

namespace bucketscope {
namespace {

thread_local std::shared_ptr<Visit> currentVisit;

} // namespace

Visit::Scope::Scope(const Job& job) : Scope(std::make_shared<Visit>(job.stop)) {}

Visit::Scope::Scope(std::shared_ptr<Visit> visit)
    : m_outer(std::exchange(currentVisit, std::move(visit)))
{
}

Visit::Scope::~Scope()
{
    currentVisit = std::move(m_outer);
}

const std::shared_ptr<Visit>& Visit::current()
{
    return currentVisit;
}

Status Visit::abandon(const Status& why)
{
    const std::scoped_lock lock(m_mutex);
    m_failure &= why;
    m_hasFailed = !m_failure.ok();
    return m_failure;
}

Status Visit::failure() const
{
    if (!m_hasFailed)
        return Status::OK();
    const std::scoped_lock lock(m_mutex);
    return m_failure;
}

std::optional<std::vector<Entry>> Visit::listing(const std::string& folder) const
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_listings.find(folder);
    return found == m_listings.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Entry> Visit::entry(const std::string& path) const
{
    const std::scoped_lock lock(m_mutex);
    const auto folder = m_listings.find(parentPath(path));
    if (folder == m_listings.end())
        return std::nullopt;
    const auto found = std::ranges::lower_bound(folder->second, path, {}, &Entry::path);
    return found != folder->second.end() && found->path == path ? *found : Entry{path};
}

void Visit::remember(const std::string& folder, std::vector<Entry> entries)
{
    std::ranges::sort(entries, {}, &Entry::path);
    const std::scoped_lock lock(m_mutex);
    m_listings[folder] = std::move(entries);
}

bool Visit::beginWalk(const std::string& folder)
{
    const std::scoped_lock lock(m_mutex);
    return m_walked.insert(folder).second;
}

Status Visit::approveOnce(const std::function<Status()>& ask)
{
    std::call_once(m_asked, [&] { std::ignore = abandon(ask()); });
    return failure();
}

} // namespace bucketscope

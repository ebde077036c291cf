#include "ui/shell/CountWatch.h"

#include "ui/widgets/Task.h"

#include <unordered_map>

namespace bucketscope::ui {

struct CountWatch::Counts {
    using RowsByLocation = std::unordered_map<std::string, int64_t>;

    void add(const std::string& location, int64_t rows)
    {
        const std::scoped_lock lock(mutex);
        fresh[location] = rows;
    }

    /// Null if nothing was counted since the last call. Calls do not overlap.
    SnapshotPtr advance()
    {
        std::unique_lock lock(mutex);
        const RowsByLocation taken = std::exchange(fresh, {});
        lock.unlock();
        if (taken.empty())
            return nullptr;
        const auto next = std::make_shared<TableSnapshot>(*soFar);
        for (DataFile& file : next->files) {
            if (const auto found = taken.find(file.location); found != taken.end())
                file.rows = found->second;
        }
        return soFar = next;
    }

    SnapshotPtr soFar;
    std::mutex mutex; ///< Guards `fresh`.
    RowsByLocation fresh;
};

CountWatch::CountWatch(const Task* counting, QObject* parent)
    : QObject(parent), m_merging(new Task(this))
{
    m_timer.setInterval(400);
    connect(&m_timer, &QTimer::timeout, this, &CountWatch::passOn);
    connect(counting, &Task::busyChanged, this, [this](bool busy) {
        if (!busy) {
            m_timer.stop();
            m_merging->abandon();
        }
    });
}

CountWatch::Listener CountWatch::watch(SnapshotPtr table)
{
    m_merging->abandon();
    m_table = std::move(table);
    m_counts = std::make_shared<Counts>();
    m_counts->soFar = m_table;
    m_timer.start();
    return std::bind_front(&Counts::add, m_counts);
}

void CountWatch::passOn()
{
    if (m_merging->isBusy())
        return;
    m_merging->start(
        [counts = m_counts](const Job&) -> Result<SnapshotPtr> { return counts->advance(); },
        [this](const Result<SnapshotPtr>& soFar) {
            if (soFar.ok() && *soFar)
                Q_EMIT advanced(m_table, *soFar);
        });
}

} // namespace bucketscope::ui

#pragma once

#include "core/warehouse/TableSnapshot.h"

#include <QTimer>

namespace bucketscope::ui {

class Task;

/// Gathers the counts of a table's files as they come in, and passes them on a few times a second.
class CountWatch : public QObject {
    Q_OBJECT

public:
    using Listener = decltype(Job::onFileCounted);

    /// It watches for as long as `counting` is busy.
    CountWatch(const Task* counting, QObject* parent);

    /// Starts afresh, and returns the listener for the job that counts `table`.
    Listener watch(SnapshotPtr table);

Q_SIGNALS:
    /// `soFar` is `table` with the counts that there are.
    void advanced(const bucketscope::SnapshotPtr& table, const bucketscope::SnapshotPtr& soFar);

private:
    struct Counts;

    void passOn();

    Task* m_merging;
    QTimer m_timer;
    SnapshotPtr m_table;
    std::shared_ptr<Counts> m_counts;
};

} // namespace bucketscope::ui

#pragma once

#include "core/warehouse/Trash.h"
#include "core/warehouse/delta/LatestLoss.h"

#include <QObject>

class QAction;
class QMenu;
class QStatusBar;

namespace bucketscope::ui {

class Task;
class Workspace;

/// Follows the open warehouse's trash, and offers to undo what is in it.
class TrashActions : public QObject {
    Q_OBJECT

public:
    TrashActions(Workspace* workspace, QWidget* window);

    /// The bar offers the undo too, while the last change is one since the warehouse was opened.
    void addTo(QMenu* menu, QStatusBar* bar);
    Task* task() const { return m_task; }

    /// The newest first.
    const std::vector<TrashEntry>& entries() const { return m_entries; }
    void restore(const TrashEntry& entry);
    void empty();

Q_SIGNALS:
    void changed();
    void finished(const QString& summary);

private:
    void read();
    void undoLast();
    void update();
    void report(const Result<std::string>& summary, const QString& failure);

    Workspace* m_workspace;
    QWidget* m_window;
    Task* m_reading;
    Task* m_task;
    QAction* m_undo;
    QAction* m_show;
    std::vector<TrashEntry> m_entries;
    /// Set when the last change is to a Delta table, and nothing has been written to it since.
    std::optional<DeltaLoss> m_deltaLoss;
    int64_t m_openedAt = 0;
};

} // namespace bucketscope::ui

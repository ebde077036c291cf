#include "ui/trash/TrashActions.h"

#include "core/base/Text.h"
#include "core/warehouse/Undo.h"
#include "ui/shell/Workspace.h"
#include "ui/trash/TrashDialog.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Task.h"

#include <QMenu>
#include <QStatusBar>

namespace bucketscope::ui {

TrashActions::TrashActions(Workspace* workspace, QWidget* window)
    : QObject(window), m_workspace(workspace), m_window(window), m_reading(new Task(this)),
      m_task(new Task(this, Task::Effect::Writes)), m_undo(new QAction(this)),
      m_show(new QAction("&Trash…", this))
{
    connect(m_undo, &QAction::triggered, this, &TrashActions::undoLast);
    connect(m_show, &QAction::triggered, this, [this] {
        read();
        (new TrashDialog(this, m_window))->open();
    });
    connect(workspace, &Workspace::warehouseChanged, this, [this] {
        m_openedAt = nanosecondsNow();
        m_entries.clear();
        m_deltaLoss.reset();
        update();
        read();
    });
    connect(workspace, &Workspace::catalogChanged, this, &TrashActions::read);
    connect(workspace, &Workspace::tableChanged, this, &TrashActions::read);
    connect(m_task, &Task::busyChanged, this, &TrashActions::update);
    update();
}

void TrashActions::addTo(QMenu* menu, QStatusBar* bar)
{
    menu->addActions({m_undo, m_show});
    bar->setContentsMargins(0, 0, 10, 0);
    QPushButton* button = makeButton({}, Look::Link);
    connect(button, &QPushButton::clicked, m_undo, &QAction::trigger);
    connect(this, &TrashActions::changed, button, [this, button] {
        button->setText(m_undo->text().remove(0, 1));
        button->setVisible(m_undo->isEnabled() &&
                           (m_deltaLoss ? m_deltaLoss->time : lastChange(m_entries)->time) >
                               m_openedAt);
    });
    for (QWidget* widget :
         std::initializer_list<QWidget*>{button, new BusyBar(m_task, "Changing the warehouse")}) {
        bar->addPermanentWidget(widget);
        widget->hide();
    }
}

void TrashActions::read()
{
    std::map<TableName, int64_t> deltaVersions;
    for (const auto& [name, state] : m_workspace->tables()) {
        if (state.snapshot && state.snapshot->delta && !state.snapshot->readOnly)
            deltaVersions[name] = state.snapshot->generation;
    }
    using Changes = std::pair<std::vector<TrashEntry>, std::optional<DeltaLoss>>;
    m_reading->start(
        [warehouse = m_workspace->warehouse(),
         deltaVersions](const Job& job) mutable -> Result<Changes> {
            ARROW_ASSIGN_OR_RAISE(const auto entries, listTrash(warehouse));
            if (deltaVersions.empty())
                return Changes{entries, {}};
            ARROW_ASSIGN_OR_RAISE(const auto loss, latestDeltaLoss(warehouse, job));
            const auto last = lastChange(entries);
            const bool isLast = loss && deltaVersions[loss->table] == loss->version &&
                                (!last || last->time < loss->time);
            return Changes{entries, isLast ? loss : std::nullopt};
        },
        [this](const Result<Changes>& changes) {
            std::tie(m_entries, m_deltaLoss) = changes.ok() ? *changes : Changes();
            update();
        });
}

void TrashActions::undoLast()
{
    if (!m_deltaLoss) {
        if (const std::optional<TrashEntry> last = lastChange(m_entries))
            restore(*last);
        return;
    }
    m_workspace->stopReading();
    m_task->start(running(m_workspace->warehouse(),
                          {sql::Restore{{m_deltaLoss->table}, m_deltaLoss->version - 1}}),
                  [this, table = m_deltaLoss->table](const Result<StatementResult>& result) {
                      m_workspace->refresh(table);
                      report(result.Map([](const StatementResult& done) { return done.summary; }),
                             "The undo failed.");
                  });
}

void TrashActions::update()
{
    const std::optional<TrashEntry> last = lastChange(m_entries);
    if (m_deltaLoss)
        m_undo->setText(qs(fmt::format("&Undo version {} of {}", m_deltaLoss->version,
                                       m_deltaLoss->table.text())));
    else
        m_undo->setText(last ? "&Undo " + qs(last->text()) : "&Undo a drop or an overwrite");
    m_undo->setEnabled((last || m_deltaLoss) && !m_task->isBusy());
    m_show->setEnabled(m_workspace->warehouse().checkWritable().ok());
    Q_EMIT changed();
}

void TrashActions::restore(const TrashEntry& entry)
{
    m_workspace->stopReading();
    m_task->start([warehouse = m_workspace->warehouse(),
                   entry](const Job& job) { return undo(warehouse, entry, job); },
                  [this](const Result<Undone>& undone) {
                      m_workspace->refresh(undone.ok() ? undone->table : TableName());
                      report(undone.Map([](const Undone& done) { return done.summary; }),
                             "The undo failed.");
                  });
}

void TrashActions::empty()
{
    m_task->start(
        [warehouse = m_workspace->warehouse()](const Job& job) {
            return emptyTrash(warehouse, job).Map([](int64_t bytes) {
                return fmt::format("Emptied the trash, which held {}.", formatBytes(bytes));
            });
        },
        [this](const Result<std::string>& summary) {
            report(summary, "The trash was not emptied.");
        });
}

void TrashActions::report(const Result<std::string>& summary, const QString& failure)
{
    // Until it is read again, the list may offer what is gone.
    m_entries.clear();
    m_deltaLoss.reset();
    update();
    read();
    if (summary.ok())
        Q_EMIT finished(qs(*summary));
    else if (!summary.status().IsCancelled())
        showFailure(m_window, failure, qs(summary.status().message()));
}

} // namespace bucketscope::ui

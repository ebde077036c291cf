#include "ui/design/DesignPage.h"

#include "ui/widgets/Task.h"

namespace bucketscope::ui {

bool isSameLayout(const SnapshotPtr& a, const SnapshotPtr& b)
{
    return a && b && a->folder == b->folder && *a->definition == *b->definition;
}

DesignPage::DesignPage(const Workspace* workspace) : m_workspace(workspace), m_task(new Task(this))
{
}

void DesignPage::setInput(const SnapshotPtr& table, const Design& design)
{
    if (table == m_table && design == m_design)
        return;
    m_table = table;
    m_design = design;
    outdate();
}

void DesignPage::outdate()
{
    m_behind = true;
    catchUp();
}

void DesignPage::showEvent(QShowEvent*)
{
    catchUp();
}

void DesignPage::catchUp()
{
    if (!isVisible() || !m_table || !std::exchange(m_behind, false))
        return;
    adoptTable();
    refresh();
}

void DesignPage::adoptTable()
{
    if (isSameLayout(std::exchange(m_resetFor, m_table), m_table))
        return;
    m_task->abandon();
    reset();
}

void DesignPage::sayFailure(Label* label, const Status& status)
{
    if (status.IsCancelled())
        label->say("Cancelled.");
    else
        label->say(qs(status.message()), Label::Tone::Error);
}

} // namespace bucketscope::ui

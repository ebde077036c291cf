#include "ui/shell/TableTab.h"

#include "ui/shell/Workspace.h"
#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

TableTab::TableTab(Workspace* workspace)
    : m_workspace(workspace), m_content(new QWidget), m_advice(Label::paragraph())
{
    QVBoxLayout* column = makeColumn(this);
    column->setContentsMargins(0, 10, 0, 0);
    column->addWidget(m_content);
    column->addWidget(m_advice);
    m_advice->setAlignment(Qt::AlignCenter);
    m_content->hide();

    connect(workspace, &Workspace::selectedTableChanged, this, &TableTab::catchUp);
    connect(workspace, &Workspace::selectionChanged, this, [this] {
        m_behind = true;
        catchUp();
    });
}

void TableTab::showEvent(QShowEvent*)
{
    catchUp();
}

void TableTab::catchUp()
{
    if (!isVisible())
        return;
    const SnapshotPtr previous = std::exchange(m_table, m_workspace->selectedTable());
    m_content->setVisible(m_table != nullptr);
    m_advice->say(m_table ? QString() : m_workspace->whyNoTable());
    if (m_table && m_table != previous)
        showTable();
    if (m_table && std::exchange(m_behind, false))
        showSelection();
}

} // namespace bucketscope::ui

#include "ui/sample/JoinEditor.h"

#include "ui/shell/Workspace.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>

namespace bucketscope::ui {

JoinEditor::JoinEditor(const Workspace* workspace)
    : m_workspace(workspace), m_table(makeChoice("Joined table")), m_on(new Label("on")),
      m_column(makeChoice("Joined column"))
{
    for (QComboBox* choice : {m_table, m_column}) {
        choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(choice, &QComboBox::currentIndexChanged, this, [this, choice] {
            if (choice == m_table)
                listColumns();
            Q_EMIT changed();
        });
    }
    auto* caption = new Label("join");
    for (Label* label : {caption, m_on})
        label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    makeColumn(this)->addWidget(makeRow({caption, m_table, m_on, m_column}));
    connect(workspace, &Workspace::catalogChanged, this, &JoinEditor::listTables);
    connect(workspace, &Workspace::tableChanged, this, [this](const TableName& name) {
        if (join() && join()->table == name) {
            listTables();
            Q_EMIT changed();
        }
    });
    listTables();
}

void JoinEditor::listTables()
{
    const std::optional<SampleForm::Join> chosen = join();
    const QSignalBlocker quiet(this);
    m_table->clear();
    m_names.clear();
    m_table->addItem("no other table");
    for (const auto& [name, state] : m_workspace->tables()) {
        m_names.push_back(name);
        m_table->addItem(qs(name.text()));
    }
    setJoin(chosen);
}

void JoinEditor::listColumns()
{
    const QSignalBlocker quiet(m_column);
    m_column->clear();
    const std::optional<SampleForm::Join> chosen = join();
    m_on->setVisible(chosen.has_value());
    m_column->setVisible(chosen.has_value());
    const SnapshotPtr table = chosen ? m_workspace->stateOf(chosen->table).snapshot : nullptr;
    if (!table)
        return;
    m_column->addItems(qs(columnNames(table->definition->allColumns())));
    m_column->setCurrentText(qs(table->definition->bucketColumns).value(0));
    m_column->setCurrentText(qs(m_key));
}

std::optional<SampleForm::Join> JoinEditor::join() const
{
    if (m_table->currentIndex() < 1)
        return std::nullopt;
    return {{m_names[m_table->currentIndex() - 1], m_column->currentText().toStdString()}};
}

void JoinEditor::setJoin(const std::optional<SampleForm::Join>& join)
{
    m_table->setCurrentIndex(join ? std::max(0, m_table->findText(qs(join->table.text()))) : 0);
    if (join)
        m_column->setCurrentText(qs(join->column));
}

} // namespace bucketscope::ui

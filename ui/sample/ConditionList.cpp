#include "ui/sample/ConditionList.h"

#include "ui/widgets/Controls.h"

#include <QComboBox>

#include <algorithm>

namespace bucketscope::ui {

ConditionList::ConditionList() : m_layout(makeColumn(this, 4))
{
    QPushButton* more = makeButton("+ Add condition", Look::Link);
    m_layout->addWidget(more, 0, Qt::AlignLeft);
    connect(more, &QPushButton::clicked, this, &ConditionList::add);
}

void ConditionList::clear()
{
    for (const Row& row : std::exchange(m_rows, {}))
        delete row.widget;
}

SampleForm::Condition ConditionList::conditionOf(const Row& row)
{
    return {row.column->currentText().toStdString(),
            static_cast<SampleForm::Condition::Test>(row.test->currentIndex()),
            row.value->currentText().toStdString()};
}

std::vector<SampleForm::Condition> ConditionList::conditions() const
{
    std::vector<SampleForm::Condition> conditions(m_rows.size());
    std::ranges::transform(m_rows, conditions.begin(), conditionOf);
    return conditions;
}

void ConditionList::add()
{
    const TableDefinition& table = *m_table->definition;
    Row row{nullptr, makeChoice("Condition column", qs(columnNames(table.allColumns()))),
            makeChoice("Condition test",
                       {"=", "≠", "<", "≤", ">", "≥", "contains", "is NULL", "not NULL"}),
            makeChoice("Condition value")};
    row.value->setEditable(true);
    row.value->setInsertPolicy(QComboBox::NoInsert);
    row.value->setCompleter(nullptr); // It would change the case of what is typed.
    for (QComboBox* choice : {row.column, row.value})
        choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QPushButton* remove = makeButton("✕", Look::Link);
    remove->setAccessibleName("Remove condition");
    remove->setFixedWidth(22);
    row.test->setFixedWidth(row.test->sizeHint().width());
    row.widget = makeRow({row.column, row.test, row.value, remove});
    m_layout->insertWidget(m_rows.size(), row.widget);
    m_rows.push_back(row);
    if (!table.partitionColumns.empty())
        row.column->setCurrentIndex(table.columns.size());
    offerValues(row);

    connect(row.column, &QComboBox::currentIndexChanged, this, [this, row] { offerValues(row); });
    connect(row.test, &QComboBox::currentIndexChanged, this,
            [row] { row.value->setEnabled(conditionOf(row).takesValue()); });
    for (const QComboBox* choice : {row.column, row.test, row.value})
        connect(choice, &QComboBox::currentTextChanged, this, &ConditionList::changed);
    connect(remove, &QPushButton::clicked, this, [this, row] {
        std::erase_if(m_rows, [&](const Row& each) { return each.widget == row.widget; });
        row.widget->deleteLater();
        Q_EMIT changed();
    });
    row.column->setFocus();
    Q_EMIT changed();
}

void ConditionList::offerValues(const Row& row) const
{
    QStringList values;
    if (const auto level =
            findColumn(m_table->definition->partitionColumns, conditionOf(row).column)) {
        for (const Partition& partition : m_table->partitions) {
            if (partition.values[*level])
                values << qs(*partition.values[*level]);
        }
    }
    values.removeDuplicates();
    row.value->clear();
    row.value->addItems(values);
}

} // namespace bucketscope::ui

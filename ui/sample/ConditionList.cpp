#include "ui/sample/ConditionList.h"

#include "core/analysis/sample/CommonValues.h"
#include "core/analysis/sample/Conditions.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Task.h"

#include <QComboBox>
#include <QLineEdit>

#include <algorithm>
#include <array>

namespace bucketscope::ui {

namespace {

using Test = SampleForm::Condition::Test;

constexpr std::array testNames = {"=", "≠", "<", "≤", ">", "≥", "contains", "is NULL", "not NULL"};

QString hintFor(const Type& type)
{
    if (type.isTemporal())
        return type.is(TypeKind::Date) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss";
    if (type.is(TypeKind::Boolean))
        return "true or false";
    return type.isNumber() ? "number" : "text";
}

} // namespace

ConditionList::ConditionList()
    : m_layout(makeColumn(this, 3)), m_more(makeButton("+ Add condition", Look::Link))
{
    m_layout->addWidget(m_more, 0, Qt::AlignLeft);
    connect(m_more, &QPushButton::clicked, this, &ConditionList::addBlank);
}

void ConditionList::setTables(const Warehouse& warehouse, const SampleRequest& tables)
{
    m_warehouse = warehouse;
    m_tables = tables;
    if (std::exchange(m_columns, tables.columns()) != m_columns) {
        std::vector<SampleForm::Condition> kept = conditions();
        std::erase_if(kept,
                      [this](const auto& each) { return !findColumn(m_columns, each.column); });
        setConditions(kept);
    }
}

void ConditionList::setConditions(const std::vector<SampleForm::Condition>& conditions)
{
    for (const Row& row : std::exchange(m_rows, {}))
        delete row.widget;
    for (const SampleForm::Condition& condition : conditions)
        add(condition);
}

SampleForm::Condition ConditionList::conditionOf(const Row& row)
{
    return {row.column->currentText().toStdString(),
            static_cast<Test>(row.test->currentData().toInt()),
            row.value->currentText().toStdString(),
            !row.connective->isHidden() && row.connective->currentIndex() == 1};
}

std::vector<SampleForm::Condition> ConditionList::conditions() const
{
    std::vector<SampleForm::Condition> conditions(m_rows.size());
    std::ranges::transform(m_rows, conditions.begin(), conditionOf);
    return conditions;
}

void ConditionList::addBlank()
{
    const TableDefinition& table = *m_tables.table->definition;
    if (table.partitionColumns.empty() || !m_rows.empty() || m_tables.table->partitions.empty()) {
        add({table.columns.front().name});
    } else {
        add({table.partitionColumns.front().name, Test::Equal,
             m_tables.table->partitions.front().values.front().value_or("")});
    }
    m_rows.back().column->setFocus();
    Q_EMIT changed();
}

void ConditionList::add(const SampleForm::Condition& condition)
{
    Row row{new QWidget, makeChoice("And or or", {"and", "or"}),
            makeChoice("Condition column", qs(columnNames(m_columns))),
            makeChoice("Condition test"), makeChoice("Condition value")};
    row.suggesting = new Task(row.widget);
    row.value->setEditable(true);
    row.value->setInsertPolicy(QComboBox::NoInsert);
    row.value->setCompleter(nullptr); // It would change the case of what is typed.
    for (QComboBox* choice : {row.column, row.value})
        choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QPushButton* cross = makeButton("✕", Look::Link);
    cross->setAccessibleName("Remove condition");
    cross->setFixedWidth(22);
    row.connective->setToolTip("AND binds more tightly than OR");
    QVBoxLayout* lines = makeColumn(row.widget, 3);
    lines->addWidget(row.connective, 0, Qt::AlignLeft);
    lines->addWidget(makeRow({row.column, row.test, row.value, cross}));
    row.connective->setHidden(m_rows.empty());
    m_layout->insertWidget(m_rows.size(), row.widget);
    m_rows.push_back(row);
    // New widgets come last in the window. This moves them after the button, and it after them.
    setTabOrder({m_more, row.connective, row.column, row.test, row.value, cross, m_more});

    // A saved sample may name a column that is gone, and the form then says so.
    if (!findColumn(m_columns, condition.column))
        row.column->addItem(qs(condition.column));
    row.connective->setCurrentIndex(condition.alternative ? 1 : 0);
    row.column->setCurrentText(qs(condition.column));
    connect(row.test, &QComboBox::currentIndexChanged, this,
            [row] { row.value->setEnabled(conditionOf(row).takesValue()); });
    adaptToColumn(row);
    row.test->setCurrentText(testNames[static_cast<int>(condition.test)]);
    row.value->setEditText(qs(condition.value));

    connect(row.column, &QComboBox::currentIndexChanged, this, [this, row] { adaptToColumn(row); });
    for (const QComboBox* choice : {row.connective, row.column, row.test, row.value})
        connect(choice, &QComboBox::currentTextChanged, this, &ConditionList::changed);
    connect(cross, &QPushButton::clicked, this, [this, row] { remove(row.widget); });
}

void ConditionList::remove(const QWidget* widget)
{
    const auto row = std::ranges::find(m_rows, widget, &Row::widget);
    m_more->setFocus();
    row->widget->hide();
    row->widget->deleteLater();
    m_rows.erase(row);
    if (!m_rows.empty())
        m_rows.front().connective->hide();
    Q_EMIT changed();
}

void ConditionList::adaptToColumn(const Row& row) const
{
    const auto index = findColumn(m_columns, conditionOf(row).column);
    const Type type = index ? m_columns[*index].type : Type{TypeKind::String};
    const QString test = row.test->currentText();
    row.test->clear();
    for (const Test each : testsFor(type))
        row.test->addItem(testNames[static_cast<int>(each)], static_cast<int>(each));
    row.test->setCurrentText(test);
    row.test->setFixedWidth(row.test->sizeHint().width());
    row.value->clear();
    row.value->lineEdit()->setPlaceholderText(hintFor(type));
    row.suggesting->abandon();
    if (index && !type.isNested() && !type.is(TypeKind::Binary))
        suggest(row);
}

void ConditionList::suggest(const Row& row) const
{
    std::string column = conditionOf(row).column;
    SnapshotPtr table = m_tables.table;
    if (!findColumn(table->definition->allColumns(), column)) {
        table = m_tables.joined;
        column.erase(0, table->name.table.size() + 1);
    }
    row.suggesting->start(
        [warehouse = *m_warehouse, table, column](const Job& job) {
            return suggestValues(warehouse, *table, column, job);
        },
        [choice = row.value](const Result<std::vector<std::string>>& values) {
            // The first item would otherwise replace what has been typed meanwhile.
            const QSignalBlocker quiet(choice);
            const QString typed = choice->currentText();
            choice->addItems(qs(values.ValueOr(std::vector<std::string>())));
            choice->setCurrentIndex(choice->findText(typed));
            choice->setEditText(typed);
        });
}

} // namespace bucketscope::ui

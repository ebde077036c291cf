#include "ui/sample/ShowEditor.h"

#include "ui/widgets/ColumnPicker.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QSpinBox>

namespace bucketscope::ui {

namespace {

using Function = SampleForm::Summary::Function;

/// Keeps the current item if it is still there, and otherwise takes the one at `fallback`.
void offer(QComboBox* choice, const QStringList& items, qsizetype fallback)
{
    const QSignalBlocker quiet(choice);
    const qsizetype kept = items.indexOf(choice->currentText());
    choice->clear();
    choice->addItems(items);
    choice->setCurrentIndex(kept < 0 ? fallback : kept);
}

} // namespace

ShowEditor::ShowEditor()
    : m_kind(new Segments({"Rows", "Summary"})),
      m_columns(new ColumnPicker("Columns to show", "all columns")),
      m_function(makeChoice("Function", {"count", "sum", "average", "min", "max", "distinct"})),
      m_measured(makeChoice("Measured column")), m_groups(new ColumnPicker("Groups", "no groups")),
      m_order(makeChoice("Order by")),
      m_direction(makeChoice("Direction", {"ascending", "descending"})),
      m_limit(makeNumber("Limit", 0, 999'999'999, 0))
{
    m_kind->setAccessibleName("Show");
    m_limit->setSpecialValueText("no limit");
    m_limit->setFixedWidth(92);
    for (QComboBox* choice : {m_function, m_direction})
        choice->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_order->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_groupsRow = makeRow({new Label("by"), m_groups});
    m_summaryRow = makeRow({m_function, new Label("of"), m_measured, nullptr});

    QVBoxLayout* column = makeColumn(this, 4);
    column->addWidget(makeRow({m_kind, m_columns, m_groupsRow, nullptr}));
    column->addWidget(m_summaryRow);
    column->addSpacing(4);
    column->addWidget(Label::heading("Order and limit"));
    column->addWidget(makeRow({m_order, m_direction, m_limit}));
    adapt();

    connect(m_kind, &Segments::changed, this, &ShowEditor::adapt);
    connect(m_groups, &ColumnPicker::changed, this, &ShowEditor::adapt);
    connect(m_columns, &ColumnPicker::changed, this, &ShowEditor::changed);
    connect(m_limit, &QSpinBox::valueChanged, this, &ShowEditor::changed);
    connect(m_function, &QComboBox::currentIndexChanged, this, &ShowEditor::adapt);
    connect(m_measured, &QComboBox::currentIndexChanged, this, &ShowEditor::adapt);
    for (const QComboBox* choice : {m_order, m_direction}) {
        connect(choice, &QComboBox::currentIndexChanged, this, [this] {
            m_direction->setEnabled(m_order->currentIndex() > 0);
            Q_EMIT changed();
        });
    }
}

void ShowEditor::setColumns(const Schema& columns)
{
    if (std::exchange(m_schema, columns) == columns)
        return;
    const QSignalBlocker quiet(this);
    m_columns->setColumns(columnNames(columns));
    m_groups->setColumns(columnNames(columns));
}

SampleForm::Summary ShowEditor::summary() const
{
    const auto function = static_cast<Function>(m_function->currentIndex());
    return {function, function == Function::Count ? "" : m_measured->currentText().toStdString(),
            m_groups->picked()};
}

void ShowEditor::adapt()
{
    const bool summarizes = m_kind->current() == 1;
    m_columns->setVisible(!summarizes);
    m_groupsRow->setVisible(summarizes);
    m_summaryRow->setVisible(summarizes);

    const SampleForm::Summary before = summary();
    const bool counts = before.function == Function::Count;
    QStringList suitable;
    qsizetype likeliest = -1; // Ids tend to be whole and to come first, unlike amounts.
    for (const Column& column : m_schema) {
        if (column.type.isNumber() && !column.type.isInteger())
            likeliest = suitable.size();
        if (before.accepts(column.type))
            suitable << qs(column.name);
    }
    if (counts)
        offer(m_measured, {"rows"}, 0);
    else
        offer(m_measured, suitable, likeliest < 0 ? suitable.size() - 1 : likeliest);
    m_measured->setEnabled(!counts);

    const bool byMeasure = summarizes && m_order->currentText().endsWith(')');
    const QStringList orders = summarizes ? QStringList("by group") + qs(before.groups) +
                                                QStringList(qs(summary().caption()))
                                          : QStringList("as drawn") + qs(columnNames(m_schema));
    offer(m_order, orders, byMeasure ? orders.size() - 1 : 0);
    m_direction->setEnabled(m_order->currentIndex() > 0);
    Q_EMIT changed();
}

void ShowEditor::fill(SampleForm& form) const
{
    if (m_kind->current() == 1)
        form.summary = summary();
    else
        form.columns = m_columns->picked();
    if (m_order->currentIndex() > 0)
        form.order = {m_order->currentText().toStdString(), m_direction->currentIndex() == 1};
    if (m_limit->value() > 0)
        form.limit = m_limit->value();
}

void ShowEditor::setForm(const SampleForm& form)
{
    const SampleForm::Summary summary = form.summary.value_or(SampleForm::Summary());
    m_kind->setCurrent(form.summary ? 1 : 0);
    m_columns->setPicked(form.columns);
    m_groups->setPicked(summary.groups);
    m_function->setCurrentIndex(static_cast<int>(summary.function));
    if (summary.function != Function::Count)
        m_measured->setCurrentIndex(m_measured->findText(qs(summary.column)));
    m_order->setCurrentIndex(form.order ? std::max(0, m_order->findText(qs(form.order->name))) : 0);
    m_direction->setCurrentIndex(form.order && form.order->descending ? 1 : 0);
    m_limit->setValue(form.limit.value_or(0));
}

} // namespace bucketscope::ui

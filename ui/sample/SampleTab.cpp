#include "ui/sample/SampleTab.h"

#include "core/sql/Printer.h"
#include "ui/sample/ConditionList.h"
#include "ui/sample/MethodEditor.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/ColumnPicker.h"
#include "ui/widgets/ResultCard.h"
#include "ui/widgets/ScanView.h"
#include "ui/widgets/SqlText.h"
#include "ui/widgets/Task.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QSpinBox>

namespace bucketscope::ui {

namespace {

Result<QueryPlan> planLast(const Warehouse& warehouse,
                           const std::vector<sql::Statement>& statements, const Job& job)
{
    Session session(warehouse);
    for (size_t index = 0; index + 1 < statements.size(); ++index)
        ARROW_RETURN_NOT_OK(session.run(statements[index], job));
    return session.plan(std::get<sql::Query>(statements.back()), job);
}

} // namespace

SampleTab::SampleTab(Workspace* workspace)
    : TableTab(workspace), m_planning(new Task(this)), m_running(new Task(this)),
      m_formCard(new Card("Sample")), m_method(new MethodEditor), m_explanation(Label::paragraph()),
      m_conditions(new ConditionList),
      m_columns(new ColumnPicker("Columns to show", "all columns")),
      m_order(makeChoice("Order by")),
      m_direction(makeChoice("Direction", {"ascending", "descending"})),
      m_limit(makeNumber("Limit", 0, 999'999'999, 0)), m_sql(new SqlText("HiveQL of the sample")),
      m_run(makeButton("Run", Look::Primary)), m_planCard(new Card("Will read")),
      m_scan(new ScanView),
      m_result(new ResultCard("Result", m_running, workspace->warehouse().storage()))
{
    QPushButton* copy = makeButton("Copy");
    QPushButton* open = makeButton("Open in SQL");
    m_run->setShortcut(Qt::CTRL | Qt::Key_Return);
    m_run->setToolTip("Ctrl+Enter");
    setFocusProxy(m_run);
    m_actions = makeRow({m_run, copy, open, nullptr});
    m_formCard->setFixedWidth(fontMetrics().horizontalAdvance('0') * 44 + 30);
    m_formCard->body()->addWidget(makeScrolling(makeFields()), 1);
    m_formCard->body()->addWidget(m_actions);
    m_planCard->body()->addWidget(m_scan);

    auto* right = new QWidget;
    QVBoxLayout* column = makeColumn(right, 10);
    column->addWidget(m_planCard);
    column->addWidget(m_result, 1);
    QWidget* row = makeRow({m_formCard, right});
    row->layout()->setSpacing(10);
    makeColumn(content())->addWidget(row);

    connect(m_method, &MethodEditor::changed, this, &SampleTab::formChanged);
    connect(m_conditions, &ConditionList::changed, this, &SampleTab::formChanged);
    connect(m_columns, &ColumnPicker::changed, this, &SampleTab::formChanged);
    connect(m_order, &QComboBox::currentIndexChanged, this, &SampleTab::formChanged);
    connect(m_direction, &QComboBox::currentIndexChanged, this, &SampleTab::formChanged);
    connect(m_limit, &QSpinBox::valueChanged, this, &SampleTab::formChanged);
    connect(m_run, &QPushButton::clicked, this, &SampleTab::run);
    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(m_sql->toPlainText()); });
    connect(open, &QPushButton::clicked, this,
            [this] { Q_EMIT sqlRequested(m_sql->toPlainText()); });
}

QWidget* SampleTab::makeFields()
{
    m_limit->setSpecialValueText("no limit");
    m_limit->setFixedWidth(92);
    m_order->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_direction->setFixedWidth(m_direction->sizeHint().width());
    m_sql->setReadOnly(true);
    m_sql->setMinimumHeight(90);
    m_sql->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page, 4);
    const auto addSection = [column](const QString& title, QWidget* widget, int stretch = 0) {
        column->addSpacing(5);
        column->addWidget(Label::heading(title));
        column->addWidget(widget, stretch);
    };
    addSection("Method", m_method);
    column->addWidget(m_explanation);
    addSection("Where", m_conditions);
    addSection("Show", makeRow({m_columns, nullptr}));
    addSection("Order and limit", makeRow({m_order, m_direction, m_limit}));
    addSection("HiveQL", m_sql, 1);
    return page;
}

void SampleTab::showTable()
{
    const SnapshotPtr previous = std::exchange(m_formTable, nullptr);
    const TableDefinition& definition = *table()->definition;
    m_conditions->setTable(table());
    if (!previous || previous->folder != table()->folder || *previous->definition != definition) {
        const std::vector<std::string> columns = columnNames(definition.allColumns());
        m_formCard->setTitle("Sample " + qs(table()->name.text()));
        m_method->setTable(definition);
        m_conditions->clear();
        m_columns->setPicked({});
        m_columns->setColumns(columns);
        m_order->clear();
        m_order->addItems(QStringList("as drawn") + qs(columns));
        m_limit->setValue(0);
        m_running->abandon();
        m_sqlOfResult.clear();
        m_result->setTitle("Result");
        m_result->showNothing("Press Run to draw the sample.");
    }
    m_formTable = table();
    formChanged();
}

SampleForm SampleTab::form() const
{
    SampleForm form = m_method->form();
    form.columns = m_columns->picked();
    form.conditions = m_conditions->conditions();
    if (m_order->currentIndex() > 0)
        form.order = {m_order->currentText().toStdString(), m_direction->currentIndex() == 1};
    if (m_limit->value() > 0)
        form.limit = m_limit->value();
    return form;
}

void SampleTab::formChanged()
{
    if (!m_formTable)
        return;
    const SampleForm sample = form();
    const auto statements = sampleStatements(sample, m_formTable->name, *m_formTable->definition);
    m_statements = statements.ValueOr(std::vector<sql::Statement>());
    QStringList lines;
    for (const sql::Statement& statement : m_statements)
        lines << qs(sql::print(statement)) + ';';
    m_sql->setPlainText(lines.join('\n'));
    m_explanation->setText(qs(explainSample(sample, *m_formTable->definition)));
    m_direction->setEnabled(sample.order.has_value());
    m_actions->setEnabled(statements.ok());
    if (!m_sqlOfResult.isEmpty()) {
        const bool stale = m_sqlOfResult != m_sql->toPlainText();
        m_result->message()->say(
            stale ? "These rows are from before the form changed. Run again to renew them." : "",
            Label::Tone::Warning);
    }
    if (statements.ok())
        plan();
    else
        refuse(statements.status());
}

void SampleTab::refuse(const Status& status)
{
    m_planning->abandon();
    m_planCard->setTitle("This sample cannot run");
    m_scan->showNothing(qs(status.message()));
}

void SampleTab::plan()
{
    m_planning->start([warehouse = workspace()->warehouse(), statements = m_statements](
                          const Job& job) { return planLast(warehouse, statements, job); },
                      [this](const Result<QueryPlan>& plan) {
                          if (!plan.ok()) {
                              refuse(plan.status());
                              return;
                          }
                          const ScanPlan& scan = plan->scans.front();
                          m_planCard->setTitle("Will read " + ScanView::files(scan),
                                               ScanView::bytes(scan));
                          m_scan->setScan(scan);
                      });
}

void SampleTab::run()
{
    m_sqlOfResult.clear();
    m_result->setTitle("Result");
    m_result->showNothing({});
    m_running->start(running(workspace()->warehouse(), m_statements),
                     [this, sql = m_sql->toPlainText()](const Result<StatementResult>& result) {
                         if (!result.ok()) {
                             m_result->showFailure(result.status());
                             return;
                         }
                         m_sqlOfResult = sql;
                         m_result->setTitle("Result", summarize(*result));
                         m_result->showResult(*result, qs(m_formTable->name.table) + "_sample");
                         if (sql != m_sql->toPlainText())
                             formChanged();
                     });
}

} // namespace bucketscope::ui

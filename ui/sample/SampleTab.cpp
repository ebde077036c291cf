#include "ui/sample/SampleTab.h"

#include "core/cluster/Cluster.h"
#include "ui/remote/RunOnButton.h"
#include "ui/sample/ConditionList.h"
#include "ui/sample/JoinEditor.h"
#include "ui/sample/MethodEditor.h"
#include "ui/sample/SampleResult.h"
#include "ui/sample/SavedSamplesButton.h"
#include "ui/sample/ShowEditor.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/ScanView.h"
#include "ui/widgets/SqlText.h"
#include "ui/widgets/Task.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QScopedValueRollback>

namespace bucketscope::ui {

SampleTab::SampleTab(Workspace* workspace)
    : TableTab(workspace), m_planning(new Task(this)), m_formCard(new Card("Sample")),
      m_saved(new SavedSamplesButton([this] { return request().form; })),
      m_method(new MethodEditor), m_join(new JoinEditor(workspace)),
      m_explanation(Label::paragraph()), m_conditions(new ConditionList), m_show(new ShowEditor),
      m_support(makeButton({}, Look::Link)), m_sql(new SqlText("HiveQL of the sample")),
      m_copied(Label::paragraph()), m_planCard(new Card("Will read")), m_runOn(new RunOnButton),
      m_scan(new ScanView), m_result(new SampleResult(workspace->warehouse().storage()))
{
    m_formCard->setFixedWidth(fontMetrics().horizontalAdvance('0') * 44 + 30);
    m_formCard->header()->addWidget(m_saved);
    m_formCard->body()->addWidget(makeScrolling(makeFields()), 1);
    m_formCard->body()->addWidget(m_copied);
    m_formCard->body()->addWidget(m_actions = makeActions());
    m_planCard->header()->addWidget(m_runOn);
    m_planCard->body()->addWidget(m_scan);

    auto* right = new QWidget;
    QVBoxLayout* column = makeColumn(right, 10);
    column->addWidget(m_planCard);
    column->addWidget(m_result, 1);
    QWidget* row = makeRow({m_formCard, right});
    row->layout()->setSpacing(10);
    makeColumn(content())->addWidget(row);
    setFocusProxy(m_saved); // The first control, since Tab skips all that come before the proxy.

    connect(m_method, &MethodEditor::changed, this, &SampleTab::formChanged);
    connect(m_join, &JoinEditor::changed, this, &SampleTab::formChanged);
    connect(m_conditions, &ConditionList::changed, this, &SampleTab::formChanged);
    connect(m_show, &ShowEditor::changed, this, &SampleTab::formChanged);
    connect(m_runOn, &RunOnButton::changed, this, [this] {
        m_result->clear("Press Run to draw the sample.");
        formChanged();
    });
    connect(m_saved, &SavedSamplesButton::chosen, this, &SampleTab::setForm);
    connect(m_support, &QPushButton::clicked, this, [this] {
        m_showsSupport = !m_showsSupport;
        formChanged();
    });
    connect(m_result, &SampleResult::roomWanted, this, [this](bool wanted) {
        m_planCard->setMaximumHeight(wanted ? height() * 3 / 10 : QWIDGETSIZE_MAX);
    });
    connect(m_result, &SampleResult::alternativeChosen, this, [this](const SampleForm& form) {
        setForm(form);
        run();
    });
}

QWidget* SampleTab::makeFields()
{
    m_sql->setReadOnly(true);
    m_sql->setMinimumHeight(80);
    m_sql->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page, 4);
    const auto addSection = [column](QWidget* title, QWidget* widget, int stretch = 0) {
        column->addSpacing(column->isEmpty() ? 0 : 4);
        column->addWidget(title);
        column->addWidget(widget, stretch);
    };
    addSection(Label::heading("Method"), m_method);
    column->addWidget(m_join);
    column->addWidget(m_explanation);
    addSection(Label::heading("Where"), m_conditions);
    addSection(Label::heading("Show"), m_show);
    addSection(makeRow({Label::heading("HiveQL"), nullptr, m_support}), m_sql, 1);
    return page;
}

QWidget* SampleTab::makeActions()
{
    QPushButton* start = makeButton("Run", Look::Primary);
    QPushButton* copy = makeButton("Copy");
    QPushButton* dialects = makeButton("Copy as", Look::Menu);
    QPushButton* open = makeButton("Open in SQL");
    start->setShortcut(Qt::CTRL | Qt::Key_Return);
    start->setToolTip("Ctrl+Enter");
    dialects->setMenu(new QMenu(dialects));
    for (const auto& [name, engine] :
         {std::pair("Hive", Engine::Hive), std::pair("Spark", Engine::Spark),
          std::pair("Trino", Engine::Trino)})
        dialects->menu()->addAction(name, this, [this, engine] { copyAs(engine); });

    connect(start, &QPushButton::clicked, this, &SampleTab::run);
    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(m_sql->toPlainText()); });
    connect(open, &QPushButton::clicked, this,
            [this] { Q_EMIT sqlRequested(m_sql->toPlainText()); });
    return makeRow({start, copy, dialects, open, nullptr});
}

void SampleTab::showTable()
{
    const auto pathOf = [](const SnapshotPtr& each) { return childPath(each->folder, each->part); };
    if (m_formTable)
        m_drafts[pathOf(m_formTable)] = {m_formTable->definition, request().form};
    const SnapshotPtr previous = std::exchange(m_formTable, table());
    const auto draft = m_drafts.find(pathOf(table()));
    const bool isKnown =
        draft != m_drafts.end() && *draft->second.definition == *table()->definition;
    if (isKnown && pathOf(previous) == pathOf(table())) {
        formChanged();
        return;
    }
    m_formCard->setTitle("Sample " + qs(table()->name.text()));
    m_saved->setTable(*table());
    m_result->clear("Press Run to draw the sample.");
    {
        const QScopedValueRollback filling(m_filling, true);
        m_method->setTable(*table());
    }
    setForm(isKnown ? draft->second.form : m_method->form());
}

SampleRequest SampleTab::tables() const
{
    SampleRequest request{m_method->form(), m_formTable};
    if (request.form.method == SampleForm::Method::Bucket)
        request.form.join = m_join->join();
    if (request.form.join)
        request.joined = workspace()->stateOf(request.form.join->table).snapshot;
    return request;
}

SampleRequest SampleTab::request() const
{
    SampleRequest request = tables();
    request.form.conditions = m_conditions->conditions();
    m_show->fill(request.form);
    return request;
}

void SampleTab::setForm(const SampleForm& form)
{
    {
        const QScopedValueRollback filling(m_filling, true);
        m_method->setForm(form);
        m_join->setJoin(form.join);
        m_conditions->setConditions({});
        offerColumns();
        m_conditions->setConditions(form.conditions);
        m_show->setForm(form);
    }
    formChanged();
}

void SampleTab::offerColumns()
{
    const QScopedValueRollback filling(m_filling, true);
    const SampleRequest sources = tables();
    m_join->setVisible(sources.form.method == SampleForm::Method::Bucket);
    m_join->setKey(qs(sources.form.key).value(0).toStdString());
    m_conditions->setTables(workspace()->warehouse(), sources);
    m_show->setColumns(sources.columns());
}

void SampleTab::formChanged()
{
    if (!m_formTable || m_filling)
        return;
    offerColumns();
    const SampleRequest wanted = request();
    const Result<SampleQueries> queries = SampleQueries::of(wanted);
    m_queries = queries.ok() ? std::optional(*queries) : std::nullopt;
    m_sql->setPlainText(m_queries ? qs(m_queries->script(m_showsSupport)) : "");
    m_support->setText(m_showsSupport ? "Hide supporting queries" : "Show supporting queries");
    m_support->setVisible(wanted.form.summary || wanted.form.limit);
    m_explanation->setText(qs(explainSample(wanted)));
    m_copied->say({});
    m_actions->setEnabled(queries.ok());
    m_result->setCurrentScript(m_queries ? m_queries->script() : "");
    if (queries.ok())
        plan();
    else
        refuse(queries.status());
}

void SampleTab::refuse(const Status& status)
{
    m_planning->abandon();
    m_planCard->setTitle("This sample cannot run");
    m_scan->showNothing(qs(status.message()), true);
}

void SampleTab::plan()
{
    if (const auto& cluster = m_runOn->cluster()) {
        m_planning->abandon();
        m_planCard->setTitle("Will run on " + qs(cluster->connection().server()));
        m_scan->showNothing("The cluster reads its own " + qs(m_formTable->name.text()) +
                                ". If it has none yet, choose File, Register on cluster.",
                            false);
        return;
    }
    m_planning->start([warehouse = workspace()->warehouse(), queries = *m_queries](
                          const Job& job) { return planSample(warehouse, queries, job); },
                      [this](const Result<QueryPlan>& plan) {
                          if (!plan.ok()) {
                              refuse(plan.status());
                              return;
                          }
                          const ScanPlan& scan = plan->scans.front();
                          QString remark = ScanView::bytes(scan);
                          if (const ScanPlan& other = plan->scans.back(); &other != &scan)
                              remark += " · and " + ScanView::files(other) + " of " +
                                        qs(other.table->name.table);
                          m_planCard->setTitle("Will read " + ScanView::files(scan), remark);
                          m_scan->setScan(scan);
                      });
}

void SampleTab::run()
{
    if (m_queries && m_runOn->cluster())
        m_result->runOn(m_runOn->cluster(), workspace()->warehouse(), *m_queries);
    else if (m_queries)
        m_result->run(workspace()->warehouse(), *m_queries);
}

void SampleTab::copyAs(Engine engine)
{
    const Result<Translation> translation = translateSample(*m_queries, engine);
    if (!translation.ok()) {
        m_copied->say("Nothing was copied. " + qs(translation.status().message()),
                      Label::Tone::Error);
        return;
    }
    QApplication::clipboard()->setText(qs(translation->sql));
    if (translation->caveat.empty())
        m_copied->say("Copied. It takes the same rows there.", Label::Tone::Good);
    else
        m_copied->say("Copied. " + qs(translation->caveat), Label::Tone::Warning);
}

} // namespace bucketscope::ui

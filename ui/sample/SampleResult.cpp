#include "ui/sample/SampleResult.h"

#include "core/base/Text.h"
#include "core/cluster/Handover.h"
#include "ui/sample/SummaryChart.h"
#include "ui/sample/SummaryGrid.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

namespace {

QString legendOf(const SampleSummary& summary, const SampleForm& form)
{
    QString text =
        qs(form.summary->caption()) + (summary.estimated ? ", estimated" : " in the sample");
    if (std::ranges::any_of(summary.rows, [](const SampleSummary::Row& row) {
            return row.estimate && row.estimate->margin > 0;
        }))
        text += " · blue line: 95% interval";
    return summary.compared ? text + " · orange mark: whole table" : text;
}

} // namespace

SampleResult::SampleResult(const StoragePtr& storage) : SampleResult(new Task(nullptr), storage) {}

SampleResult::SampleResult(Task* running, const StoragePtr& storage)
    : ResultCard("Result", running, storage), m_running(running), m_rows(findChild<Grid*>()),
      m_yield(Label::paragraph()), m_caveat(Label::paragraph()), m_stale(Label::paragraph()),
      m_random(makeButton("Draw a random sample instead", Look::Link)),
      m_view(new Segments({"Table", "Chart"})), m_compare(makeButton("Compare with whole table")),
      m_comparison(Label::paragraph()), m_grid(new SummaryGrid), m_chart(new SummaryChart)
{
    m_running->setParent(this);
    m_view->setAccessibleName("Summary view");
    m_tools = makeRow({m_view, m_compare, m_comparison, nullptr});
    static_cast<QBoxLayout*>(m_tools->layout())->setStretchFactor(m_comparison, 100);
    for (Label* label : {m_stale, m_yield, m_caveat})
        body()->insertWidget(body()->indexOf(m_rows), label);
    body()->insertWidget(body()->indexOf(m_rows), m_random, 0, Qt::AlignLeft);
    body()->addWidget(m_grid, 1);
    body()->addWidget(m_chart, 1);
    body()->addWidget(m_tools);
    arrange();

    connect(m_view, &Segments::changed, this, &SampleResult::arrange);
    connect(m_compare, &QPushButton::clicked, this, &SampleResult::compare);
    connect(m_random, &QPushButton::clicked, this,
            [this] { Q_EMIT alternativeChosen(SampleForm(*m_shown->drawn.yield.alternative)); });
}

void SampleResult::clear(const QString& hint)
{
    m_running->abandon();
    m_shown.reset();
    setTitle("Result");
    showNothing(hint);
    arrange();
}

void SampleResult::setCurrentScript(const std::string& script)
{
    m_currentScript = script;
    arrange();
}

void SampleResult::run(const Warehouse& warehouse, const SampleQueries& queries)
{
    clear({});
    m_running->start(
        [warehouse, queries](const Job& job) { return drawSample(warehouse, queries, job); },
        [this, warehouse, queries](const Result<DrawnSample>& drawn) {
            if (drawn.ok())
                present({warehouse, queries, *drawn});
            else
                showFailure(drawn.status());
        });
}

void SampleResult::runOn(const std::shared_ptr<Cluster>& cluster, const Warehouse& warehouse,
                         const SampleQueries& queries)
{
    clear({});
    m_running->start([cluster, warehouse, queries](
                         const Job& job) { return sampleOn(*cluster, warehouse, queries, job); },
                     [this, warehouse, queries](const Result<StatementResult>& result) {
                         if (result.ok())
                             present({warehouse, queries, {.result = *result}});
                         else
                             showFailure(result.status());
                     });
}

void SampleResult::compare()
{
    m_running->start(
        [shown = *m_shown](const Job& job) {
            return compareSample(shown.warehouse, shown.queries, shown.drawn, job);
        },
        [this](const Result<DrawnSample>& drawn) {
            if (drawn.ok())
                present({m_shown->warehouse, m_shown->queries, *drawn});
            else if (!drawn.status().IsCancelled())
                message()->say(qs(drawn.status().message()), Label::Tone::Error);
        });
}

void SampleResult::present(const Shown& shown)
{
    m_shown = shown;
    const SampleRequest& request = shown.queries.request();
    const DrawnSample& drawn = shown.drawn;
    showResult(drawn.result, qs(request.table->name.table) + "_sample");
    setTitle("Result", drawn.summary ? qs(request.form.summary->caption() + " from " +
                                          counted(drawn.sampledRows, "sampled row"))
                                     : summarize(drawn.result));
    if (drawn.summary) {
        const SummaryFigures figures(*drawn.summary, request.form);
        m_grid->setSummary(*drawn.summary, request.form, figures);
        m_chart->setFigures(figures, legendOf(*drawn.summary, request.form));
    }
    arrange();
}

void SampleResult::arrange()
{
    const DrawnSample* drawn = m_shown ? &m_shown->drawn : nullptr;
    const SampleSummary* summary = drawn && drawn->summary ? &*drawn->summary : nullptr;
    const SampleYield yield = drawn ? drawn->yield : SampleYield();
    const bool isStale = m_shown && m_shown->queries.script() != m_currentScript;
    m_stale->say(isStale ? "This is from before the form changed. Run again to renew it." : "",
                 Label::Tone::Warning);
    m_yield->say(qs(yield.asked + "\n" + yield.got).trimmed());
    m_caveat->say(qs(yield.why + " " + (summary ? summary->caveat : "")).trimmed(),
                  Label::Tone::Warning);
    m_random->setVisible(drawn && drawn->wantsAlternative);
    m_rows->setVisible(!summary);
    m_grid->setVisible(summary && m_view->current() == 0);
    m_chart->setVisible(summary && m_view->current() == 1);
    m_tools->setVisible(summary);
    Q_EMIT roomWanted(summary);
    m_compare->setVisible(summary && !summary->compared);
    m_comparison->say(summary ? qs(summary->comparison) : "");
}

} // namespace bucketscope::ui

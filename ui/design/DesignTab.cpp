#include "ui/design/DesignTab.h"

#include "core/analysis/design/Remedy.h"
#include "core/analysis/design/Rewrite.h"
#include "ui/design/AdvicePage.h"
#include "ui/design/DesignForm.h"
#include "ui/design/JoinPage.h"
#include "ui/design/Predicting.h"
#include "ui/design/PreviewPage.h"
#include "ui/design/RewriteDialog.h"
#include "ui/design/ScriptPage.h"
#include "ui/design/WorkloadPage.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Task.h"

#include <QStackedWidget>

namespace bucketscope::ui {

namespace {

const QString hint = "Nothing is written until you choose Rewrite. Row counts are exact, and sizes "
                     "are estimates.";

bool hasHeatmap(const Design& design)
{
    return !design.key.empty() && !design.partitions.empty();
}

} // namespace

DesignTab::DesignTab(Workspace* workspace)
    : TableTab(workspace), m_predicting(new Predicting(workspace, this)),
      m_remedying(new Task(this)), m_compacting(new Task(this, Task::Effect::Writes)),
      m_formCard(new Card("Design")), m_form(new DesignForm), m_note(Label::paragraph()),
      m_rewrite(makeButton("Rewrite…", Look::Primary)), m_compact(makeButton("Compact and repair")),
      m_pageChoice(new Segments({"Preview", "Recommend", "Queries", "Join", "Script"})),
      m_preview(new PreviewPage(m_predicting)), m_advice(new AdvicePage(workspace))
{
    QWidget* row = makeRow({makeFormCard(), makePages()});
    row->layout()->setSpacing(10);
    makeColumn(content())->addWidget(row);
    setFocusEntry(this, m_form);

    connect(m_form, &DesignForm::changed, this, &DesignTab::formChanged);
    connect(m_rewrite, &QPushButton::clicked, this, &DesignTab::rewriteRequested);
    connect(m_compact, &QPushButton::clicked, this, &DesignTab::compact);
    connect(m_compacting, &Task::busyChanged, m_compact, &QWidget::setDisabled);
    connect(m_predicting, &Predicting::predicted, this,
            [this](const Picture& picture) { setPrediction(picture.table); });
    connect(m_predicting, &Predicting::scanStarted, this, [this] { setPrediction(nullptr); });
    connect(m_predicting, &Predicting::failed, this, [this] { setPrediction(nullptr); });
    connect(m_preview, &PreviewPage::countChosen, this, [this](int buckets) {
        Design design = m_form->design();
        design.buckets = buckets;
        m_form->setDesign(design);
    });
    connect(workspace, &Workspace::checkChanged, this, &DesignTab::showToday);
}

QWidget* DesignTab::makeFormCard()
{
    QPushButton* reset = makeButton("Reset", Look::Link);
    reset->setToolTip("Back to today's layout");
    connect(reset, &QPushButton::clicked, this, [this] {
        m_form->setDesign(Design::of(*workspace()->selectedState().drawn()->definition));
    });
    m_compact->setToolTip("ALTER TABLE … CONCATENATE: keeps today's layout, makes one file of each "
                          "bucket's files, and moves rows that are out of place");
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page, 10);
    column->addWidget(m_form);
    column->addWidget(m_note);
    column->addStretch(1);

    m_formCard->setFixedWidth(fontMetrics().horizontalAdvance('0') * 31 + 30);
    m_formCard->header()->addWidget(reset);
    m_formCard->body()->addWidget(makeScrolling(page), 1);
    for (Task* task : {m_predicting->scanning(), m_remedying, m_compacting})
        m_formCard->body()->addWidget(new BusyBar(task, "Reading"));
    m_formCard->body()->addWidget(makeRow({m_rewrite, m_compact, nullptr}));
    return m_formCard;
}

QWidget* DesignTab::makePages()
{
    auto* workload = new WorkloadPage(workspace());
    m_pages = {m_advice, workload, new JoinPage(workspace()), new ScriptPage(workspace())};
    auto* stack = new QStackedWidget;
    stack->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    stack->addWidget(m_preview);
    for (DesignPage* page : m_pages) {
        stack->addWidget(page);
        connect(page, &DesignPage::designChosen, this, &DesignTab::tryDesign);
        connect(page, &DesignPage::sqlRequested, this, &DesignTab::sqlRequested);
    }
    auto* lower = new Segments({"Heatmap", "File sizes"});
    connect(lower, &Segments::changed, this,
            [this](int index) { m_preview->preferHeatmap(index == 0); });
    const auto offerLower = [this, lower] {
        const SnapshotPtr today = workspace()->selectedState().drawn();
        lower->setVisible(m_pageChoice->current() == Preview &&
                          (hasHeatmap(m_form->design()) ||
                           (today && hasHeatmap(Design::of(*today->definition)))));
    };
    connect(m_pageChoice, &Segments::changed, stack, &QStackedWidget::setCurrentIndex);
    connect(m_pageChoice, &Segments::changed, lower, offerLower);
    connect(m_form, &DesignForm::changed, lower, offerLower);
    connect(workload, &WorkloadPage::useFound, m_advice, &AdvicePage::assumeUse);

    auto* pages = new QWidget;
    QVBoxLayout* column = makeColumn(pages, 8);
    column->addWidget(makeRow({m_pageChoice, nullptr, lower}));
    column->addWidget(stack, 1);
    return pages;
}

void DesignTab::showTable()
{
    const SnapshotPtr previous = std::exchange(m_formTable, table());
    const auto waiting = std::exchange(m_waiting, {});
    const bool isAwaited = waiting && waiting->first == table()->name;
    m_compact->setVisible(checkRewritable(*table()).ok());
    showToday();
    if (isSameLayout(previous, table()) && !isAwaited)
        return formChanged();
    m_remedying->abandon();
    m_formCard->setTitle("Design", qs(table()->name.text()));
    m_form->setTable(*table());
    m_form->setDesign(isAwaited ? waiting->second
                                : Design::of(*workspace()->selectedState().drawn()->definition));
}

void DesignTab::showToday()
{
    if (table() && table() == workspace()->selectedTable())
        m_preview->showToday(workspace()->selectedState().drawn());
}

void DesignTab::formChanged()
{
    if (!m_formTable)
        return;
    const Design design = m_form->design();
    const Status status = definitionOf(*m_formTable->definition, design).status();
    m_note->say(status.ok() ? hint : qs(status.message()),
                status.ok() ? Label::Tone::Muted : Label::Tone::Error);
    m_preview->showCount(design.buckets);
    m_predicting->follow(m_formTable, design);
    for (DesignPage* page : m_pages)
        page->setInput(m_formTable, design);
}

void DesignTab::setPrediction(const SnapshotPtr& prediction)
{
    m_prediction = prediction;
    m_rewrite->setEnabled(prediction != nullptr);
    m_advice->setPlanned(prediction);
}

void DesignTab::tryDesign(const TableName& name, const Design& design)
{
    m_pageChoice->setCurrent(Preview);
    if (name == m_formTable->name)
        return m_form->setDesign(design);
    m_waiting = {name, design};
    workspace()->select(name);
}

void DesignTab::showRemedy(Finding::Kind kind)
{
    if (!table())
        return;
    m_pageChoice->setCurrent(Preview);
    m_note->say("Looking for the remedy…");
    m_remedying->start(
        [warehouse = workspace()->warehouse(), drawn = workspace()->selectedState().drawn(),
         name = table()->name, kind](const Job& job) -> Result<Remedy> {
            ARROW_ASSIGN_OR_RAISE(const OpenTable opened, warehouse.openTable(name, job));
            return remedyFor(warehouse.storage(), opened, *drawn, kind, job);
        },
        [this](const Result<Remedy>& remedy) {
            if (remedy.status().IsCancelled())
                return m_note->say(hint);
            if (!remedy.ok())
                return m_note->say(qs(remedy.status().message()), Label::Tone::Error);
            m_form->setDesign(remedy->design);
            m_note->say(qs(remedy->explanation), Label::Tone::Plain);
        });
}

RewriteDialog* DesignTab::makeRewriteDialog(const QString& ownFolder)
{
    return new RewriteDialog(workspace(), *m_formTable, m_form->design(), *m_prediction,
                             m_predicting->whatIf()->alteredColumn(), ownFolder, window());
}

void DesignTab::compact()
{
    m_compacting->start(running(workspace()->warehouse(), {sql::Concatenate{{m_formTable->name}}}),
                        [this](const Result<StatementResult>& result) {
                            if (result.status().IsCancelled())
                                return m_note->say("Cancelled. The table is as it was.");
                            if (!result.ok())
                                return m_note->say(qs(result.status().message()),
                                                   Label::Tone::Error);
                            m_note->say(qs(result->summary), Label::Tone::Plain);
                            workspace()->refresh();
                            Q_EMIT finished(qs(result->summary));
                        });
}

} // namespace bucketscope::ui

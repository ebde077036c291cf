#include "ui/sql/SqlTab.h"

#include "core/base/Text.h"
#include "core/cluster/Handover.h"
#include "core/sql/Parser.h"
#include "ui/remote/RunOnButton.h"
#include "ui/shell/Workspace.h"
#include "ui/sql/PlanCard.h"
#include "ui/sql/ScriptFile.h"
#include "ui/sql/SqlEditor.h"
#include "ui/widgets/Discard.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/ResultCard.h"
#include "ui/widgets/Task.h"

#include <QComboBox>
#include <QMenu>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>

namespace bucketscope::ui {

namespace {

constexpr auto historyKey = "script/history";
constexpr int historyLength = 30;
constexpr size_t longestRemembered = 20'000;
/// Each result holds memory or a scratch file.
constexpr size_t keptSteps = 50;

void remember(std::string_view script, const std::vector<sql::Span>& spans)
{
    const size_t length = spans.back().offset + spans.back().length - spans.front().offset;
    if (length > longestRemembered)
        return;
    const QString text = qs(script.substr(spans.front().offset, length)) + ';';
    QStringList history = QSettings().value(historyKey).toStringList();
    history.removeAll(text);
    history.prepend(text);
    QSettings().setValue(historyKey, history.mid(0, historyLength));
}

QSplitter* makeSplitter(Qt::Orientation orientation, QWidget* first, QWidget* second, int percent)
{
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(10);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setSizes({percent * 100, (100 - percent) * 100});
    return splitter;
}

} // namespace

SqlTab::SqlTab(Workspace* workspace)
    : m_workspace(workspace), m_session(workspace->warehouse()),
      m_task(new Task(this, Task::Effect::Writes)), m_editor(new SqlEditor(workspace)),
      m_file(new ScriptFile(m_editor)), m_runOn(new RunOnButton),
      m_database(makeChoice("Current database")), m_error(Label::paragraph()),
      m_stepChoice(makeChoice("Statement")),
      m_result(new ResultCard("Result", m_task, workspace->warehouse().storage())),
      m_plan(new PlanCard)
{
    auto* top = new QWidget;
    QVBoxLayout* editing = makeColumn(top);
    editing->addWidget(m_editor, 1);
    editing->addWidget(m_error);
    m_error->setAccessibleName("SQL error");
    m_error->hide();
    m_stepChoice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_result->body()->insertWidget(1, m_stepChoice);
    setFocusEntry(this, m_editor);

    QVBoxLayout* column = makeColumn(this, 8);
    column->setContentsMargins(0, 10, 0, 0);
    column->addWidget(makeButtons());
    column->addWidget(
        makeSplitter(Qt::Horizontal, makeSplitter(Qt::Vertical, top, m_result, 42), m_plan, 63), 1);
    startSession();

    connect(workspace, &Workspace::warehouseChanged, this, &SqlTab::startSession);
    connect(workspace, &Workspace::catalogChanged, this, &SqlTab::showDatabases);
    connect(m_editor, &SqlEditor::runRequested, this, &SqlTab::run);
    // They work wherever the focus is, while this tab is on show.
    for (const Qt::Key enter : {Qt::Key_Return, Qt::Key_Enter}) {
        new QShortcut(Qt::CTRL | enter, this, [this] { run(false); });
        new QShortcut(Qt::CTRL | Qt::SHIFT | enter, this, [this] { run(true); });
    }
    connect(m_stepChoice, &QComboBox::currentIndexChanged, this, &SqlTab::showStep);
    connect(m_database, &QComboBox::textActivated, this, [this](const QString& database) {
        const std::string script = "USE `" + database.toStdString() + '`';
        start(script, sql::splitScript(script));
    });
}

QWidget* SqlTab::makeButtons()
{
    QPushButton* runOne = makeButton("Run statement", Look::Primary);
    QPushButton* runAll = makeButton("Run all");
    QPushButton* history = makeButton("History", Look::Menu);
    QPushButton* open = makeButton("Open…");
    QPushButton* save = makeButton("Save");
    Label* fileName = Label::elided();
    runOne->setToolTip("Ctrl+Enter runs the selection, or the statement at the cursor");
    runAll->setToolTip("Ctrl+Shift+Enter");
    history->setMenu(new QMenu(history));
    fileName->setText(m_file->caption());

    connect(runOne, &QPushButton::clicked, this, [this] { run(false); });
    connect(runAll, &QPushButton::clicked, this, [this] { run(true); });
    connect(history->menu(), &QMenu::aboutToShow, this,
            [this, history] { fillHistory(history->menu()); });
    connect(open, &QPushButton::clicked, m_file, &ScriptFile::open);
    connect(save, &QPushButton::clicked, m_file, &ScriptFile::save);
    connect(m_file, &ScriptFile::captionChanged, fileName,
            [this, fileName] { fileName->setText(m_file->caption()); });
    for (QWidget* starter : std::initializer_list<QWidget*>{runOne, runAll, m_runOn, m_database})
        connect(m_task, &Task::busyChanged, starter, &QWidget::setDisabled);
    // A cluster has databases of its own, which USE chooses among.
    QWidget* database = makeRow({new Label("Database", Label::Tone::Muted), m_database});
    connect(m_runOn, &RunOnButton::changed, database,
            [this, database] { database->setHidden(m_runOn->cluster() != nullptr); });
    return makeRow({runOne, runAll, m_runOn, history, open, save, fileName, nullptr, database});
}

void SqlTab::startSession()
{
    m_task->abandon();
    m_session = Session(m_workspace->warehouse());
    present({m_session}, {}, 0);
    m_result->showNothing("Rows appear here.");
}

void SqlTab::showDatabases()
{
    m_database->clear();
    m_database->addItems(qs(m_workspace->databases()));
    m_database->setCurrentIndex(m_database->findText(qs(m_session.database())));
}

void SqlTab::fillHistory(QMenu* menu)
{
    menu->clear();
    for (const QString& text : QSettings().value(historyKey).toStringList()) {
        const QString caption = fontMetrics().elidedText(text.simplified(), Qt::ElideRight, 560);
        menu->addAction(plainCaption(caption), this,
                        [this, text] { m_editor->appendStatements(text); });
    }
    if (menu->isEmpty())
        menu->addAction("Nothing has run yet")->setEnabled(false);
}

void SqlTab::run(bool all)
{
    const std::string script = m_editor->script();
    const std::vector<sql::Span> spans =
        all ? sql::splitScript(script) : m_editor->chosenStatements();
    // A script may be writing, so a second one does not replace it.
    if (m_task->isBusy() || spans.empty())
        return;
    remember(script, spans);
    start(script, spans);
}

void SqlTab::start(const std::string& script, const std::vector<sql::Span>& spans)
{
    m_error->say({});
    m_editor->setExtraSelections({});
    m_task->start(
        [session = m_session, cluster = m_runOn->cluster(), script,
         spans](const Job& job) -> Result<Outcome> {
            return runStatements(session, cluster.get(), script, spans, job);
        },
        [this, script, count = spans.size()](const Result<Outcome>& outcome) {
            present(outcome.ok() ? *outcome
                                 : Outcome{.session = m_session, .failure = outcome.status()},
                    script, count);
        });
}

SqlTab::Outcome SqlTab::runStatements(Session session, Cluster* cluster, const std::string& script,
                                      const std::vector<sql::Span>& spans, const Job& job)
{
    Outcome outcome{std::move(session)};
    for (const sql::Span span : spans) {
        Result<StatementResult> result = cluster
                                             ? cluster->runAt(script, span, outcome.session, job)
                                             : outcome.session.runAt(script, span, job);
        outcome.failure = cluster ? afterCluster(result.status()) : result.status();
        if (!result.ok())
            break;
        outcome.changedWarehouse |= result->changedWarehouse;
        const QString text =
            qs(script.substr(span.offset, std::min<size_t>(span.length, 200))).simplified();
        outcome.steps.push_back(
            {QString("%1. %2").arg(++outcome.finished).arg(text), *std::move(result)});
        if (outcome.steps.size() > keptSteps)
            outcome.steps.erase(outcome.steps.begin());
    }
    return outcome;
}

void SqlTab::present(const Outcome& outcome, const std::string& script, size_t statements)
{
    m_session = outcome.session;
    m_stepChoice->clear();
    discard(std::exchange(m_steps, outcome.steps));
    for (const Step& step : m_steps)
        m_stepChoice->addItem(step.text);
    m_stepChoice->setCurrentIndex(m_stepChoice->count() - 1);
    m_stepChoice->setVisible(statements > 1 && !m_steps.empty());
    showDatabases();
    if (outcome.changedWarehouse)
        m_workspace->refresh();
    m_error->say({});
    if (outcome.failure.ok())
        return;

    const bool cancelled = outcome.failure.IsCancelled();
    std::string message = cancelled ? "Cancelled." : sql::describeError(outcome.failure, script);
    if (outcome.finished > 0)
        message += fmt::format("\n{} before it ran.", counted(outcome.finished, "statement"));
    m_error->say(qs(message), cancelled ? Label::Tone::Muted : Label::Tone::Error);
    if (const auto span = sql::spanOf(outcome.failure);
        span && !cancelled && script == m_editor->script())
        m_editor->markError(*span);
}

void SqlTab::showStep(int index)
{
    if (index < 0) {
        m_result->setTitle("Result");
        m_result->showNothing({});
        m_plan->setPlan({});
        return;
    }
    const StatementResult& result = m_steps[index].result;
    m_result->setTitle("Result", result.rows ? summarize(result) : QString());
    m_result->showResult(result, "result");
    m_plan->setPlan(result.plan);
}

} // namespace bucketscope::ui

#include "ui/learn/StepView.h"

#include "core/lessons/Classroom.h"
#include "ui/learn/ExerciseBox.h"
#include "ui/learn/Prose.h"
#include "ui/learn/Workbench.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Task.h"

#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QShortcut>
#include <QTimer>

#include <utility>

namespace bucketscope::ui {

using lessons::Exercise;

StepView::StepView()
    : m_task(new Task(this)), m_card(new Card("Step")),
      m_words(static_cast<QScrollArea*>(makeScrolling(new QWidget))), m_next(makeButton("Next")),
      m_bench(new Workbench)
{
    QPushButton* back = makeButton("Back");
    back->setToolTip("Alt+Left");
    m_next->setAccessibleName("Next");
    m_next->setToolTip("Alt+Right");
    m_card->header()->addWidget(back);
    m_card->header()->addWidget(m_next);
    m_card->body()->addWidget(m_words, 1);
    m_card->body()->addWidget(new BusyBar(m_task, "Running"));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(8);
    for (const auto& [half, share] : {std::pair<QWidget*, int>(m_card, 42), {m_bench, 58}}) {
        half->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        row->addWidget(half, share);
    }

    connect(back, &QPushButton::clicked, this, [this] { Q_EMIT turned(-1); });
    connect(m_next, &QPushButton::clicked, this, [this] { Q_EMIT turned(1); });
    for (const auto& [key, button] : {std::pair(Qt::Key_Left, back), {Qt::Key_Right, m_next}})
        connect(new QShortcut(Qt::ALT | key, this), &QShortcut::activated, button,
                &QPushButton::click);
    connect(m_bench, &Workbench::runRequested, this, &StepView::run);
}

void StepView::open(Place place)
{
    m_place = std::move(place);
    load(false);
}

void StepView::leave()
{
    m_task->abandon();
    m_place = {};
    showNotice({});
}

void StepView::reset()
{
    load(true);
}

void StepView::redraw()
{
    m_bench->redraw();
}

void StepView::load(bool isReset)
{
    m_card->setTitle(QString("Step %1 of %2").arg(m_place.step + 1).arg(m_place.steps));
    const bool leavesLesson = m_place.step + 1 == m_place.steps && m_place.hasNextLesson;
    m_next->setText(leavesLesson ? "Next lesson" : "Next");
    if (isAncestorOf(window()->focusWidget()))
        setFocus();
    // The last step stays in view until this one is ready, but takes no more answers.
    m_words->setEnabled(false);
    m_page.script.clear();
    m_task->start(
        [classroom = m_place.classroom, step = m_place.step, isReset](const Job& job) {
            return isReset ? classroom->reset(step, job) : classroom->open(step, job);
        },
        [this](const Result<lessons::Page>& page) {
            m_words->setEnabled(true);
            if (page.ok())
                showPage(*page);
            else
                showMistake(page.status());
        });
}

void StepView::setWords(std::initializer_list<QWidget*> widgets)
{
    auto* words = new QWidget;
    words->setObjectName("page");
    QVBoxLayout* column = makeColumn(words, 13);
    for (QWidget* widget : widgets) {
        if (widget)
            column->addWidget(widget);
    }
    column->addStretch(1);
    m_words->setWidget(words);
}

void StepView::showPage(const lessons::Page& page)
{
    delete m_exercise;
    m_page = page;
    m_exercise = page.exercise == Exercise::None ? nullptr : new ExerciseBox(m_page);
    auto* text = new Prose("Text");
    setWords({makeTitle(qs(page.title)), text, m_exercise});
    text->setProse(page.text);
    m_bench->showPage(page);
    m_bench->setLocked(!page.answers.empty() && !m_place.isDone);
    guideKeyboard();
    if (!m_exercise) {
        Q_EMIT tried({.isRight = true});
        return;
    }
    connect(m_exercise, &ExerciseBox::answered, this, &StepView::takeAnswer);
    connect(m_exercise, &ExerciseBox::gaveUp, this, &StepView::showSolution);
}

void StepView::guideKeyboard()
{
    // Qt puts a new widget last, but the exercise is read before the workbench.
    QList<QWidget*> controls = m_words->widget()->findChildren<QWidget*>();
    controls.removeIf([](const QWidget* each) { return !(each->focusPolicy() & Qt::TabFocus); });
    QWidget* before = m_next;
    for (QWidget* control : std::as_const(controls))
        setTabOrder(std::exchange(before, control), control);
    if (window()->focusWidget() != this)
        return;
    if (m_page.exercise == Exercise::Task)
        m_bench->focusEditor();
    else
        controls.value(0, m_next)->setFocus();
}

void StepView::showNotice(std::initializer_list<QWidget*> widgets)
{
    m_exercise = nullptr;
    setWords(widgets);
    m_bench->showPage({});
}

void StepView::showMistake(const Status& status)
{
    if (status.IsCancelled())
        showNotice(
            {makeTitle("Stopped"), Label::paragraph("Choose Reset to start this step again.")});
    else
        showNotice(
            {makeTitle("This step cannot be shown"),
             Label::paragraph(m_place.file + ": " + qs(status.message()), Label::Tone::Error)});
}

void StepView::takeAnswer(const lessons::Feedback& feedback)
{
    m_bench->setLocked(false);
    // The feedback speaks of the step's own SQL, so it comes with that one's pictures.
    if (feedback.isRight && m_bench->script() == m_page.script)
        m_bench->showOutcome(m_page.outcome);
    scrollToFeedback();
    Q_EMIT tried(feedback);
}

void StepView::showSolution()
{
    m_task->abandon();
    m_bench->setScript(m_page.exercise == Exercise::Task ? m_page.solution : m_page.script);
    m_bench->showOutcome(m_page.outcome);
    scrollToFeedback();
    Q_EMIT gaveUp();
}

void StepView::run()
{
    if (m_page.script.empty())
        return;
    const std::string script = m_bench->script();
    m_task->start([classroom = m_place.classroom, step = m_place.step,
                   script](const Job& job) { return classroom->run(step, script, job); },
                  [this, script](const Result<lessons::Outcome>& outcome) {
                      if (!outcome.ok()) {
                          m_bench->showFailure(
                              outcome.status().IsCancelled()
                                  ? "Stopped."
                                  : qs(sql::describeError(outcome.status(), script)));
                          return;
                      }
                      m_bench->showOutcome(*outcome);
                      if (outcome->feedback) {
                          m_exercise->showFeedback(*outcome->feedback);
                          scrollToFeedback();
                          Q_EMIT tried(*outcome->feedback);
                      }
                  });
}

/// Once the new words have been laid out.
void StepView::scrollToFeedback()
{
    QTimer::singleShot(30, this, [this] {
        m_words->verticalScrollBar()->setValue(m_words->verticalScrollBar()->maximum());
    });
}

} // namespace bucketscope::ui

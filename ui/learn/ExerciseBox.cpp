#include "ui/learn/ExerciseBox.h"

#include "ui/learn/Prose.h"

#include <QLineEdit>
#include <QPushButton>

namespace bucketscope::ui {

namespace {

using lessons::Exercise;

/// A button whose caption wraps.
class ChoiceButton : public QPushButton {
public:
    explicit ChoiceButton(const std::string& prose) : m_prose(prose), m_caption(new Prose)
    {
        setAccessibleName(qs(lessons::withoutMarks(prose)));
        setFocusPolicy(Qt::TabFocus);
        setAutoDefault(true); // Enter chooses it, as it checks a number.
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        m_caption->setAttribute(Qt::WA_TransparentForMouseEvents);
        QVBoxLayout* column = makeColumn(this);
        column->setContentsMargins(10, 5, 10, 5);
        column->addWidget(m_caption);
        m_caption->setProse(prose);
    }

    void mark(bool isRight)
    {
        m_caption->setProse((isRight ? "✓ " : "✗ ") + m_prose);
        m_caption->setTone(isRight ? Label::Tone::Good : Label::Tone::Warning);
    }

    QSize sizeHint() const override { return layout()->totalSizeHint(); }
    QSize minimumSizeHint() const override { return layout()->totalMinimumSize(); }

private:
    std::string m_prose;
    Prose* m_caption;
};

} // namespace

ExerciseBox::ExerciseBox(const lessons::Page& page)
    : m_page(page), m_verdict(Label::heading({}, 1.2)),
      m_reveal(makeButton("Show the answer", Look::Link)), m_feedback(new Prose("Feedback"))
{
    auto* question = new Prose("Question");
    QVBoxLayout* column = makeColumn(this, 7);
    column->addWidget(question);
    question->setProse((page.exercise == Exercise::Task ? "**Your turn.** " : "**Predict.** ") +
                       page.question);
    if (page.exercise == Exercise::Number)
        addNumberField(column);
    else if (page.exercise == Exercise::Choice)
        addChoices(column);
    m_verdict->setAccessibleName("Verdict");
    column->addSpacing(2);
    column->addWidget(makeRow({m_verdict, nullptr, m_reveal}));
    column->addWidget(m_feedback);
    m_reveal->hide();
    connect(m_reveal, &QPushButton::clicked, this, &ExerciseBox::reveal);
}

void ExerciseBox::addNumberField(QVBoxLayout* column)
{
    m_number = new QLineEdit;
    m_number->setAccessibleName("Your answer");
    m_number->setPlaceholderText("A number");
    m_number->setMaxLength(30);
    m_number->setMaximumWidth(150);
    QPushButton* check = makeButton("Check", Look::Primary);
    column->addWidget(makeRow({m_number, check, nullptr}));
    connect(check, &QPushButton::clicked, this, &ExerciseBox::checkNumber);
    connect(m_number, &QLineEdit::returnPressed, this, &ExerciseBox::checkNumber);
}

void ExerciseBox::addChoices(QVBoxLayout* column)
{
    for (const lessons::Page::Answer& answer : m_page.answers) {
        auto* button = new ChoiceButton(answer.value);
        column->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, button, &answer] {
            button->mark(answer.feedback.isRight);
            showFeedback(answer.feedback);
            Q_EMIT answered(answer.feedback);
        });
    }
}

void ExerciseBox::checkNumber()
{
    const Result<lessons::Feedback> feedback = m_page.judgeNumber(m_number->text().toStdString());
    m_number->selectAll();
    if (!feedback.ok()) {
        m_verdict->setText({});
        m_feedback->setProse(feedback.status().message());
        return;
    }
    showFeedback(*feedback);
    Q_EMIT answered(*feedback);
}

void ExerciseBox::showFeedback(const lessons::Feedback& feedback)
{
    m_verdict->say(feedback.isRight ? "✓ Right" : "✗ Not yet",
                   feedback.isRight ? Label::Tone::Good : Label::Tone::Warning);
    m_feedback->setProse(feedback.text);
    // A choice can be tried until it is right.
    m_reveal->setVisible(!feedback.isRight && m_page.exercise != Exercise::Choice);
}

void ExerciseBox::reveal()
{
    const bool isTask = m_page.exercise == Exercise::Task;
    showFeedback(isTask ? *m_page.outcome.feedback : m_page.rightAnswer().feedback);
    m_verdict->say(isTask ? "One solution is in the editor"
                          : "The answer is " + qs(m_page.rightAnswer().value),
                   Label::Tone::Plain);
    Q_EMIT gaveUp();
}

} // namespace bucketscope::ui

#include "ui/learn/LearnTab.h"

#include "core/lessons/Classroom.h"
#include "ui/learn/ContentsView.h"
#include "ui/learn/Library.h"
#include "ui/learn/Playground.h"
#include "ui/learn/StepView.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Controls.h"

#include <QApplication>
#include <QButtonGroup>
#include <QComboBox>
#include <QPushButton>
#include <QSettings>
#include <QShortcut>
#include <QSpinBox>
#include <QStackedWidget>
#include <QThreadPool>

#include <algorithm>

namespace bucketscope::ui {

namespace {

using lessons::Gradebook;

constexpr auto projectorKey = "learn/projector";
constexpr int contents = -1;

Gradebook::Place placeOf(const Library& library, int lesson, int step)
{
    const lessons::Lesson& open = *library.course()[lesson].lesson;
    return {Library::variant(), open.title, open.steps[step].title};
}

/// Deleting its files takes too long for the GUI thread.
std::shared_ptr<lessons::Classroom> makeClassroom(std::shared_ptr<const lessons::Lesson> lesson)
{
    return {new lessons::Classroom(std::move(lesson), Library::variant()),
            [](const lessons::Classroom* left) {
                QThreadPool::globalInstance()->start([left] { delete left; });
            }};
}

} // namespace

bool LearnTab::isProjecting() const
{
    return m_projector && m_projector->isChecked();
}

void LearnTab::showEvent(QShowEvent*)
{
    if (!m_library)
        build();
}

void LearnTab::build()
{
    m_library = new Library(this);
    m_message = Label::paragraph();
    m_pages = new QStackedWidget;
    m_pages->addWidget(m_contents = new ContentsView(m_library));
    m_pages->addWidget(m_playground = new Playground);
    m_pages->addWidget(m_stepView = new StepView);

    auto* whole = new QWidget;
    QVBoxLayout* column = makeColumn(whole, 8);
    column->addWidget(makeHeader());
    column->addWidget(m_message);
    column->addWidget(m_pages, 1);
    m_message->hide();
    // Large type here must not widen the window for the other tabs, which share it with the tree.
    whole->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    makeColumn(this)->addWidget(whole);
    layout()->setContentsMargins(0, 8, 0, 0);
    whole->show();

    connect(m_library, &Library::courseChanged, this, &LearnTab::showCourse);
    connect(m_library, &Library::progressChanged, this, &LearnTab::showSteps);
    connect(m_library, &Library::announced, this, [this](const QString& text, bool isFailure) {
        m_message->say(text, isFailure ? Label::Tone::Error : Label::Tone::Good);
    });
    connect(m_contents, &ContentsView::chosen, this,
            [this](int lesson) { m_chooser->setCurrentIndex(lesson + 1); });
    connectSteps();
    m_projector->setChecked(QSettings().value(projectorKey).toBool());
    m_library->reload();
}

QWidget* LearnTab::makeHeader()
{
    QPushButton* home = makeButton("Contents");
    m_chooser = makeChoice("Lesson");
    m_chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_chooser->setMinimumContentsLength(21);
    m_stepRow = makeRow({});
    m_stepRow->layout()->setSpacing(2);
    m_stepButtons = new QButtonGroup(this);
    m_variant = makeNumber("Variant", 0, lessons::maxVariant, Library::variant());
    m_variant->setKeyboardTracking(false);
    m_variant->setPrefix("Variant ");
    m_variant->setToolTip(
        "Another number gives the exercises other figures, the same for everyone");
    m_reset = makeButton("Reset");
    m_reset->setToolTip("Build the lesson's tables again, and start this step afresh");
    m_projector = makeButton("Projector");
    m_projector->setToolTip("Large type, for a room");
    m_projector->setCheckable(true);
    QPushButton* more = makeButton("More", Look::Menu);
    more->setMenu(m_library->makeMenu(more));

    connect(home, &QPushButton::clicked, this, [this] {
        choose(contents);
        focusPage();
    });
    connect(m_chooser, &QComboBox::currentIndexChanged, this, [this](int index) {
        choose(index - 1);
        focusPage();
    });
    connect(m_stepButtons, &QButtonGroup::idClicked, this, [this](int step) {
        openStep(step);
        focusPage();
    });
    connect(m_variant, &QSpinBox::valueChanged, this, [this](int number) {
        Library::setVariant(number);
        showCourse();
    });
    connect(m_projector, &QPushButton::toggled, this, &LearnTab::applyTypeSize);
    return makeRow({home, m_chooser, m_stepRow, nullptr, new BusyBar(m_library->task(), "Saving"),
                    m_reset, m_variant, m_projector, more});
}

void LearnTab::connectSteps()
{
    connect(m_reset, &QPushButton::clicked, m_stepView, &StepView::reset);
    connect(m_reset, &QPushButton::clicked, this, &LearnTab::focusPage);
    connect(m_stepView, &StepView::turned, this, &LearnTab::turn);
    // What a presenter's remote sends. At a desk, these keys scroll.
    for (const auto& [key, direction] : {std::pair(Qt::Key_PageUp, -1), {Qt::Key_PageDown, 1}}) {
        auto* remote = new QShortcut(key, m_stepView);
        remote->setEnabled(false);
        connect(m_projector, &QPushButton::toggled, remote, &QShortcut::setEnabled);
        connect(remote, &QShortcut::activated, this, [this, direction] { turn(direction); });
    }
    connect(m_stepView, &StepView::tried, this, [this](const lessons::Feedback& feedback) {
        m_library->record([&](Gradebook& book) {
            book.recordTry(placeOf(*m_library, m_lesson, m_step), feedback.isRight, feedback.score);
        });
    });
    connect(m_stepView, &StepView::gaveUp, this, [this] {
        m_library->record(
            [&](Gradebook& book) { book.recordShown(placeOf(*m_library, m_lesson, m_step)); });
    });
}

/// Stays on the same step if its file is still there, for an author who edits and reloads.
void LearnTab::showCourse()
{
    const QVariant file = m_chooser->currentData();
    const int step = m_step;
    {
        const QSignalBlocker quiet(m_chooser);
        m_chooser->clear();
        m_chooser->addItem("Choose a lesson");
        for (const auto& [name, lesson, problem] : m_library->course()) {
            const std::string title = lesson ? lesson->title : name;
            m_chooser->addItem(qs(fmt::format("{}. {}", m_chooser->count(), title)), qs(name));
        }
        m_chooser->addItem("Hash playground", "playground");
    }
    choose(std::max(0, m_chooser->findData(file)) - 1);
    if (m_classroom)
        openStep(std::min<int>(step, m_library->course()[m_lesson].lesson->steps.size() - 1));
}

void LearnTab::choose(int lesson)
{
    const lessons::Course& course = m_library->course();
    const bool isPlayground = lesson == std::ssize(course);
    const auto opened = lesson == contents || isPlayground ? nullptr : course[lesson].lesson;
    m_lesson = opened || isPlayground ? lesson : contents;
    m_stepView->leave();
    m_classroom = opened ? makeClassroom(opened) : nullptr;
    const QSignalBlocker quiet(m_chooser);
    m_chooser->setCurrentIndex(m_lesson + 1);
    m_reset->setVisible(opened != nullptr);
    m_variant->setVisible(!isPlayground);
    m_message->hide();
    if (!opened) {
        m_pages->setCurrentWidget(isPlayground ? static_cast<QWidget*>(m_playground) : m_contents);
        showSteps();
        return;
    }
    const Gradebook book = Library::gradebook();
    const int steps = std::ssize(opened->steps);
    int step = 0;
    while (step < steps && book.markAt(placeOf(*m_library, lesson, step)).isDone())
        ++step;
    openStep(step % steps);
}

void LearnTab::openStep(int step)
{
    const lessons::CourseFile& file = m_library->course()[m_lesson];
    m_step = step;
    m_stepView->open({m_classroom, qs(file.name), step, static_cast<int>(file.lesson->steps.size()),
                      Library::gradebook().markAt(placeOf(*m_library, m_lesson, step)).isDone(),
                      m_lesson + 1 < std::ssize(m_library->course())});
    m_pages->setCurrentWidget(m_stepView);
    showSteps();
}

void LearnTab::focusPage()
{
    m_pages->currentWidget()->setFocus();
}

void LearnTab::turn(int direction)
{
    const int step = m_step + direction;
    if (m_stepButtons->button(step)) {
        openStep(step);
    } else {
        const int lesson = m_lesson + direction;
        choose(lesson < std::ssize(m_library->course()) ? lesson : contents);
        if (m_classroom && direction < 0)
            openStep(m_stepButtons->buttons().size() - 1);
    }
    focusPage();
}

void LearnTab::showSteps()
{
    if (m_lesson == contents)
        m_contents->refresh();
    const int steps = m_classroom ? std::ssize(m_library->course()[m_lesson].lesson->steps) : 0;
    while (m_stepButtons->buttons().size() > steps)
        delete m_stepButtons->buttons().constLast();
    const Gradebook book = Library::gradebook();
    for (int step = 0; step < steps; ++step) {
        if (!m_stepButtons->button(step)) {
            QPushButton* added = makeButton({});
            added->setProperty("look", "segment");
            added->setCheckable(true);
            added->setMinimumWidth(20);
            added->setAccessibleName(QString("Step %1").arg(step + 1));
            m_stepButtons->addButton(added, step);
            m_stepRow->layout()->addWidget(added);
            setTabOrder(step == 0 ? static_cast<QWidget*>(m_chooser)
                                  : m_stepButtons->button(step - 1),
                        added);
        }
        const Gradebook::Place place = placeOf(*m_library, m_lesson, step);
        QAbstractButton* button = m_stepButtons->button(step);
        button->setText(book.markAt(place).isDone() ? "✓" : QString::number(step + 1));
        button->setToolTip(plainTip(qs(std::get<2>(place))));
        button->setChecked(step == m_step);
    }
}

void LearnTab::applyTypeSize()
{
    const double size = QApplication::font().pointSizeF();
    QSettings().setValue(projectorKey, isProjecting());
    const QString large = QString("* { font-size: %1pt; } #title { font-size: %3pt; }"
                                  "bucketscope--ui--Prose { font-size: %2pt; }")
                              .arg(size * 1.5)
                              .arg(size * 1.68)
                              .arg(size * 2);
    setStyleSheet(isProjecting() ? large : QString());
    m_stepView->redraw();
    Q_EMIT projectingChanged();
}

} // namespace bucketscope::ui

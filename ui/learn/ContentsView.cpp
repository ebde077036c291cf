#include "ui/learn/ContentsView.h"

#include "core/base/Text.h"
#include "ui/learn/Library.h"
#include "ui/widgets/Controls.h"

#include <QGridLayout>
#include <QMouseEvent>
#include <QPushButton>

namespace bucketscope::ui {

namespace {

/// A click anywhere on it presses its button, if it has one.
class ContentsCard : public Card {
public:
    ContentsCard(const QString& title, Label* about, Label* progress = nullptr,
                 QPushButton* open = nullptr)
        : Card(title), m_open(open)
    {
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        body()->setSpacing(3);
        about->setAlignment(Qt::AlignTop);
        body()->addWidget(about, 1);
        if (!open)
            return;
        body()->addWidget(makeRow({progress, nullptr, open}));
        about->setTextInteractionFlags(Qt::NoTextInteraction);
        open->setAutoDefault(true); // For Enter.
        setCursor(Qt::PointingHandCursor);
    }

protected:
    void mouseReleaseEvent(QMouseEvent* event) override
    {
        if (m_open && event->button() == Qt::LeftButton && rect().contains(event->pos()))
            m_open->click();
    }

private:
    QPushButton* m_open;
};

} // namespace

ContentsView::ContentsView(const Library* library) : m_library(library)
{
    makeColumn(this);
}

void ContentsView::refresh()
{
    constexpr int columns = 3;
    auto* page = new QWidget;
    auto* grid = new QGridLayout;
    grid->setSpacing(8);
    const auto add = [grid](QWidget* card) {
        const auto [row, column] = std::div(grid->count(), columns);
        grid->addWidget(card, row, column);
    };
    for (int column = 0; column < columns; ++column)
        grid->setColumnStretch(column, 1);
    for (int index = 0; index < std::ssize(m_library->course()); ++index)
        add(makeLessonCard(index));

    QPushButton* play = makeButton("Open", Look::Link);
    play->setAccessibleName("Open the playground");
    connect(play, &QPushButton::clicked, this,
            [this] { Q_EMIT chosen(std::ssize(m_library->course())); });
    add(new ContentsCard(
        "Hash playground",
        Label::paragraph("Type values of your own, and watch each one find its file."), nullptr,
        play));

    QVBoxLayout* column = makeColumn(page, 8);
    column->addWidget(makeIntroduction());
    column->addLayout(grid);
    column->addStretch(1);
    if (m_page) {
        m_page->hide();
        m_page->deleteLater();
    }
    m_page = makeScrolling(page);
    layout()->addWidget(m_page);
}

QWidget* ContentsView::makeIntroduction() const
{
    if (!Library::folder().isEmpty())
        return Label::paragraph("The lessons in " + Library::folder());
    return Label::paragraph(
        "Big tables are kept in files, and how the rows are arranged decides what a query costs. "
        "In each step you predict, then run real SQL on real files. All you need is SELECT and "
        "WHERE, and nothing here can touch your own tables.",
        Label::Tone::Plain);
}

QWidget* ContentsView::makeLessonCard(int index)
{
    const lessons::CourseFile& file = m_library->course()[index];
    if (!file.lesson)
        return new ContentsCard(qs(file.name),
                                Label::paragraph(qs(file.problem), Label::Tone::Error));

    const int steps = std::ssize(file.lesson->steps);
    const int done = Library::gradebook().stepsDone(*file.lesson, Library::variant());
    const QString total = qs(counted(steps, "step"));
    auto* progress = new Label(total, Label::Tone::Muted);
    QPushButton* start = makeButton("Start", Look::Link);
    if (done == steps) {
        progress->setText("✓ Done");
        progress->setTone(Label::Tone::Good);
        start->setText("Go over it again");
    } else if (done > 0) {
        progress->setText(QString("%1 of %2 done").arg(done).arg(total));
        start->setText("Continue");
    }
    start->setAccessibleName(QString("Open lesson %1").arg(index + 1));
    connect(start, &QPushButton::clicked, this, [this, index] { Q_EMIT chosen(index); });
    return new ContentsCard(qs(fmt::format("{}. {}", index + 1, file.lesson->title)),
                            Label::paragraph(qs(file.lesson->about)), progress, start);
}

} // namespace bucketscope::ui

#include "ui/learn/Workbench.h"

#include "ui/learn/LessonCard.h"
#include "ui/learn/PictureCard.h"
#include "ui/widgets/SqlText.h"
#include "ui/widgets/Theme.h"

#include <QAbstractTextDocumentLayout>
#include <QPushButton>
#include <QShortcut>

#include <algorithm>

namespace bucketscope::ui {

Workbench::Workbench()
    : m_card(new LessonCard("SQL")), m_editor(new SqlText("Step SQL")),
      m_run(makeButton("Run", Look::Primary)), m_message(Label::paragraph()), m_row(new QHBoxLayout)
{
    m_editor->setAcceptDrops(false);
    m_editor->setFont(scaledFont(m_editor->font(), 1.1));
    m_run->setToolTip("Ctrl+Enter. Each run starts from the tables as the step found them.");
    m_card->header()->addWidget(m_run);
    m_card->body()->addWidget(m_editor);
    m_card->body()->addWidget(m_message);
    m_row->setSpacing(8);
    QVBoxLayout* column = makeColumn(this, 8);
    column->addWidget(m_card);
    column->addLayout(m_row, 1);

    connect(m_run, &QPushButton::clicked, this, &Workbench::runRequested);
    auto* shortcut = new QShortcut(this);
    shortcut->setKeys({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
    connect(shortcut, &QShortcut::activated, m_run, &QPushButton::click);
    connect(m_editor->document()->documentLayout(),
            &QAbstractTextDocumentLayout::documentSizeChanged, this, &Workbench::fitEditor,
            Qt::QueuedConnection);
}

void Workbench::fitEditor()
{
    // A plain text document counts its height in lines.
    const int lines = std::clamp<int>(m_editor->document()->size().height(), 2, 8);
    m_editor->setFixedHeight(lines * (m_editor->fontMetrics().lineSpacing() + 1) + 20);
}

void Workbench::showPage(const lessons::Page& page)
{
    m_card->setVisible(!page.script.empty());
    m_card->setCaption("SQL");
    m_message->hide();
    setScript(page.script);
    showPictures(page.pictures);
}

void Workbench::showOutcome(const lessons::Outcome& outcome)
{
    m_card->setCaption("SQL", qs(outcome.summary));
    m_message->say(qs(outcome.note), Label::Tone::Warning);
    showPictures(outcome.pictures);
}

void Workbench::showFailure(const QString& message)
{
    m_card->setCaption("SQL");
    m_message->say(message, Label::Tone::Error);
}

void Workbench::redraw()
{
    fitEditor();
    showPictures(m_pictures);
}

std::string Workbench::script() const
{
    return m_editor->toPlainText().toStdString();
}

void Workbench::setScript(const std::string& script)
{
    m_editor->setPlainText(qs(script));
    fitEditor();
}

void Workbench::focusEditor()
{
    m_editor->setFocus();
}

void Workbench::setLocked(bool isLocked)
{
    m_run->setEnabled(!isLocked);
    m_card->setCaption("SQL", isLocked ? "Predict first, then run it" : "Change it as you like");
}

void Workbench::showPictures(std::vector<lessons::Picture> pictures)
{
    m_pictures = std::move(pictures);
    while (QLayoutItem* item = m_row->takeAt(0)) {
        delete item->widget();
        delete item;
    }
    for (const lessons::Picture& picture : m_pictures)
        m_row->addWidget(makePictureCard(picture), 1);
    if (m_pictures.empty())
        m_row->addWidget(new QWidget);
}

} // namespace bucketscope::ui

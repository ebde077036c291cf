#include "ui/sql/SqlEditor.h"

#include "core/query/functions/FunctionTable.h"
#include "core/sql/Lexer.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QPainter>
#include <QTextBlock>

#include <algorithm>

namespace bucketscope::ui {

namespace {

constexpr int gutterWidth = 38;
constexpr int lettersBeforeOffer = 2;

int wordStart(const QString& line, int end)
{
    while (end > 0 && (line[end - 1].isLetterOrNumber() || line[end - 1] == '_'))
        --end;
    return end;
}

bool endsInTextOrComment(const QString& line)
{
    using Kind = sql::Token::Kind;
    const std::vector<sql::Token> tokens = sql::tokenize(line.toStdString());
    return !tokens.empty() &&
           (tokens.back().kind == Kind::Comment || tokens.back().kind == Kind::Invalid ||
            tokens.back().kind == Kind::Number);
}

} // namespace

SqlEditor::SqlEditor(const Workspace* workspace)
    : SqlText("SQL editor"), m_workspace(workspace), m_completer(new QCompleter(&m_words, this)),
      m_gutter(new QWidget(this))
{
    setPlaceholderText("Type HiveQL here. Ctrl+Enter runs the statement at the cursor.");
    setViewportMargins(gutterWidth, 0, 0, 0);
    m_gutter->installEventFilter(this);
    m_completer->setWidget(this);
    m_completer->setCaseSensitivity(Qt::CaseInsensitive);
    m_completer->popup()->setFont(font());
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this,
            &SqlEditor::complete);
    connect(this, &SqlEditor::updateRequest, m_gutter, qOverload<>(&QWidget::update));
    connect(document(), &QTextDocument::contentsChange, this, [this] { setExtraSelections({}); });
}

std::string SqlEditor::script() const
{
    // toPlainText() would turn a no-break space in a string into a plain one.
    return document()->toRawText().replace(QChar::ParagraphSeparator, '\n').toStdString();
}

std::vector<sql::Span> SqlEditor::chosenStatements() const
{
    const std::string text = script();
    const auto byteAt = [all = qs(text)](int position) -> size_t {
        return all.left(position).toUtf8().size();
    };
    const size_t start = byteAt(textCursor().selectionStart());
    if (textCursor().hasSelection()) {
        std::vector<sql::Span> spans =
            sql::splitScript(text.substr(start, byteAt(textCursor().selectionEnd()) - start));
        for (sql::Span& span : spans)
            span.offset += start;
        return spans;
    }
    // The rest of a statement's last line belongs to it, unless another one has begun.
    const std::vector<sql::Span> spans = sql::splitScript(text);
    for (size_t index = 0; index < spans.size(); ++index) {
        const size_t lineEnd = text.find('\n', spans[index].offset + spans[index].length);
        if (index + 1 == spans.size() || (start <= lineEnd && start < spans[index + 1].offset))
            return {spans[index]};
    }
    return {};
}

void SqlEditor::markError(sql::Span span)
{
    const std::string text = script();
    QTextEdit::ExtraSelection mark{QTextCursor(document()), {}};
    mark.cursor.setPosition(positionOfByte(text, span.offset));
    setTextCursor(mark.cursor);
    mark.cursor.setPosition(positionOfByte(text, span.offset + span.length),
                            QTextCursor::KeepAnchor);
    QColor tint = theme().error;
    tint.setAlphaF(0.14F);
    mark.format.setBackground(tint);
    mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    mark.format.setUnderlineColor(theme().error);
    setExtraSelections({mark});
}

void SqlEditor::appendStatements(const QString& text)
{
    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    const std::string before = script();
    const std::vector<sql::Span> spans = sql::splitScript(before);
    if (!spans.empty() &&
        before.find(';', spans.back().offset + spans.back().length) == std::string::npos)
        cursor.insertText(cursor.block().text().contains("--") ? "\n;" : ";");
    if (!before.empty())
        cursor.insertText(cursor.atBlockStart() ? "\n" : "\n\n");
    const int start = cursor.position();
    cursor.insertText(text);
    setTextCursor(cursor);
    cursor.setPosition(start, QTextCursor::KeepAnchor);
    setTextCursor(cursor);
    setFocus();
}

QString SqlEditor::wordBeforeCursor() const
{
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    return line.mid(wordStart(line, line.size()));
}

/// Columns come first, and only those of tables that the script names.
QStringList SqlEditor::candidates(const QString& qualifier) const
{
    const QString text = toPlainText();
    QStringList columns;
    QStringList tables;
    QStringList tablesOfQualifier;
    for (const auto& [name, state] : m_workspace->tables()) {
        tables << qs(sql::printName(name.table));
        if (qs(name.database) == qualifier)
            tablesOfQualifier << tables.back();
        if (state.snapshot && text.contains(qs(name.table), Qt::CaseInsensitive)) {
            for (const Column& column : state.snapshot->definition->allColumns())
                columns << qs(sql::printName(column.name));
        }
    }
    if (!qualifier.isEmpty())
        return tablesOfQualifier.isEmpty() ? columns : tablesOfQualifier;
    QStringList words = columns + qs(m_workspace->databases()) + tables + qs(sql::keywords());
    for (const FunctionInfo& function : allFunctions()) {
        if (function.kind != FunctionKind::Operator)
            words << qs(function.name) + '(';
    }
    return words << "INPUT__FILE__NAME";
}

void SqlEditor::offerCompletions(bool asked)
{
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    const QString word = wordBeforeCursor();
    const QString before = line.chopped(word.size());
    const QString qualifier =
        before.endsWith('.') ? before.chopped(1).mid(wordStart(before, before.size() - 1)).toLower()
                             : QString();
    QStringList words;
    if (asked ||
        (!endsInTextOrComment(line) && (word.size() >= lettersBeforeOffer || !qualifier.isEmpty())))
        words = candidates(qualifier);
    words.removeDuplicates();
    words.removeIf([&](QString each) {
        return !each.remove('`').startsWith(word, Qt::CaseInsensitive) ||
               each.size() == word.size();
    });
    m_words.setStringList(words);
    if (words.isEmpty()) {
        m_completer->popup()->hide();
        return;
    }
    QRect place = cursorRect().translated(gutterWidth - fontMetrics().horizontalAdvance(word), 6);
    place.setWidth(m_completer->popup()->sizeHintForColumn(0) + 40);
    m_completer->complete(place);
    if (asked)
        m_completer->popup()->setCurrentIndex(m_completer->completionModel()->index(0, 0));
}

void SqlEditor::complete(const QString& completion)
{
    QTextCursor cursor = textCursor();
    cursor.movePosition(QTextCursor::PreviousCharacter, QTextCursor::KeepAnchor,
                        wordBeforeCursor().size());
    cursor.insertText(completion);
    m_completer->popup()->hide();
}

void SqlEditor::keyPressEvent(QKeyEvent* event)
{
    QAbstractItemView* popup = m_completer->popup();
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    const bool control = event->modifiers().testFlag(Qt::ControlModifier);
    if (enter && control) {
        popup->hide();
        Q_EMIT runRequested(event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (popup->isVisible() &&
               (event->key() == Qt::Key_Tab || (enter && popup->currentIndex().isValid()))) {
        // Enter completes only what was picked, so that it still ends a line.
        complete(m_words.stringList().value(std::max(0, popup->currentIndex().row())));
    } else if (control && event->key() == Qt::Key_Space) {
        offerCompletions(true);
    } else {
        SqlText::keyPressEvent(event);
        const bool typed = !control && !event->text().isEmpty() && event->text().front().isPrint();
        if (typed || (popup->isVisible() && event->key() == Qt::Key_Backspace))
            offerCompletions(false);
        else if (event->key() != Qt::Key_Shift)
            popup->hide();
    }
}

bool SqlEditor::focusNextPrevChild(bool next)
{
    return !m_completer->popup()->isVisible() && SqlText::focusNextPrevChild(next);
}

void SqlEditor::resizeEvent(QResizeEvent* event)
{
    SqlText::resizeEvent(event);
    m_gutter->setGeometry(viewport()->x() - gutterWidth, viewport()->y(), gutterWidth,
                          viewport()->height());
}

bool SqlEditor::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Paint && watched == m_gutter)
        paintLineNumbers();
    return SqlText::eventFilter(watched, event);
}

void SqlEditor::paintLineNumbers()
{
    QPainter painter(m_gutter);
    painter.setFont(font());
    painter.setPen(theme().faint);
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > height())
            break;
        painter.drawText(QRectF(0, top, gutterWidth - 8, fontMetrics().height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
}

} // namespace bucketscope::ui

#include "ui/widgets/SqlText.h"

#include "core/base/Text.h"
#include "core/sql/Lexer.h"
#include "ui/widgets/Theme.h"

#include <QSyntaxHighlighter>

#include <algorithm>
#include <array>

namespace bucketscope::ui {

namespace {

using Kind = sql::Token::Kind;

QTextCharFormat formatOf(Kind kind, std::string_view text)
{
    QTextCharFormat format;
    if (kind == Kind::Word && std::ranges::binary_search(sql::keywords(), upperCase(text))) {
        format.setForeground(theme().link);
        format.setFontWeight(QFont::Bold);
    } else if (kind == Kind::Comment) {
        format.setForeground(theme().muted);
        format.setFontItalic(true);
    } else if (kind == Kind::String) {
        format.setForeground(theme().good);
    } else if (kind == Kind::Number) {
        format.setForeground(theme().warning);
    }
    return format;
}

class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    /// A block's state is the index of what it leaves open, which the next line is lexed after.
    void highlightBlock(const QString& line) override
    {
        static constexpr std::array<std::string_view, 4> openers = {"", "/* ", "'", "\""};
        const std::string_view opener = openers[std::max(0, previousBlockState())];
        const std::string text = std::string(opener) + line.toStdString();
        size_t byte = 0;
        int position = -static_cast<int>(opener.size());
        setCurrentBlockState(0);
        for (auto [kind, span] : sql::tokenize(text)) {
            const std::string_view rest = std::string_view(text).substr(byte);
            const std::string_view word = rest.substr(span.offset - byte, span.length);
            position += positionOfByte(rest, span.offset - byte);
            byte = span.offset;
            for (size_t state = 1; kind == Kind::Invalid && state < openers.size(); ++state) {
                if (word.front() == openers[state].front()) {
                    setCurrentBlockState(state);
                    kind = state == 1 ? Kind::Comment : Kind::String;
                }
            }
            const int start = std::max(0, position);
            setFormat(start, position + positionOfByte(word, word.size()) - start,
                      formatOf(kind, word));
        }
    }
};

} // namespace

int positionOfByte(std::string_view text, size_t offset)
{
    return QString::fromUtf8(text.substr(0, offset)).size();
}

SqlText::SqlText(const QString& name)
{
    setAccessibleName(name);
    setFont(codeFont());
    setTabChangesFocus(true);
    m_highlighter = new Highlighter(document());
}

void SqlText::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange && m_highlighter)
        m_highlighter->rehighlight();
    QPlainTextEdit::changeEvent(event);
}

} // namespace bucketscope::ui

#pragma once

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace bucketscope::ui {

/// HiveQL in a fixed font, coloured by the engine's own lexer.
class SqlText : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit SqlText(const QString& name);

protected:
    void changeEvent(QEvent* event) override;

private:
    QSyntaxHighlighter* m_highlighter = nullptr;
};

/// Spans count UTF-8 bytes, and Qt counts UTF-16 units.
int positionOfByte(std::string_view text, size_t offset);

} // namespace bucketscope::ui

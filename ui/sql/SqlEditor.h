#pragma once

#include "core/sql/Span.h"
#include "ui/widgets/SqlText.h"

#include <QStringListModel>

class QCompleter;

namespace bucketscope::ui {

class Workspace;

/// An editor for HiveQL, with completion, line numbers and a mark under an error.
class SqlEditor : public SqlText {
    Q_OBJECT

public:
    explicit SqlEditor(const Workspace* workspace);

    /// The text in UTF-8, which spans count in.
    std::string script() const;
    /// Those that the selection covers, or else the one at the cursor.
    std::vector<sql::Span> chosenStatements() const;
    /// Until the next edit.
    void markError(sql::Span span);
    /// At the end, as statements of their own, and selected.
    void appendStatements(const QString& text);

Q_SIGNALS:
    void runRequested(bool all);

protected:
    bool focusNextPrevChild(bool next) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QString wordBeforeCursor() const;
    QStringList candidates(const QString& qualifier) const;
    void offerCompletions(bool asked);
    void complete(const QString& completion);
    void paintLineNumbers();

    const Workspace* m_workspace;
    QStringListModel m_words;
    QCompleter* m_completer;
    QWidget* m_gutter;
};

} // namespace bucketscope::ui

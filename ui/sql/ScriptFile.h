#pragma once

#include <QObject>
#include <QTimer>

namespace bucketscope::ui {

class SqlEditor;

/// Opens and saves the editor's script. Unsaved text is kept as a draft for the next start.
class ScriptFile : public QObject {
    Q_OBJECT

public:
    explicit ScriptFile(SqlEditor* editor);

    void open();
    /// Asks first if that would replace unsaved text.
    void openPath(const QString& path);
    void save();
    void saveAs();
    /// Also done by itself, a second after each edit.
    void keepDraft();
    /// "report.hql (edited)"
    QString caption() const;

Q_SIGNALS:
    void captionChanged();

private:
    void read(const QString& path);
    void write(const QString& path);
    void setPath(const QString& path);

    SqlEditor* m_editor;
    QString m_path;
    QTimer m_draftDelay;
};

} // namespace bucketscope::ui

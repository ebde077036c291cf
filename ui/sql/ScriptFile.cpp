#include "ui/sql/ScriptFile.h"

#include "ui/sql/SqlEditor.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"

#include <QFileInfo>
#include <QSaveFile>
#include <QSettings>

namespace bucketscope::ui {

namespace {

constexpr auto scriptFilter = "HiveQL scripts (*.hql *.sql *.q);;All files (*)";
constexpr qint64 largestScript = 8 << 20;

} // namespace

ScriptFile::ScriptFile(SqlEditor* editor) : QObject(editor), m_editor(editor)
{
    const QSettings settings;
    m_path = settings.value("script/path").toString();
    editor->setPlainText(settings.value("script/draft").toString());
    editor->document()->setModified(settings.value("script/edited").toBool());

    m_draftDelay.setSingleShot(true);
    m_draftDelay.setInterval(1000);
    connect(&m_draftDelay, &QTimer::timeout, this, &ScriptFile::keepDraft);
    connect(editor, &SqlEditor::textChanged, &m_draftDelay, qOverload<>(&QTimer::start));
    connect(editor, &SqlEditor::modificationChanged, this, &ScriptFile::captionChanged);
}

void ScriptFile::keepDraft()
{
    QSettings settings;
    settings.setValue("script/path", m_path);
    settings.setValue("script/draft", qs(m_editor->script()));
    settings.setValue("script/edited", m_editor->document()->isModified());
}

QString ScriptFile::caption() const
{
    if (m_path.isEmpty())
        return {};
    return QFileInfo(m_path).fileName() + (m_editor->document()->isModified() ? " (edited)" : "");
}

void ScriptFile::open()
{
    choosePath(m_editor, Choose::FileToOpen, "Open script", scriptFilter, {},
               [this](const QString& path) { openPath(path); });
}

void ScriptFile::openPath(const QString& path)
{
    if (!m_editor->document()->isModified() || m_editor->document()->isEmpty()) {
        read(path);
        return;
    }
    confirm(m_editor, "Discard the text in the editor?",
            "It has not been saved. To keep it, cancel and choose Save.", "Discard",
            [this, path] { read(path); });
}

void ScriptFile::save()
{
    if (m_path.isEmpty())
        saveAs();
    else
        write(m_path);
}

void ScriptFile::saveAs()
{
    choosePath(m_editor, Choose::FileToSave, "Save script", scriptFilter,
               m_path.isEmpty() ? "script.hql" : m_path,
               [this](const QString& path) { write(path); });
}

void ScriptFile::read(const QString& path)
{
    const auto refuse = [&](const QString& why) {
        showFailure(m_editor, "Cannot open " + path, why);
    };
    QFile file(path);
    if (!file.open(QFile::ReadOnly))
        return refuse(file.errorString());
    if (file.size() > largestScript)
        return refuse("The editor takes up to 8 MB. Run it with bucketscope-cli sql -f.");
    QStringDecoder decoder(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless);
    const QString text = decoder(file.readAll());
    if (decoder.hasError())
        return refuse("It is not UTF-8 text. Save it as UTF-8 and try again.");
    m_editor->setPlainText(text);
    setPath(path);
}

void ScriptFile::write(const QString& path)
{
    QSaveFile file(path);
    if (file.open(QFile::WriteOnly) &&
        file.write(QByteArray::fromStdString(m_editor->script())) >= 0 && file.commit())
        setPath(path);
    else
        showFailure(m_editor, "Cannot save " + path, file.errorString());
}

void ScriptFile::setPath(const QString& path)
{
    m_path = path;
    m_editor->document()->setModified(false);
    keepDraft();
    Q_EMIT captionChanged();
}

} // namespace bucketscope::ui

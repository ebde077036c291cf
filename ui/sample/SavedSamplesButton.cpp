#include "ui/sample/SavedSamplesButton.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"

#include <QMenu>
#include <QSettings>
#include <QUrl>

namespace bucketscope::ui {

SavedSamplesButton::SavedSamplesButton(std::function<SampleForm()> current)
    : QPushButton("Saved"), m_current(std::move(current))
{
    setProperty("look", "menu");
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, &SavedSamplesButton::fillMenu);
}

void SavedSamplesButton::setTable(const TableSnapshot& table)
{
    m_key = "samples/" + QString::fromLatin1(QUrl::toPercentEncoding(qs(table.folder)));
}

Result<SavedSamples> SavedSamplesButton::load() const
{
    return decodeSamples(QSettings().value(m_key).toString().toStdString());
}

void SavedSamplesButton::store(const SavedSamples& samples) const
{
    QSettings().setValue(m_key, qs(encodeSamples(samples)));
}

void SavedSamplesButton::fillMenu()
{
    menu()->clear();
    qDeleteAll(menu()->findChildren<QMenu*>());
    const Result<SavedSamples> loaded = load();
    if (!loaded.ok())
        menu()->addAction(plainCaption(qs(loaded.status().message())))->setEnabled(false);
    const SavedSamples samples = loaded.ValueOr(SavedSamples());
    for (const auto& [name, form] : samples)
        menu()->addAction(plainCaption(qs(name)), this, [this, form] { Q_EMIT chosen(form); });
    menu()->addSeparator();
    menu()->addAction("Save this sample…", this, [this] {
        askText(this, "Save sample", "Name", {}, [this](const QString& name) { saveAs(name); });
    });
    QMenu* forget = menu()->addMenu("Delete");
    forget->setEnabled(!samples.empty());
    for (const auto& [name, form] : samples) {
        forget->addAction(plainCaption(qs(name)), this, [this, name] {
            SavedSamples rest = load().ValueOr(SavedSamples());
            rest.erase(name);
            store(rest);
        });
    }
}

void SavedSamplesButton::saveAs(const QString& name)
{
    const std::string key = name.trimmed().isEmpty() ? "Untitled" : name.trimmed().toStdString();
    SavedSamples samples = load().ValueOr(SavedSamples());
    const bool isNew = samples.insert_or_assign(key, m_current()).second;
    if (isNew) {
        store(samples);
        return;
    }
    confirm(this, "Replace the saved sample?", "One is already called " + qs(key) + ".", "Replace",
            [this, samples] { store(samples); });
}

} // namespace bucketscope::ui

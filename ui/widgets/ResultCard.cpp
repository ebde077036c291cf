#include "ui/widgets/ResultCard.h"

#include "core/base/Text.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/ResultModel.h"
#include "ui/widgets/Task.h"

#include <QMenu>
#include <QSettings>

#include <cmath>

namespace bucketscope::ui {

namespace {

constexpr auto excelKey = "export/forExcel";
constexpr auto semicolonKey = "export/semicolons";
constexpr auto exactKey = "export/exact";

QPushButton* makeOptionsButton()
{
    QPushButton* button = makeButton("Options", Look::Menu);
    button->setAccessibleName("Export options");
    auto* menu = new QMenu(button);
    for (const auto& [key, caption] : {std::pair(excelKey, "Mark as UTF-8 for Excel"),
                                       std::pair(semicolonKey, "Separate with semicolons"),
                                       std::pair(exactKey, "Leave text like =1+1 as it is")}) {
        QAction* action = menu->addAction(caption);
        action->setCheckable(true);
        QObject::connect(menu, &QMenu::aboutToShow, action,
                         [action, key] { action->setChecked(QSettings().value(key).toBool()); });
        QObject::connect(action, &QAction::triggered,
                         [key](bool checked) { QSettings().setValue(key, checked); });
    }
    button->setMenu(menu);
    return button;
}

ExportOptions chosenOptions()
{
    const QSettings settings;
    return {.separator = settings.value(semicolonKey).toBool() ? ';' : ',',
            .byteOrderMark = settings.value(excelKey).toBool(),
            .exact = settings.value(exactKey).toBool()};
}

QString describeExport(const ExportSummary& summary, const QString& path)
{
    QString text = QString("Exported %1 to %2.").arg(qs(counted(summary.rows, "row")), path);
    if (summary.neutralized > 0) {
        text += QString(" %1 that a spreadsheet would run as a formula got a leading '.")
                    .arg(qs(counted(summary.neutralized, "cell")));
    }
    return text;
}

} // namespace

QString summarize(const StatementResult& result)
{
    const Statistics& statistics = result.statistics;
    std::vector<std::string> facts;
    if (result.rows)
        facts.push_back(counted(result.rows->rowCount(), "row"));
    else
        facts.push_back(result.summary.empty() ? "Done." : result.summary);
    if (result.rows && statistics.filesTotal > 0) {
        facts.push_back(fmt::format("read {} of {}", formatCount(statistics.filesRead),
                                    counted(statistics.filesTotal, "file")));
    }
    facts.push_back(statistics.seconds < 1
                        ? fmt::format("{:.0f} ms", std::ceil(statistics.seconds * 1000))
                        : fmt::format("{:.1f} s", statistics.seconds));
    return qs(joined(facts, " · "));
}

ResultCard::ResultCard(const QString& name, Task* query, StoragePtr storage)
    : Card(name), m_storage(std::move(storage)), m_model(new ResultModel(this)),
      m_grid(new Grid(name + " rows")), m_message(Label::paragraph()),
      m_export(makeButton("Export CSV…")), m_exporting(new Task(this, Task::Effect::Writes))
{
    m_grid->setModel(m_model);
    setFocusProxy(m_grid);
    m_message->setAccessibleName(name + " message");
    header()->addWidget(m_export);
    header()->addWidget(makeOptionsButton());
    body()->addWidget(new BusyBar(query, "Running"));
    body()->addWidget(new BusyBar(m_exporting, "Exporting"));
    body()->addWidget(m_message);
    body()->addWidget(m_grid, 1);
    showNothing({});

    connect(m_export, &QPushButton::clicked, this, [this] { chooseExport(chosenOptions()); });
    connect(m_exporting, &Task::busyChanged, this,
            [this](bool busy) { m_export->setEnabled(!busy && m_model->result()); });
}

void ResultCard::showResult(const StatementResult& result, const QString& fileName)
{
    m_fileName = fileName;
    m_model->setResult(result.rows);
    m_grid->fitColumns();
    m_grid->setPlaceholder(result.rows ? "No rows." : summarize(result));
    m_export->setEnabled(result.rows && !m_exporting->isBusy());
    QStringList notes = qs(result.notes);
    if (result.rows && result.rows->rowCount() > ResultModel::maxRows) {
        notes << qs(fmt::format("The grid shows the first {} rows. An export has them all.",
                                formatCount(ResultModel::maxRows)));
    }
    m_message->say(notes.join('\n'), Label::Tone::Warning);
}

void ResultCard::showNothing(const QString& hint)
{
    m_model->setResult(nullptr);
    m_grid->setPlaceholder(hint);
    m_export->setEnabled(false);
    m_message->say({});
}

void ResultCard::showFailure(const Status& status)
{
    showNothing({});
    if (status.IsCancelled())
        m_message->say("Cancelled.");
    else
        m_message->say(qs(status.message()), Label::Tone::Error);
}

void ResultCard::chooseExport(const ExportOptions& options)
{
    choosePath(this, Choose::FileToSave, "Export CSV", "CSV files (*.csv)", m_fileName + ".csv",
               [this, options, rows = m_model->result()](const QString& path) {
                   exportTo(rows, path, options);
               });
}

void ResultCard::exportTo(const ResultSetPtr& rows, const QString& path,
                          const ExportOptions& options)
{
    m_message->say({});
    m_exporting->start(
        [storage = m_storage, rows, file = path.toStdString(), options](const Job& job) {
            return exportCsv(storage, *rows, file, options, job);
        },
        [this, path](const Result<ExportSummary>& summary) {
            if (summary.ok())
                m_message->say(describeExport(*summary, path), Label::Tone::Good);
            else if (summary.status().IsCancelled())
                m_message->say("The export was cancelled, and no file was written.");
            else
                m_message->say(qs(summary.status().message()), Label::Tone::Error);
        });
}

} // namespace bucketscope::ui

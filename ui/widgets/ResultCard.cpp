#include "ui/widgets/ResultCard.h"

#include "core/base/Text.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/ExportChoices.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/ResultModel.h"
#include "ui/widgets/Task.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

#include <cmath>

namespace bucketscope::ui {

namespace {

QString describeExport(const QString& verb, const ExportSummary& summary, const QString& target)
{
    QString text = QString("%1 %2 to %3.").arg(verb, qs(counted(summary.rows, "row")), target);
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
        facts.push_back(result.summary.empty() ? "Done" : result.summary);
    if (facts.back().ends_with('.'))
        facts.back().pop_back();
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
    setFocusEntry(this, m_grid);
    m_message->setAccessibleName(name + " message");
    m_export->setShortcut(Qt::CTRL | Qt::Key_E);
    m_export->setToolTip("Ctrl+E");
    header()->addWidget(m_export);
    header()->addWidget(makeMoreButton());
    body()->addWidget(new BusyBar(query, "Running"));
    body()->addWidget(new BusyBar(m_exporting, "Exporting"));
    body()->addWidget(m_message);
    body()->addWidget(m_grid, 1);
    showNothing({});

    connect(m_export, &QPushButton::clicked, this, [this] { chooseExport(ResultFormat::Csv); });
    connect(m_exporting, &Task::busyChanged, this, &ResultCard::enableExports);
}

QPushButton* ResultCard::makeMoreButton()
{
    QPushButton* button = makeButton("More", Look::Menu);
    button->setAccessibleName("More exports");
    auto* menu = new QMenu(button);
    m_otherExports = {
        menu->addAction("Export Parquet…", this, [this] { chooseExport(ResultFormat::Parquet); }),
        menu->addAction("Copy all rows", this, &ResultCard::copyAll)};
    addExportChoices(menu);
    button->setMenu(menu);
    return button;
}

void ResultCard::enableExports()
{
    const bool isPossible = m_model->result() && !m_exporting->isBusy();
    m_export->setEnabled(isPossible);
    for (QAction* action : m_otherExports)
        action->setEnabled(isPossible);
}

void ResultCard::showResult(const StatementResult& result, const QString& fileName)
{
    m_fileName = fileName;
    m_model->setResult(result.rows);
    m_grid->fitColumns();
    m_grid->setPlaceholder(result.rows ? "No rows." : summarize(result));
    enableExports();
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
    enableExports();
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

void ResultCard::chooseExport(ResultFormat format)
{
    const QString kind = format == ResultFormat::Csv ? "CSV" : "Parquet";
    choosePath(this, Choose::FileToSave, "Export " + kind,
               QString("%1 files (*.%2)").arg(kind, kind.toLower()),
               m_fileName + '.' + kind.toLower(),
               [this, format, rows = m_model->result()](const QString& path) {
                   exportTo(rows, path, formatOfName(path.toStdString()).value_or(format));
               });
}

void ResultCard::exportTo(const ResultSetPtr& rows, const QString& path, ResultFormat format)
{
    m_message->say({});
    m_exporting->start(
        [storage = m_storage, rows, file = path.toStdString(), format,
         options = chosenExportOptions()](const Job& job) {
            return exportResult(storage, *rows, file, format, options, job);
        },
        [this, path](const Result<ExportSummary>& summary) {
            if (!summary.ok())
                return showExportFailure(summary.status());
            m_message->say(describeExport("Exported", *summary, path), Label::Tone::Good);
        });
}

void ResultCard::copyAll()
{
    m_message->say({});
    m_exporting->start(
        [rows = m_model->result(), options = chosenExportOptions()](const Job& job) {
            return clipResult(*rows, options, job);
        },
        [this](const Result<Clipping>& clipping) {
            if (!clipping.ok())
                return showExportFailure(clipping.status());
            QGuiApplication::clipboard()->setText(qs(clipping->text));
            m_message->say(describeExport("Copied", clipping->summary, "the clipboard"),
                           Label::Tone::Good);
        });
}

void ResultCard::showExportFailure(const Status& status)
{
    if (status.IsCancelled())
        m_message->say("The export was cancelled, and no file was written.");
    else
        m_message->say(qs(status.message()), Label::Tone::Error);
}

} // namespace bucketscope::ui

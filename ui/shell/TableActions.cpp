#include "ui/shell/TableActions.h"

#include "core/analysis/check/Report.h"
#include "core/sql/Printer.h"
#include "core/transfer/Inspection.h"
#include "core/transfer/WholeFile.h"
#include "ui/remote/RegisterDialog.h"
#include "ui/shell/DdlDialog.h"
#include "ui/shell/TableLoading.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Task.h"

#include <QAction>

namespace bucketscope::ui {

namespace {

Status writeReport(const Warehouse& warehouse, const TableState& state, const std::string& path,
                   const Job& job)
{
    const TableSnapshot& table = *state.snapshot;
    const bool ownsItsFolder = table.part.empty() || !table.definition->partitionColumns.empty();
    ARROW_RETURN_NOT_OK(checkIsOutside(path,
                                       childPath(table.folder, ownsItsFolder ? "" : table.part),
                                       "read as the table's data"));
    CheckedTable checked{state.snapshot, state.check};
    if (!checked.check) {
        ARROW_ASSIGN_OR_RAISE(checked, checkOrRecall(warehouse, state.snapshot, true, job));
    }
    return writeWholeFile(*warehouse.storage(), path,
                          [&](const TextSink& sink) { return sink(htmlReport(*checked.check)); });
}

} // namespace

TableActions::TableActions(Workspace* workspace, QWidget* window)
    : QObject(window), m_workspace(workspace), m_window(window),
      m_task(new Task(this, Task::Effect::Writes)), m_ddl(new QAction(this)),
      m_report(new QAction("Export re&port…", this)),
      m_register(new QAction("Re&gister on cluster…", this))
{
    m_ddl->setToolTip("Give the table its names and declared layout, from SHOW CREATE TABLE");
    m_report->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_E);
    m_report->setToolTip("Save the charts and findings as one HTML page");
    connect(m_ddl, &QAction::triggered, this,
            [this] { (new DdlDialog(m_workspace, m_window))->open(); });
    connect(m_report, &QAction::triggered, this, &TableActions::exportReport);
    connect(m_register, &QAction::triggered, this, [this] {
        const TableState state = m_workspace->selectedState();
        // The check knows which files are in order, but a layout that it only detected is not
        // declared.
        const bool isChecked = state.check && state.check->declared;
        auto* dialog = new RegisterDialog(
            m_workspace->warehouse(), isChecked ? state.check->table : state.snapshot, m_window);
        connect(dialog, &JobDialog::succeeded, this, &TableActions::finished);
        dialog->open();
    });
    connect(workspace, &Workspace::selectedTableChanged, this, &TableActions::update);
    connect(workspace, &Workspace::warehouseChanged, this, &TableActions::update);
    connect(m_task, &Task::busyChanged, this, &TableActions::update);
    update();
}

void TableActions::update()
{
    const TableName& name = m_workspace->selectedName();
    m_ddl->setText(m_workspace->ddlOf(name).isEmpty() ? "Paste DD&L…" : "Edit DD&L…");
    m_ddl->setVisible(m_workspace->warehouse().isBrowsed());
    m_ddl->setEnabled(!name.table.empty());
    m_register->setEnabled(m_workspace->selectedTable() != nullptr);
    m_report->setEnabled(m_workspace->selectedTable() && !m_task->isBusy());
}

void TableActions::useDetectedLayout()
{
    const TableState state = m_workspace->selectedState();
    const BucketLayout layout = *state.check->detected();
    const TableDefinition wanted = withLayout(*state.snapshot->definition, layout);
    const std::string ddl =
        sql::print(sql::CreateTable{.table = {state.snapshot->name}, .definition = wanted});
    const Result<TableDefinition> stated = definitionFromDdl(ddl);
    if (!stated.ok() || stated->format != wanted.format ||
        BucketLayout::declaredBy(*stated) != layout) {
        showFailure(m_window, "This layout cannot be declared.",
                    stated.ok() ? "No CREATE TABLE has both this format and this hash."
                                : qs(stated.status().message()));
        return;
    }
    m_workspace->setDdl(state.snapshot->name, qs(ddl));
    Q_EMIT finished(qs("The table is now read as bucketed by " + layout.text() + '.'));
}

void TableActions::exportReport()
{
    const TableState state = m_workspace->selectedState();
    const auto write = [this, state, warehouse = m_workspace->warehouse()](const QString& path) {
        m_task->start(
            [=](const Job& job) { return writeReport(warehouse, state, path.toStdString(), job); },
            [this, path](const Status& status) {
                if (status.ok())
                    Q_EMIT finished("Wrote the report to " + path);
                else if (!status.IsCancelled())
                    showFailure(m_window, "No report was written.", qs(status.message()));
            });
    };
    choosePath(m_window, Choose::FileToSave, "Export report", "Web page (*.html)",
               qs(state.snapshot->name.table) + "_report.html", write);
}

} // namespace bucketscope::ui

#include "ui/shell/Workspace.h"

#include "core/base/s3/S3Path.h"
#include "core/transfer/Inspection.h"
#include "ui/shell/CountWatch.h"
#include "ui/shell/TableLoading.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Task.h"

#include <QSettings>

#include <algorithm>
#include <ranges>

namespace bucketscope::ui {

namespace {

QString ddlKey(const Warehouse& warehouse, const TableName& name)
{
    return "ddl/" + QString::fromLatin1(
                        QByteArray::fromStdString(warehouse.pathOf(name)).toPercentEncoding());
}

} // namespace

SnapshotPtr TableState::drawn() const
{
    if (check)
        return check->table;
    return counting ? counting : snapshot;
}

Workspace::Workspace(StoragePtr storage, QObject* parent)
    : QObject(parent), m_warehouse(std::move(storage)), m_listing(new Task(this)),
      m_loading(new Task(this)), m_surveying(new Task(this)),
      m_countWatch(new CountWatch(m_loading, this))
{
    checkOf(m_selected);
    connect(m_countWatch, &CountWatch::advanced, this, &Workspace::showCounts);
}

void Workspace::setWarehouse(Warehouse warehouse)
{
    m_warehouse = std::move(warehouse);
    if (m_warehouse.isBrowsed()) {
        // Its catalog is in memory.
        const Catalog catalog = readCatalog(m_warehouse).ValueOr(Catalog());
        for (const TableName& name : catalog.tables)
            applyDdl(name);
    }
    adopt({}, {});
    Q_EMIT warehouseChanged();
}

QString Workspace::ddlOf(const TableName& name) const
{
    return m_warehouse.isBrowsed() ? QSettings().value(ddlKey(m_warehouse, name)).toString()
                                   : QString();
}

void Workspace::applyDdl(const TableName& name)
{
    const auto definition = definitionFromDdl(ddlOf(name).toStdString());
    m_warehouse.declare(name,
                        definition.ok() ? std::make_shared<TableDefinition>(*definition) : nullptr);
}

void Workspace::setDdl(const TableName& name, const QString& ddl)
{
    if (ddl.isEmpty())
        QSettings().remove(ddlKey(m_warehouse, name));
    else
        QSettings().setValue(ddlKey(m_warehouse, name), ddl);
    applyDdl(name);
    checkOf(name).task->abandon();
    m_loading->abandon();
    Q_EMIT warehouseChanged();
    refresh(name);
}

void Workspace::refresh(const TableName& wanted)
{
    m_listing->start([warehouse = m_warehouse](const Job&) { return readCatalog(warehouse); },
                     [this, wanted](const Result<Catalog>& catalog) {
                         if (catalog.ok())
                             adopt(*catalog, wanted);
                         else
                             Q_EMIT failed(qs(catalog.status().message()));
                     });
}

bool Workspace::isSettled() const
{
    return isOpen() && !m_listing->isBusy() && !m_loading->isBusy() && !m_surveying->isBusy();
}

void Workspace::adopt(const Catalog& catalog, const TableName& wanted)
{
    if (catalog.databases != m_databases ||
        !std::ranges::equal(catalog.tables, std::views::keys(m_tables))) {
        m_databases = catalog.databases;
        std::erase_if(m_tables,
                      [&](const auto& old) { return !catalog.tables.contains(old.first); });
        for (const TableName& name : catalog.tables)
            m_tables.try_emplace(name);
        for (const auto& [name, check] : m_checks) {
            if (!m_tables.contains(name))
                check.task->abandon();
        }
        Q_EMIT catalogChanged();
    }
    if (m_tables.contains(wanted))
        select(wanted);
    else if (!m_tables.contains(m_selected))
        select(m_tables.empty() ? TableName() : m_tables.begin()->first);
    if (m_selected.table.empty())
        Q_EMIT selectedTableChanged(); // The advice in its place may differ.
    loadSelected(false);
    m_unsurveyed = catalog.tables;
    surveyNext();
}

TableState Workspace::stateOf(const TableName& name) const
{
    const auto found = m_tables.find(name);
    return found == m_tables.end() ? TableState() : found->second;
}

QString Workspace::whyNoTable() const
{
    if (!isOpen())
        return "No warehouse is open yet. The File menu opens a folder, or the demo.";
    if (m_tables.empty())
        return "This warehouse has no tables yet.\nChoose Import CSV or New table, or drop a CSV "
               "file here.";
    if (m_selected.table.empty())
        return "Choose a table on the left.";
    QString error = stateOf(m_selected).error;
    if (error.isEmpty())
        return "Opening " + qs(m_selected.text()) + "…";
    if (isS3Path(m_warehouse.root()))
        error += "\nPress F5 to try again.";
    if (ddlOf(m_selected).isEmpty())
        return error;
    return error + "\nThe table is read by your DDL. Choose Edit DDL to change or forget that.";
}

void Workspace::select(const TableName& name, const TablePart& part)
{
    const bool otherTable = name != m_selected;
    if (!otherTable && part == m_part)
        return;
    checkOf(name);
    const TableName previous = m_selected;
    m_selected = name;
    m_part = part;
    if (otherTable) {
        dropUnaskedCheck(previous);
        loadSelected(false);
        Q_EMIT selectedTableChanged();
    }
    Q_EMIT selectionChanged();
}

void Workspace::loadSelected(bool count)
{
    if (!m_tables.contains(m_selected)) {
        m_loading->abandon();
        return;
    }
    const auto read = count ? countTable : glanceAt;
    const auto listener = count ? m_countWatch->watch(selectedTable()) : CountWatch::Listener();
    m_loading->start(
        [warehouse = m_warehouse, name = m_selected, read, listener](Job job) {
            job.onFileCounted = listener;
            return read(warehouse, name, job);
        },
        [this, count](const Result<SnapshotPtr>& opened) {
            // The listing is still of use.
            if (count && opened.status().IsCancelled())
                return;
            store(m_selected, opened);
            if (!opened.ok() || checking()->isBusy())
                return;
            const TableState state = selectedState();
            if (!(*opened)->isCounted() && !count && isCountedUnasked(**opened))
                loadSelected(true);
            else if (!state.check && state.checkError.isEmpty())
                check(false);
        });
}

void Workspace::showCounts(const SnapshotPtr& table, const SnapshotPtr& soFar)
{
    if (table != selectedTable())
        return;
    m_tables[m_selected].counting = soFar;
    Q_EMIT tableChanged(m_selected);
    Q_EMIT countsAdvanced();
}

Workspace::Check& Workspace::checkOf(const TableName& name)
{
    Check& check = m_checks[name];
    if (!check.task)
        check.task = new Task(this);
    return check;
}

void Workspace::dropUnaskedCheck(const TableName& name)
{
    if (const auto found = m_checks.find(name);
        found != m_checks.end() && !found->second.wasAskedFor)
        found->second.task->abandon();
}

void Workspace::stopReading()
{
    m_loading->abandon();
    for (const auto& [name, check] : m_checks)
        check.task->abandon();
}

void Workspace::check(bool whateverItsSize)
{
    if (!selectedTable())
        return;
    if (whateverItsSize)
        m_loading->abandon(); // The check counts too.
    checkOf(m_selected).wasAskedFor = whateverItsSize;
    checking()->start(
        [warehouse = m_warehouse, table = selectedTable(), whateverItsSize](const Job& job) {
            return checkOrRecall(warehouse, table, whateverItsSize, job);
        },
        [this, name = m_selected](const Result<CheckedTable>& checked) {
            if (checked.ok()) {
                store(name, checked->snapshot);
                m_tables[name].check = checked->check;
                Q_EMIT tableChanged(name);
            }
            m_tables[name].checkError = checked.status().IsCancelled()
                                            ? "The check was cancelled."
                                            : qs(checked.status().message());
            if (name == m_selected)
                Q_EMIT checkChanged();
        });
}

void Workspace::surveyNext()
{
    m_unsurveyed.erase(m_selected);
    if (m_unsurveyed.empty()) {
        m_surveying->abandon();
        return;
    }
    const TableName name = m_unsurveyed.extract(m_unsurveyed.begin()).value();
    m_surveying->start(
        [warehouse = m_warehouse, name](const Job& job) { return glanceAt(warehouse, name, job); },
        [this, name](const Result<SnapshotPtr>& opened) {
            store(name, opened);
            surveyNext();
        });
}

void Workspace::store(const TableName& name, const Result<SnapshotPtr>& opened)
{
    const auto found = m_tables.find(name);
    if (found == m_tables.end())
        return;
    TableState& state = found->second;
    if (opened.ok() && state.snapshot && !isNews(*state.snapshot, **opened))
        return;
    if (opened.ok())
        state = {*opened, {}};
    else if (opened.status().IsCancelled())
        state.error = "Opening was cancelled. Press F5 to try again.";
    else
        state = {nullptr, qs(opened.status().message())};

    dropUnaskedCheck(name);
    const bool isSelected = name == m_selected;
    if (isSelected && state.snapshot &&
        std::ranges::none_of(state.snapshot->files, [&](const auto& file) {
            return m_part.contains(*state.snapshot, file);
        }))
        m_part = {};
    Q_EMIT tableChanged(name);
    if (isSelected) {
        Q_EMIT selectedTableChanged();
        Q_EMIT selectionChanged();
    }
}

std::function<Result<StatementResult>(const Job&)> running(const Warehouse& warehouse,
                                                           std::vector<sql::Statement> statements)
{
    return [warehouse, statements = std::move(statements)](const Job& job) {
        Session session(warehouse);
        Result<StatementResult> result;
        for (const sql::Statement& statement : statements) {
            result = session.run(statement, job);
            if (!result.ok())
                break;
        }
        return result;
    };
}

} // namespace bucketscope::ui

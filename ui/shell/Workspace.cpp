#include "ui/shell/Workspace.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Task.h"

#include <algorithm>
#include <ranges>

namespace bucketscope::ui {

namespace {

/// Rows in more bytes than this are counted only once their table is selected.
constexpr int64_t quickCountBytes = 16 << 20;

Result<SnapshotPtr> readTable(const Warehouse& warehouse, const TableName& name, bool count,
                              const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, warehouse.openTable(name, job));
    if (table.snapshot->rows())
        return table.snapshot;
    if (count)
        return countRows(warehouse.storage(), table, job);
    if (table.snapshot->bytes() > quickCountBytes)
        return table.snapshot;
    // One damaged file should not hide the listing. Selecting the table reports it.
    return countRows(warehouse.storage(), table, job).ValueOr(table.snapshot);
}

/// Whether `fresh` tells anything that `known` does not.
bool isNews(const TableSnapshot& known, const TableSnapshot& fresh)
{
    const auto isKnown = [](const DataFile& old, const DataFile& file) {
        return old.location == file.location && old.bytes == file.bytes &&
               old.modified == file.modified && (old.rows || !file.rows);
    };
    return known.generation != fresh.generation || *known.definition != *fresh.definition ||
           !std::ranges::equal(known.partitions, fresh.partitions, {}, &Partition::path,
                               &Partition::path) ||
           !std::ranges::equal(known.files, fresh.files, isKnown);
}

} // namespace

Workspace::Workspace(StoragePtr storage, QObject* parent)
    : QObject(parent), m_warehouse(std::move(storage)), m_listing(new Task(this)),
      m_loading(new Task(this)), m_surveying(new Task(this))
{
}

void Workspace::setWarehouse(Warehouse warehouse)
{
    m_warehouse = std::move(warehouse);
    adopt({}, {});
    Q_EMIT warehouseChanged();
}

void Workspace::refresh(const TableName& wanted)
{
    m_listing->start(
        [warehouse = m_warehouse](const Job&) -> Result<Catalog> {
            Catalog catalog;
            ARROW_ASSIGN_OR_RAISE(catalog.databases, warehouse.databases());
            for (const std::string& database : catalog.databases) {
                ARROW_ASSIGN_OR_RAISE(const auto tables, warehouse.tables(database));
                for (const std::string& table : tables)
                    catalog.tables.insert({database, table});
            }
            return catalog;
        },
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
    const QString error = stateOf(m_selected).error;
    return error.isEmpty() ? "Opening " + qs(m_selected.text()) + "…" : error;
}

void Workspace::select(const TableName& name, const TablePart& part)
{
    const bool otherTable = name != m_selected;
    if (!otherTable && part == m_part)
        return;
    m_selected = name;
    m_part = part;
    if (otherTable) {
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
    m_loading->start([warehouse = m_warehouse, name = m_selected,
                      count](const Job& job) { return readTable(warehouse, name, count, job); },
                     [this, count](const Result<SnapshotPtr>& opened) {
                         if (count && !opened.ok()) {
                             if (!opened.status().IsCancelled())
                                 Q_EMIT failed(qs(opened.status().message()));
                             return;
                         }
                         store(m_selected, opened);
                         if (!count && selectedTable() && !selectedTable()->rows())
                             loadSelected(true);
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
    m_surveying->start([warehouse = m_warehouse,
                        name](const Job& job) { return readTable(warehouse, name, false, job); },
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

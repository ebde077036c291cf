#pragma once

#include "core/analysis/TablePart.h"
#include "core/query/Session.h"

#include <QObject>

#include <set>

namespace bucketscope {
struct TableCheck;
}

namespace bucketscope::ui {

class CountWatch;
class Task;
struct Catalog;

/// What is known of a table. All members are empty until it has been opened.
struct TableState {
    SnapshotPtr snapshot;
    QString error;
    /// Of that very snapshot.
    std::shared_ptr<const TableCheck> check;
    /// Why the last check gave no answer.
    QString checkError;
    /// While the rows are being counted, the snapshot with the counts so far.
    SnapshotPtr counting;

    /// The snapshot with the counts so far, or with what its check found: a detected layout, and
    /// files that are damaged within. It is for drawing, and not for queries.
    SnapshotPtr drawn() const;
};

/// The open warehouse as last seen, and the one selection that the tree and the tabs share.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(StoragePtr storage, QObject* parent = nullptr);

    void setWarehouse(Warehouse warehouse);
    const Warehouse& warehouse() const { return m_warehouse; }
    bool isOpen() const { return !m_warehouse.root().empty(); }
    /// Reads the catalog again, and then each table. Selects `wanted` if it is there.
    void refresh(const TableName& wanted = {});
    /// Whether it is open, and has finished reading.
    bool isSettled() const;

    const std::vector<std::string>& databases() const { return m_databases; }
    const std::map<TableName, TableState>& tables() const { return m_tables; }
    TableState stateOf(const TableName& name) const;

    /// Its table is empty when only a database is selected.
    const TableName& selectedName() const { return m_selected; }
    TableState selectedState() const { return stateOf(m_selected); }
    SnapshotPtr selectedTable() const { return selectedState().snapshot; }
    const TablePart& selectedPart() const { return m_part; }
    /// What to tell the user while selectedTable() is null.
    QString whyNoTable() const;
    void select(const TableName& name, const TablePart& part = {});
    void selectPart(const TablePart& part) { select(m_selected, part); }

    /// Opens the selected table and counts its rows.
    Task* loading() const { return m_loading; }
    /// Checks its rows after that: unasked, if it is of modest size. Each table has its own.
    Task* checking() const { return m_checks.at(m_selected).task; }
    /// This check goes on when another table is selected.
    void checkSelected() { check(true); }
    /// Stops the counts and checks, whose locks a change to a table would wait for.
    void stopReading();

    /// The CREATE TABLE by which a browsed table is read. Empty when it goes by its files.
    QString ddlOf(const TableName& name) const;
    /// Remembers it for the table's path, or forgets it if it is empty.
    void setDdl(const TableName& name, const QString& ddl);

Q_SIGNALS:
    void warehouseChanged();
    /// Databases or tables came or went.
    void catalogChanged();
    void tableChanged(const bucketscope::TableName& name);
    /// Another table is selected, or the selected one changed.
    void selectedTableChanged();
    /// After selectedTableChanged(), and when only the part differs.
    void selectionChanged();
    /// The selected table's check has ended, with or without an answer.
    void checkChanged();
    /// More of the selected table's files are counted, though not yet all.
    void countsAdvanced();
    void failed(const QString& message);

private:
    struct Check {
        Task* task = nullptr;
        bool wasAskedFor = false;
    };

    void adopt(const Catalog& catalog, const TableName& wanted);
    void applyDdl(const TableName& name);
    void loadSelected(bool count);
    void check(bool whateverItsSize);
    Check& checkOf(const TableName& name);
    void dropUnaskedCheck(const TableName& name);
    void showCounts(const SnapshotPtr& table, const SnapshotPtr& soFar);
    void surveyNext();
    void store(const TableName& name, const Result<SnapshotPtr>& opened);

    Warehouse m_warehouse;
    std::vector<std::string> m_databases;
    std::map<TableName, TableState> m_tables;
    std::set<TableName> m_unsurveyed;
    TableName m_selected;
    TablePart m_part;
    Task* m_listing;
    Task* m_loading;
    Task* m_surveying;
    CountWatch* m_countWatch;
    /// Of each table that has been selected.
    std::map<TableName, Check> m_checks;
};

/// Work for a Task: runs statements in a session of their own, and gives the last one's result.
std::function<Result<StatementResult>(const Job&)> running(const Warehouse& warehouse,
                                                           std::vector<sql::Statement> statements);

} // namespace bucketscope::ui

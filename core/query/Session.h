#pragma once

#include "core/query/QueryPlan.h"
#include "core/query/ResultSet.h"
#include "core/query/Settings.h"
#include "core/sql/Statement.h"
#include "core/warehouse/Warehouse.h"

namespace bucketscope {

struct QueryContext;

struct Statistics {
    int64_t filesTotal = 0;
    int64_t filesRead = 0;
    int64_t bytesRead = 0;
    int64_t rowsRead = 0;
    double seconds = 0;
};

struct StatementResult {
    ResultSetPtr rows; ///< Null when the statement gives none, or a consumer took them.
    QueryPlan plan;
    Statistics statistics;
    /// What was done, when there are no rows to show for it: "Wrote 106 rows to 3 files."
    std::string summary;
    /// What the user should know: values that became NULL, a setting with no effect.
    std::vector<std::string> notes;
    bool changedWarehouse = false;
};

/// Takes a result as it is produced, in place of a ResultSet. The job is the statement's own.
using RowConsumer = std::function<Status(const Schema&, Pieces, const Job&)>;

/// Runs statements on a warehouse: the one road that forms, the SQL tab and the command line all
/// take. A copy has its own USE and SET, so give each thread its own.
class Session {
public:
    explicit Session(Warehouse warehouse) : m_warehouse(std::move(warehouse)) {}

    /// Lets queries name anyone's table, partition or file, which is only ever read. The tables
    /// of a database or warehouse folder become `name.table`, or `db.table` for those in a `db.db`.
    Status attach(const std::string& name, const std::string& path,
                  const std::shared_ptr<const TableDefinition>& declared = nullptr);

    /// Uses the job's stop token and progress. Threads and memory follow the settings.
    Result<StatementResult> run(const sql::Statement& statement, const Job& job,
                                const RowConsumer& consumer = {});
    /// Runs each statement in turn, and stops at the first that fails or that `finished` fails.
    /// The error has its place in the script: see sql::describeError().
    Status runScript(std::string_view script, const Job& job,
                     const std::function<Status(const StatementResult&)>& finished = {},
                     const RowConsumer& consumer = {});
    /// One of the statements that sql::splitScript() found, with its variables filled in.
    Result<StatementResult> runAt(std::string_view script, sql::Span span, const Job& job,
                                  const RowConsumer& consumer = {});
    /// What run() would read. Reads no rows.
    Result<QueryPlan> plan(const sql::Query& query, const Job& job) const;

    const Warehouse& warehouse() const { return m_warehouse; }
    const std::string& database() const { return m_database; }
    const Settings& settings() const { return m_settings; }

    /// `name` with the current database filled in.
    TableName qualified(const TableName& name) const;
    /// An attached folder, or a table of the warehouse.
    Result<OpenTable> openTable(const TableName& name, const Job& job) const;
    /// The qualified name of a table that a statement is about to change. Refuses an attached one.
    Result<TableName> changeable(const TableName& name) const;

private:
    friend class StatementRunner;
    QueryContext contextFor(const Job& job) const;
    /// Its key in m_attached, if it is attached.
    std::optional<TableName> attachedName(const TableName& name) const;
    /// Those of the warehouse and the attached ones together, in name order.
    Result<std::vector<std::string>> databases() const;
    Result<std::vector<std::string>> tables(const std::string& database) const;

    Warehouse m_warehouse;
    std::string m_database = "default";
    Settings m_settings;
    struct Attached {
        std::string path;
        std::shared_ptr<const TableDefinition> declared;
    };
    std::map<TableName, Attached> m_attached;
};

} // namespace bucketscope

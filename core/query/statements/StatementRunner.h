#pragma once

#include "core/query/QueryContext.h"
#include "core/query/Session.h"

namespace bucketscope {

struct Node;
struct WriteOptions;
struct WriteSummary;
class DeltaChange;
class Transaction;

/// Carries out one statement for a session.
class StatementRunner {
public:
    StatementRunner(Session& session, const QueryContext& context, const RowConsumer& consumer,
                    StatementResult& result)
        : m_session(session), m_warehouse(session.warehouse()), m_context(context),
          m_job(context.job), m_consumer(consumer), m_result(result)
    {
    }

    Status run(const sql::Statement& statement);

private:
    using TextRows = std::vector<std::vector<std::string>>;

    // StatementRunner.cpp
    Status execute(const sql::Query& query);
    Status execute(const sql::Explain& explain);
    Status execute(const sql::Use& use);
    Status execute(const sql::Set& set);
    /// `target` is the table that the rows are written to, if any.
    Result<Pieces> start(Node root, const TableDefinition* target);
    Status deliver(const Schema& schema, Pieces rows);
    Status deliverText(const std::vector<std::string>& columns, const TextRows& rows);
    Status changed(std::string summary);
    Result<OpenTable> open(const sql::TableRef& table) const;
    /// The table's full name, once it is known to exist and not to be attached.
    Result<TableName> target(const sql::TableRef& table) const;

    // Inserts.cpp
    Status execute(const sql::Insert& insert);
    Status execute(const sql::Load& load);
    Status createAsSelect(const TableName& name, const sql::CreateTable& create);
    Result<WriteOptions> writeOptions(const TableDefinition& table, const sql::PartitionSpec& spec,
                                      bool overwrite) const;
    Status wrote(const TableName& name, const WriteSummary& summary);

    // Definitions.cpp
    Status execute(const sql::CreateDatabase& create);
    Status execute(const sql::DropDatabase& drop);
    Status execute(const sql::CreateTable& create);
    Status execute(const sql::DropTable& drop);
    Status execute(const sql::RenameTable& rename);
    Status execute(const sql::AddColumns& add);
    Status execute(const sql::SetTableProperties& set);
    Status execute(const sql::SetBuckets& set);
    Status execute(const sql::Analyze& analyze);
    /// Commits what `change` does, which returns the statement's summary.
    Status alter(const sql::TableRef& table,
                 const std::function<Result<std::string>(Transaction&)>& change);

    // Partitions.cpp
    Status execute(const sql::AddPartitions& add);
    Status execute(const sql::DropPartitions& drop);
    Status execute(const sql::RenamePartition& rename);
    Status execute(const sql::SetPartitionLocation& set);
    Status execute(const sql::RepairTable& repair);
    Status execute(const sql::Truncate& truncate);

    // Concatenate.cpp
    Status execute(const sql::Concatenate& concatenate);

    // DeltaStatements.cpp
    Status execute(const sql::Optimize& optimize);
    Status execute(const sql::Vacuum& vacuum);
    Status execute(const sql::DescribeHistory& describe);
    Result<std::unique_ptr<DeltaChange>> editDelta(const sql::TableRef& table,
                                                   std::string_view statement) const;

    // DeltaDefinitions.cpp
    Status execute(const sql::Restore& statement);
    /// False, with nothing done, unless it is an ALTER or TRUNCATE that a Delta log takes.
    Result<bool> runOnDelta(const sql::Statement& statement);

    // Listings.cpp
    Status execute(const sql::Show& show);
    Status execute(const sql::Describe& describe);

    Session& m_session;
    const Warehouse& m_warehouse;
    const QueryContext& m_context;
    const Job& m_job;
    const RowConsumer& m_consumer;
    StatementResult& m_result;
};

} // namespace bucketscope

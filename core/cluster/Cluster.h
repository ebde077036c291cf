#pragma once

#include "core/cluster/ClusterConnection.h"
#include "core/query/Session.h"
#include "core/sql/Engine.h"

namespace bucketscope {

class Beeline;
struct Outgoing;
namespace wire {
struct Listing;
}

/// A session on HiveServer2 or Spark's Thrift server. It connects when first used, and again after
/// a cancel or a lost connection, with its USE and SET as they were. Threads take turns.
class Cluster {
public:
    explicit Cluster(ClusterConnection connection);
    ~Cluster();

    const ClusterConnection& connection() const { return m_connection; }
    Result<Engine> engine(const Job& job);

    /// As Session::runAt(). A bucket sample goes by the definition that its table has in `here`,
    /// or if it is not there, on the server.
    Result<StatementResult> runAt(std::string_view script, sql::Span span, const Session& here,
                                  const Job& job, const RowConsumer& consumer = {});
    /// As Session::runScript().
    Status runScript(std::string_view script, const Session& here, const Job& job,
                     const std::function<Status(const StatementResult&)>& finished = {},
                     const RowConsumer& consumer = {});

private:
    Status connect(const Job& job);
    Result<StatementResult> run(std::string_view statement, const Session& here, const Job& job,
                                const RowConsumer& consumer);
    Result<wire::Listing> ask(const std::string& line, const Job& job);
    Result<TableDefinition> definitionOf(TableName name, const Session& here, const Job& job);
    Status checkMayWrite(const std::string& table, const Job& job);
    Result<Schema> columnsOf(const Outgoing& query, const Job& job);
    Status fetch(const Outgoing& query, const Job& job, const RowConsumer& consumer);

    ClusterConnection m_connection;
    std::mutex m_mutex; ///< Guards all below.
    std::unique_ptr<Beeline> m_beeline;
    Engine m_engine = Engine::Hive;
    std::vector<std::string> m_settings;
};

} // namespace bucketscope

#include "core/cluster/Handover.h"

#include "core/analysis/design/Scripts.h"
#include "core/sql/Parser.h"

namespace bucketscope {
namespace {

/// Runs a script whose notes are the comments on top, and adds them to `summary`.
Result<std::string> runNoted(Cluster& cluster, const Warehouse& here, std::string_view script,
                             std::string summary, const Job& job)
{
    ARROW_RETURN_NOT_OK(cluster.runScript(script, Session(here), job));
    constexpr std::string_view comment = "-- ";
    for (; script.starts_with(comment); script.remove_prefix(script.find('\n') + 1))
        summary += fmt::format("\n{}", script.substr(0, script.find('\n')).substr(comment.size()));
    return summary;
}

} // namespace

Status afterCluster(const Status& status)
{
    return status.IsCancelled()
               ? fail("Cancelled. The server was told to stop, and keeps what it had finished.")
               : status;
}

Result<StatementResult> sampleOn(Cluster& cluster, const Warehouse& here,
                                 const SampleQueries& queries, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Engine engine, cluster.engine(job));
    ARROW_ASSIGN_OR_RAISE(const Translation translation, translateSample(queries, engine));
    ARROW_ASSIGN_OR_RAISE(StatementResult result,
                          cluster.runAt(translation.sql, sql::splitScript(translation.sql).at(0),
                                        Session(here), job));
    if (!translation.caveat.empty())
        result.notes = {translation.caveat};
    if (queries.request().form.summary)
        result.notes.emplace_back("These are the sample's own figures. Estimates for the whole "
                                  "table are made only on this computer.");
    return result;
}

Result<std::string> rewriteOn(Cluster& cluster, const Warehouse& here, const TableSnapshot& table,
                              const Design& design, const TableName& copy, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Engine engine, cluster.engine(job));
    ARROW_ASSIGN_OR_RAISE(const std::string script, rewriteScript(table, design, copy, engine));
    return runNoted(cluster, here, script,
                    fmt::format("Wrote {} on {} at {}.", copy.text(), engineName(engine),
                                cluster.connection().server()),
                    job);
}

Result<std::string> registerOn(Cluster& cluster, const Warehouse& here, const TableSnapshot& table,
                               const Registration& registration, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Engine engine, cluster.engine(job));
    ARROW_ASSIGN_OR_RAISE(const std::string script,
                          registrationScript(table, registration, engine));
    return runNoted(cluster, here, script,
                    fmt::format("Registered {} on {} at {}.", registration.name.text(),
                                engineName(engine), cluster.connection().server()),
                    job);
}

} // namespace bucketscope

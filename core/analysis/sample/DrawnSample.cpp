#include "core/analysis/sample/DrawnSample.h"

#include "core/base/Text.h"

namespace bucketscope {
namespace {

Result<Session> sessionFor(const Warehouse& warehouse, const SampleQueries& queries, const Job& job)
{
    Session session(warehouse);
    for (const sql::Statement& setting : queries.settings())
        ARROW_RETURN_NOT_OK(session.run(setting, job));
    return session;
}

} // namespace

Result<QueryPlan> planSample(const Warehouse& warehouse, const SampleQueries& queries,
                             const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Session session, sessionFor(warehouse, queries, job));
    return session.plan(queries.sample(), job);
}

Result<DrawnSample> drawSample(const Warehouse& warehouse, const SampleQueries& queries,
                               const Job& job)
{
    const SampleForm& form = queries.request().form;
    ARROW_ASSIGN_OR_RAISE(Session session, sessionFor(warehouse, queries, job));
    // Holds off commits, so that every query sees the same rows.
    ARROW_ASSIGN_OR_RAISE(const OpenTable held,
                          session.openTable(queries.request().table->name, job));
    DrawnSample drawn;
    ARROW_ASSIGN_OR_RAISE(drawn.result, session.run(queries.sample(), job));
    const ResultSetPtr rows = drawn.result.rows;
    drawn.sampledRows = rows->rowCount();
    if (form.summary || form.limit == rows->rowCount()) {
        ARROW_ASSIGN_OR_RAISE(drawn.sampledRows, countOf(session, queries.sampleSize(), job));
    }
    drawn.yield = yieldOf(queries.request(), drawn.result.plan.scans.front(), drawn.sampledRows);
    if (form.summary && rows->rowCount() > SampleSummary::mostGroups) {
        drawn.result.notes.push_back(
            fmt::format("These are the sample's own figures. For estimates and a chart, set a "
                        "limit of at most {} groups.",
                        formatCount(SampleSummary::mostGroups)));
    } else if (form.summary) {
        ARROW_ASSIGN_OR_RAISE(drawn.summary, summarizeSample(session, queries, *rows, job));
        ARROW_ASSIGN_OR_RAISE(drawn.result.rows, drawn.summary->toResult(warehouse.storage(), job));
    }
    const bool lacksInterval =
        drawn.summary && !drawn.summary->caveat.empty() && form.summary->scalesUp();
    drawn.wantsAlternative = drawn.yield.alternative && (lacksInterval || !drawn.yield.why.empty());
    return drawn;
}

Result<DrawnSample> compareSample(const Warehouse& warehouse, const SampleQueries& queries,
                                  DrawnSample drawn, const Job& job)
{
    Session session(warehouse);
    ARROW_ASSIGN_OR_RAISE(drawn.summary,
                          compareWithWhole(session, queries, std::move(*drawn.summary), job));
    ARROW_ASSIGN_OR_RAISE(drawn.result.rows, drawn.summary->toResult(warehouse.storage(), job));
    return drawn;
}

} // namespace bucketscope

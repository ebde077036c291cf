#include "core/cluster/Cluster.h"

#include "core/base/Text.h"
#include "core/cluster/Beeline.h"
#include "core/cluster/Outgoing.h"
#include "core/cluster/Registration.h"
#include "core/cluster/Wire.h"
#include "core/formats/ParseFields.h"
#include "core/sql/BucketFilter.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"
#include "core/transfer/Inspection.h"

#include <algorithm>
#include <chrono>

namespace bucketscope {
namespace {

constexpr size_t npos = std::string_view::npos;

/// The rows of a running query. Each starts with `mark`, unlike beeline's prompts.
class RowStream {
public:
    RowStream(Beeline& beeline, std::string mark, Schema schema, Job job)
        : m_beeline(beeline), m_mark(std::move(mark)), m_schema(std::move(schema)),
          m_job(std::move(job))
    {
    }

    Result<Batch> next()
    {
        constexpr size_t batchBytes = 1 << 20;
        std::vector<std::string_view> lines;
        std::string whole;
        while (lines.empty() && m_goesOn) {
            for (const size_t enough = m_output.size() * 2 + batchBytes;
                 m_goesOn && m_output.size() < enough;) {
                ARROW_ASSIGN_OR_RAISE(m_goesOn, m_beeline.read(m_output, m_job));
            }
            whole = m_output.substr(0, m_output.rfind('\n') + 1);
            m_output.erase(0, whole.size());
            for (size_t at = 0; (at = whole.find(m_mark, at)) != npos;) {
                at += m_mark.size();
                lines.push_back(std::string_view(whole).substr(at, whole.find('\n', at) - at));
            }
        }
        m_job.tally->rowsRead += std::ssize(lines);
        m_job.progress->begin("Fetched " + counted(m_job.tally->rowsRead, "row"), 0);
        return lines.empty() ? Batch() : wire::decode(lines, m_schema, *m_job.tally);
    }

private:
    Beeline& m_beeline;
    std::string m_mark;
    Schema m_schema;
    Job m_job;
    std::string m_output;
    bool m_goesOn = true;
};

Status deliver(const wire::Listing& listing, const Job& job, const RowConsumer& consumer)
{
    Schema schema;
    std::vector<ArrayPtr> columns;
    for (const std::string& name : listing.columns) {
        std::vector<Field> fields;
        fields.reserve(listing.rows.size());
        for (const std::vector<std::string>& row : listing.rows)
            fields.emplace_back(row[schema.size()]);
        schema.push_back({name, {TypeKind::String}});
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                              parseFields(fields, schema.back().type, *job.tally));
    }
    return consumer(schema, {streamOf({makeBatch(std::move(columns), std::ssize(listing.rows))})},
                    job);
}

} // namespace

Cluster::Cluster(ClusterConnection connection) : m_connection(std::move(connection)) {}

Cluster::~Cluster() = default;

Status Cluster::connect(const Job& job)
{
    if (m_beeline && m_beeline->isReady())
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(m_beeline, Beeline::connect(m_connection, job));
    const Status prepared = [&]() -> Status {
        ARROW_ASSIGN_OR_RAISE(const std::string product,
                              m_beeline->run("!metadata getDatabaseProductName", job));
        m_engine = product.find("Spark SQL") != npos ? Engine::Spark : Engine::Hive;
        if (m_engine == Engine::Spark) {
            // Our timestamps have no zone, and DESCRIBE would shorten a wide struct.
            ARROW_RETURN_NOT_OK(ask("SET spark.sql.session.timeZone=UTC", job));
            ARROW_RETURN_NOT_OK(ask("SET spark.sql.debug.maxToStringFields=10000", job));
        }
        for (const std::string& setting : m_settings)
            ARROW_RETURN_NOT_OK(ask(setting, job));
        return Status::OK();
    }();
    if (!prepared.ok())
        m_beeline.reset();
    return prepared;
}

Result<Engine> Cluster::engine(const Job& job)
{
    const std::scoped_lock lock(m_mutex);
    ARROW_RETURN_NOT_OK(connect(job));
    return m_engine;
}

Result<wire::Listing> Cluster::ask(const std::string& line, const Job& job)
{
    return about(engineName(m_engine), m_beeline->run("!outputformat xmlattr\n" + line + ';', job))
        .Map(wire::Listing::parse);
}

Result<TableDefinition> Cluster::definitionOf(TableName name, const Session& here, const Job& job)
{
    const auto cell = [&](const std::string& line) {
        return ask(line, job).Map([](const wire::Listing& listing) {
            std::string text;
            for (const std::vector<std::string>& row : listing.rows)
                text += row.empty() ? "" : row[0] + '\n';
            return std::string(trimmed(text));
        });
    };
    const auto isAttached = [&] { return !here.changeable(name).ok(); };
    if (name.database.empty() && !isAttached()) {
        ARROW_ASSIGN_OR_RAISE(name.database, cell("SELECT current_database()"));
    }
    if (isAttached() || here.warehouse().hasTable(name).ValueOr(false)) {
        ARROW_ASSIGN_OR_RAISE(const OpenTable table, here.openTable(name, job));
        return *table.snapshot->definition;
    }
    ARROW_ASSIGN_OR_RAISE(
        const Outgoing show,
        Outgoing::of(fmt::format("SHOW CREATE TABLE {}.{}", sql::printName(name.database),
                                 sql::printName(name.table))));
    // Without AS SERDE, Spark presents a Hive table as one of its own, which has another hash.
    Result<std::string> ddl = cell(show.line() + (m_engine == Engine::Spark ? " AS SERDE" : ""));
    if (!ddl.ok() && m_engine == Engine::Spark && m_beeline->isReady())
        ddl = cell(show.line());
    ARROW_RETURN_NOT_OK(ddl);
    return about("The server's definition of " + name.text(), definitionFromDdl(*ddl));
}

Status Cluster::checkMayWrite(const std::string& table, const Job& job)
{
    const Result<wire::Listing> properties = ask("SHOW TBLPROPERTIES " + table, job);
    // Of a table that is missing, the statement itself will say so.
    if (!properties.ok())
        return m_beeline->isReady() ? Status::OK() : properties.status();
    if (std::ranges::none_of(properties->rows, [](const std::vector<std::string>& row) {
            return !row.empty() && trimmed(row[0]) == borrowedFilesKey;
        }))
        return Status::OK();
    return fail("{0} is registered over Bucketscope's own files, and {1} would change them with no "
                "undo. Run this on this computer, or have {1} write to a new table.",
                table, engineName(m_engine));
}

Result<Schema> Cluster::columnsOf(const Outgoing& query, const Job& job)
{
    wire::Listing described;
    if (m_engine == Engine::Spark) {
        ARROW_ASSIGN_OR_RAISE(described, ask("DESCRIBE QUERY " + query.line(), job));
    } else {
        // Hive describes only tables. This one is the session's own, and empty.
        const std::string table = "bucketscope_" + uniqueToken();
        ARROW_RETURN_NOT_OK(
            ask(fmt::format("CREATE TEMPORARY TABLE {} AS {}SELECT * FROM ({}) q LIMIT 0", table,
                            query.with, query.rest),
                job));
        ARROW_ASSIGN_OR_RAISE(described, ask("DESCRIBE " + table, job));
        ARROW_RETURN_NOT_OK(ask("DROP TABLE " + table, job));
    }
    if (described.columns.size() < 2)
        return fail("{} did not say which columns the query has", engineName(m_engine));
    Schema schema;
    for (const std::vector<std::string>& row : described.rows) {
        ARROW_ASSIGN_OR_RAISE(Type type,
                              about("Column " + row[0], wire::typeNamed(trimmed(row[1]))));
        schema.push_back({lowerCase(trimmed(row[0])), std::move(type)});
    }
    return schema;
}

Status Cluster::fetch(const Outgoing& query, const Job& job, const RowConsumer& consumer)
{
    ARROW_ASSIGN_OR_RAISE(const Schema schema, columnsOf(query, job));
    const bool isSpark = m_engine == Engine::Spark;
    const std::string mark = uniqueToken();
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const Column& column : schema) {
        // Spark lets two columns share a name, and lets us rename them.
        names.push_back(isSpark ? fmt::format("c{}", names.size()) : sql::printName(column.name));
        ARROW_ASSIGN_OR_RAISE(
            values.emplace_back(),
            about("Column " + column.name, wire::encoded(names.back(), column.type, m_engine)));
    }
    // The mark is in two halves, so that it is not in what beeline may echo of the query.
    ARROW_ASSIGN_OR_RAISE(
        const Outgoing wrapped,
        Outgoing::of(fmt::format("{}SELECT concat('row', '{}'), {} FROM ({}{}) q{}", query.with,
                                 mark, joined(values, ", "), query.rest,
                                 query.isSortedWhole && !isSpark ? " LIMIT 2147483647" : "",
                                 isSpark ? "(" + joined(names, ", ") + ")" : "")));
    ARROW_RETURN_NOT_OK(m_beeline->start("!outputformat tsv2\n" + wrapped.line() + ';'));
    const auto rows = std::make_shared<RowStream>(*m_beeline, "row" + mark, schema, job);
    return consumer(schema,
                    {[rows, engine = engineName(m_engine)] { return about(engine, rows->next()); }},
                    job);
}

Result<StatementResult> Cluster::run(std::string_view statement, const Session& here,
                                     const Job& job, const RowConsumer& consumer)
{
    ARROW_RETURN_NOT_OK(Outgoing::of(statement));
    ARROW_RETURN_NOT_OK(connect(job));
    job.progress->begin(fmt::format("Running on {}", engineName(m_engine)), 0);
    ARROW_ASSIGN_OR_RAISE(sql::SpelledOut spelled,
                          sql::spellOutBuckets(statement, m_engine, [&](const TableName& name) {
                              return definitionOf(name, here, job);
                          }));
    ARROW_ASSIGN_OR_RAISE(const Outgoing outgoing, Outgoing::of(spelled.statement));
    StatementResult result{.notes = std::move(spelled.notes)};
    const std::string place = fmt::format("{} at {}", engineName(m_engine), m_connection.server());
    result.plan.lines = {"Ran on " + place + ". EXPLAIN shows the server's plan."};
    const RowConsumer collect = [&](const Schema& schema, Pieces rows, const Job& own) {
        return ResultSet::collect(here.warehouse().storage(), schema, std::move(rows), own)
            .Value(&result.rows);
    };
    if (outgoing.kind == Outgoing::Kind::Query) {
        ARROW_RETURN_NOT_OK(fetch(outgoing, job, consumer ? consumer : collect));
        return result;
    }
    for (const std::string& table : outgoing.targets)
        ARROW_RETURN_NOT_OK(checkMayWrite(table, job));
    ARROW_ASSIGN_OR_RAISE(const wire::Listing listing, ask(outgoing.line(), job));
    if (outgoing.kind == Outgoing::Kind::Setting)
        m_settings.push_back(outgoing.line());
    if (outgoing.kind == Outgoing::Kind::Listing && !listing.rows.empty())
        ARROW_RETURN_NOT_OK(deliver(listing, job, consumer ? consumer : collect));
    else
        result.summary = fmt::format(
            "{} on {}.", outgoing.kind == Outgoing::Kind::Listing ? "Nothing to list" : "Done",
            place);
    return result;
}

Result<StatementResult> Cluster::runAt(std::string_view script, sql::Span span, const Session& here,
                                       const Job& job, const RowConsumer& consumer)
{
    const std::scoped_lock lock(m_mutex);
    const auto start = std::chrono::steady_clock::now();
    Job own = job;
    own.tally = std::make_shared<Tally>();
    Result<StatementResult> result =
        run(script.substr(span.offset, span.length), here, own, consumer);
    if (m_beeline && !m_beeline->isReady())
        m_beeline.reset();
    if (!result.ok())
        return result.status().IsCancelled() ? result : sql::at(span, result);
    result->statistics = {
        .rowsRead = own.tally->rowsRead,
        .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
    return result;
}

Status Cluster::runScript(std::string_view script, const Session& here, const Job& job,
                          const std::function<Status(const StatementResult&)>& finished,
                          const RowConsumer& consumer)
{
    for (const sql::Span span : sql::splitScript(script)) {
        ARROW_ASSIGN_OR_RAISE(const StatementResult result,
                              runAt(script, span, here, job, consumer));
        if (finished)
            ARROW_RETURN_NOT_OK(finished(result));
    }
    return Status::OK();
}

} // namespace bucketscope

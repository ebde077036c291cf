#include "core/query/Session.h"

#include "core/base/Text.h"
#include "core/base/s3/Remote.h"
#include "core/query/bind/Binder.h"
#include "core/query/plan/Planner.h"
#include "core/query/statements/StatementRunner.h"
#include "core/sql/Parser.h"
#include "core/warehouse/Discovery.h"

#include <chrono>
#include <set>

namespace bucketscope {
namespace {

void summarize(StatementResult& result, const QueryContext& context)
{
    const Tally& tally = *context.job.tally;
    for (const ScanPlan& scan : result.plan.scans) {
        result.statistics.filesTotal += std::ssize(scan.files);
        if (!scan.advice.empty())
            result.notes.push_back(scan.advice);
    }
    result.statistics.filesRead = *context.filesOpened;
    result.statistics.bytesRead = tally.bytesRead;
    result.statistics.rowsRead = tally.rowsRead;
    if (tally.nullified > 0) {
        result.notes.push_back(fmt::format("{} did not fit the type asked for, and became NULL.",
                                           counted(tally.nullified, "value")));
    }
    if (tally.cutTimestamps > 0) {
        result.notes.push_back(fmt::format("{} had digits finer than a microsecond, which are cut.",
                                           counted(tally.cutTimestamps, "timestamp")));
    }
}

} // namespace

Status Session::attach(const std::string& name, const std::string& path,
                       const std::shared_ptr<const TableDefinition>& declared)
{
    const std::string whole = absolutePath(path);
    ARROW_ASSIGN_OR_RAISE(const auto found, discoverTables(*m_warehouse.storage(), whole, {}));
    if (declared || (found.size() == 1 && found.begin()->second == whole)) {
        m_attached[{"", lowerCase(name)}] = {whole, declared};
        return Status::OK();
    }
    for (const auto& [table, location] : found) {
        const bool isDirectlyInside = parentPath(location) == whole;
        m_attached[{isDirectlyInside ? lowerCase(name) : table.database, table.table}] = {location};
    }
    return Status::OK();
}

std::optional<TableName> Session::attachedName(const TableName& name) const
{
    for (const TableName& candidate : {qualified(name), name}) {
        if (m_attached.contains(candidate))
            return candidate;
    }
    return std::nullopt;
}

Result<std::vector<std::string>> Session::databases() const
{
    ARROW_ASSIGN_OR_RAISE(const auto stored, m_warehouse.databases());
    std::set<std::string> names(stored.begin(), stored.end());
    for (const auto& [name, attached] : m_attached)
        names.insert(name.database);
    names.erase("");
    return std::vector(names.begin(), names.end());
}

Result<std::vector<std::string>> Session::tables(const std::string& database) const
{
    std::set<std::string> names;
    bool isAttached = false;
    for (const auto& [name, attached] : m_attached) {
        isAttached = isAttached || name.database == database;
        if (qualified(name).database == database)
            names.insert(name.table);
    }
    const auto stored = m_warehouse.tables(database);
    if (stored.ok())
        names.insert(stored->begin(), stored->end());
    else if (!isAttached)
        return stored.status();
    return std::vector(names.begin(), names.end());
}

Result<StatementResult> Session::run(const sql::Statement& statement, const Job& job,
                                     const RowConsumer& consumer)
{
    const auto start = std::chrono::steady_clock::now();
    ARROW_RETURN_NOT_OK(job.check());
    const QueryContext context = contextFor(job);
    StatementResult result;
    ARROW_RETURN_NOT_OK(StatementRunner(*this, context, consumer, result).run(statement));
    summarize(result, context);
    result.statistics.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

Status Session::runScript(std::string_view script, const Job& job,
                          const std::function<Status(const StatementResult&)>& finished,
                          const RowConsumer& consumer)
{
    for (const sql::Span span : sql::splitScript(script)) {
        ARROW_ASSIGN_OR_RAISE(const StatementResult result, runAt(script, span, job, consumer));
        if (finished)
            ARROW_RETURN_NOT_OK(finished(result));
    }
    return Status::OK();
}

Result<StatementResult> Session::runAt(std::string_view script, sql::Span span, const Job& job,
                                       const RowConsumer& consumer)
{
    const auto parseAndRun = [&](std::string_view text,
                                 sql::Span place) -> Result<StatementResult> {
        ARROW_ASSIGN_OR_RAISE(const sql::Statement statement, sql::parseStatement(text, place));
        return run(statement, job, consumer);
    };
    const std::string_view written = script.substr(span.offset, span.length);
    const std::string filled = m_settings.withVariables(written);
    Result<StatementResult> result =
        filled == written ? parseAndRun(script, span) : parseAndRun(filled, {0, filled.size()});
    if (result.ok() || result.status().IsCancelled())
        return result;
    // A place in the filled-in text is no place in the script.
    const Status& error = result.status();
    return sql::at(span, filled == written ? error : Status(error.code(), error.message()));
}

Result<QueryPlan> Session::plan(const sql::Query& query, const Job& job) const
{
    const QueryContext context = contextFor(job);
    ARROW_ASSIGN_OR_RAISE(Node root, Binder(context).bind(query));
    return planQuery(root, context, false);
}

TableName Session::qualified(const TableName& name) const
{
    return {name.database.empty() ? m_database : name.database, name.table};
}

Result<OpenTable> Session::openTable(const TableName& name, const Job& job) const
{
    const auto key = attachedName(name);
    if (!key) {
        const TableName full = qualified(name);
        if (!m_attached.empty() && !m_warehouse.hasTable(full).ValueOr(true)) {
            std::vector<std::string> names;
            names.reserve(m_attached.size());
            for (const auto& [other, attached] : m_attached)
                names.push_back(other.text());
            const std::string hint = didYouMean(name.text(), names);
            if (!hint.empty() || m_warehouse.root().empty())
                return fail("There is no table named {}.{}", name.text(),
                            hint.empty() ? " One that is attached is " + names.front() + "."
                                         : hint);
        }
        return m_warehouse.openTable(full, job);
    }
    const auto& [path, declared] = m_attached.at(*key);
    ARROW_ASSIGN_OR_RAISE(OpenTable table, openFolder(m_warehouse.storage(), path, job, declared));
    auto named = std::make_shared<TableSnapshot>(*table.snapshot);
    named->name = name;
    return OpenTable{std::move(named), std::move(table.lock)};
}

Result<TableName> Session::changeable(const TableName& name) const
{
    if (attachedName(name))
        return fail("{} is an attached folder, which is read-only", name.text());
    return qualified(name);
}

QueryContext Session::contextFor(const Job& job) const
{
    Job own{job.stop, job.progress, std::make_shared<Tally>(),
            std::make_shared<MemoryBudget>(m_settings.memoryBudget),
            static_cast<int>(m_settings.threads)};
    own = remote::widened(own, m_warehouse.root());
    for (const auto& [name, attached] : m_attached)
        own = remote::widened(own, attached.path);
    return {[this, own](const TableName& name) { return openTable(name, own); }, m_database,
            m_settings, m_warehouse.storage(), own};
}

} // namespace bucketscope

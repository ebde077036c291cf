#include "core/query/statements/StatementRunner.h"

#include "core/base/Text.h"
#include "core/base/s3/Remote.h"
#include "core/query/bind/Binder.h"
#include "core/query/execute/Executor.h"
#include "core/query/plan/Planner.h"

#include <arrow/array/builder_binary.h>

namespace bucketscope {
namespace {

/// For each scan that is read to its end, unlike one that a LIMIT may end after a few rows.
Status expectDownloads(const Node& node, bool isLimited, Storage& storage)
{
    if (const auto* scan = node.as<ScanStep>(); scan && !isLimited)
        return remote::expectDownload(storage, scan->plan.table->folder, scan->plan.bytesRead());
    const bool passesRowsOn =
        node.as<FilterStep>() || node.as<ProjectStep>() || node.as<UnionStep>();
    for (const Node& input : node.inputs) {
        ARROW_RETURN_NOT_OK(
            expectDownloads(input, node.as<LimitStep>() || (isLimited && passesRowsOn), storage));
    }
    return Status::OK();
}

} // namespace

Status StatementRunner::run(const sql::Statement& statement)
{
    try {
        ARROW_ASSIGN_OR_RAISE(const bool isDone, runOnDelta(statement));
        if (isDone)
            return Status::OK();
        return std::visit([this](const auto& particular) { return execute(particular); },
                          statement);
    } catch (const std::bad_alloc&) {
        return Status::OutOfMemory("This computer has run out of memory");
    }
}

Status StatementRunner::execute(const sql::Query& query)
{
    ARROW_ASSIGN_OR_RAISE(Node root, Binder(m_context).bind(query));
    Schema schema;
    for (const ExpressionPtr& column : root.columns)
        schema.push_back({column->name, column->type});
    ARROW_ASSIGN_OR_RAISE(Pieces rows, start(std::move(root), nullptr));
    return deliver(schema, std::move(rows));
}

Status StatementRunner::execute(const sql::Explain& explain)
{
    ARROW_ASSIGN_OR_RAISE(m_result.plan, m_session.plan(explain.query, m_job));
    TextRows rows;
    for (const std::string& line : m_result.plan.lines)
        rows.push_back({line});
    return deliverText({"plan"}, rows);
}

Status StatementRunner::execute(const sql::Use& use)
{
    ARROW_RETURN_NOT_OK(m_session.tables(use.database));
    m_session.m_database = use.database;
    m_result.summary = fmt::format("Using database {}.", use.database);
    return Status::OK();
}

Status StatementRunner::execute(const sql::Set& set)
{
    Settings& settings = m_session.m_settings;
    if (set.value) {
        ARROW_ASSIGN_OR_RAISE(const std::string note, settings.set(set.key, *set.value));
        if (note.empty())
            m_result.summary = fmt::format("Set {} to {}.", set.key, *set.value);
        else
            m_result.notes.push_back(note);
        return Status::OK();
    }
    TextRows rows;
    for (const auto& [key, value] : settings.current()) {
        if (set.key.empty() || set.key == key ||
            (set.key.find('.') != std::string::npos && lowerCase(set.key) == key))
            rows.push_back({fmt::format("{}={}", set.key.empty() ? key : set.key, value)});
    }
    if (rows.empty())
        rows.push_back({set.key + " is undefined"});
    return deliverText({"set"}, rows);
}

Result<Pieces> StatementRunner::start(Node root, const TableDefinition* target)
{
    ARROW_ASSIGN_OR_RAISE(m_result.plan, planQuery(root, m_context, target != nullptr));
    ARROW_RETURN_NOT_OK(expectDownloads(root, false, *m_context.storage));
    int64_t bytes = 0;
    for (const ScanPlan& scan : m_result.plan.scans)
        bytes += scan.bytesRead();
    m_job.progress->begin("Reading", bytes);
    return target ? executeForWrite(root, *target, m_context)
                  : bucketscope::execute(root, m_context);
}

Status StatementRunner::deliver(const Schema& schema, Pieces rows)
{
    if (m_consumer)
        return m_consumer(schema, std::move(rows), m_job);
    return ResultSet::collect(m_context.storage, schema, std::move(rows), m_job)
        .Value(&m_result.rows);
}

Status StatementRunner::deliverText(const std::vector<std::string>& columns, const TextRows& rows)
{
    Schema schema;
    std::vector<ArrayPtr> arrays;
    for (size_t i = 0; i < columns.size(); ++i) {
        schema.push_back({columns[i], {TypeKind::String}});
        arrow::StringBuilder texts;
        for (const auto& row : rows)
            ARROW_RETURN_NOT_OK(texts.Append(i < row.size() ? row[i] : ""));
        ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), texts.Finish());
    }
    if (rows.empty())
        return deliver(schema, {});
    return deliver(schema, {streamOf({makeBatch(std::move(arrays), std::ssize(rows))})});
}

Status StatementRunner::changed(std::string summary)
{
    m_result.summary = std::move(summary);
    m_result.changedWarehouse = true;
    return Status::OK();
}

Result<OpenTable> StatementRunner::open(const sql::TableRef& table) const
{
    return sql::at(table.span, m_session.openTable(table.name, m_job));
}

Result<TableName> StatementRunner::target(const sql::TableRef& table) const
{
    ARROW_ASSIGN_OR_RAISE(TableName name, sql::at(table.span, m_session.changeable(table.name)));
    ARROW_RETURN_NOT_OK(sql::at(table.span, m_warehouse.homeOf(name)));
    return name;
}

} // namespace bucketscope

#include "core/analysis/design/Workload.h"

#include "core/analysis/design/Alternatives.h"
#include "core/analysis/design/FileSizes.h"
#include "core/base/Text.h"
#include "core/formats/ValueText.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

using sql::Expr;

Result<std::vector<sql::Query>> readQueries(std::string_view script, TrialPlanner& planner,
                                            const SnapshotPtr& table, TrialPlanner::Use& use)
{
    constexpr size_t mostQueries = 50;
    const std::vector<sql::Span> spans = sql::splitScript(script);
    if (spans.empty() || spans.size() > mostQueries)
        return fail("Give from 1 to {} queries, with semicolons between them.", mostQueries);
    std::vector<sql::Query> queries;
    for (const sql::Span span : spans) {
        ARROW_ASSIGN_OR_RAISE(const sql::Statement statement, sql::parseStatement(script, span));
        const auto* query = std::get_if<sql::Query>(&statement);
        if (!query)
            return sql::failAt(span, "Only a SELECT can be weighed");
        ARROW_ASSIGN_OR_RAISE(const bool reads, sql::at(span, planner.addUse(*query, table, use)));
        if (!reads)
            return sql::failAt(span, "This query does not read {}", table->name.text());
        queries.push_back(*query);
    }
    return queries;
}

QueryCost costOf(const QueryPlan& plan, const SnapshotPtr& table)
{
    QueryCost cost;
    std::vector<std::string> reasons;
    for (const ScanPlan& scan : plan.scans) {
        if (scan.table != table)
            continue;
        cost.files += scan.filesRead();
        cost.bytes += scan.bytesRead();
        addNames(reasons, scan.reasons);
    }
    for (const JoinPlan& join : plan.joins) {
        cost.joinsByBucket = cost.joinsByBucket.value_or(true) && goesByBucket(join);
        reasons.push_back(join.reason);
    }
    cost.why = reasons.empty() ? "Nothing lets it skip a file." : joined(reasons, "\n");
    return cost;
}

Status weigh(Alternative& layout, const std::vector<sql::Query>& queries, TrialPlanner& planner)
{
    LayoutCost& cost = layout.summary;
    const std::vector<int64_t> sizes = sortedSizes(*layout.table);
    cost.files = std::ssize(layout.table->files);
    cost.medianBytes = sizes[(sizes.size() - 1) / 2];
    for (const sql::Query& query : queries) {
        ARROW_ASSIGN_OR_RAISE(const QueryPlan plan, planner.plan(query, {layout.table}));
        cost.queries.push_back(costOf(plan, layout.table));
    }
    return Status::OK();
}

} // namespace

Result<WorkloadReport> weighWorkload(const Warehouse& warehouse, const WorkloadRequest& request,
                                     const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, warehouse.openTable(request.table, job));
    TrialPlanner planner(warehouse, request.table.database, job);
    TrialPlanner::Use use;
    const auto queries = readQueries(request.script, planner, table.snapshot, use);
    if (const Status& status = queries.status(); !status.ok())
        return status.WithMessage(sql::describeError(status, request.script));

    ARROW_ASSIGN_OR_RAISE(Alternatives all,
                          predictAlternatives(warehouse.storage(), table, request, use, job));
    all.layouts.insert(all.layouts.begin(), {{"Today"}, table.snapshot});
    WorkloadReport report{{}, use.filtered, use.joined, all.sampledRows};
    job.progress->begin("Planning the queries", 0);
    for (Alternative& layout : all.layouts) {
        // A query may suit one layout and not another, as a sample by the table's own key does.
        if (const Status status = layout.table ? weigh(layout, *queries, planner) : Status::OK();
            !status.ok())
            layout.summary = {layout.summary.name, status.message()};
        ARROW_RETURN_NOT_OK(job.check());
        report.layouts.push_back(std::move(layout.summary));
    }
    return report;
}

Result<std::string> exampleWorkload(const StoragePtr& storage, const OpenTable& table,
                                    const Job& job)
{
    constexpr size_t mostQueries = 3;
    const TableDefinition& definition = *table.snapshot->definition;
    std::vector<std::string> names = definition.bucketColumns;
    for (const Column& column : definition.allColumns()) {
        if (column.type.isInteger() || column.type.isText() || column.type.is(TypeKind::Date))
            addNames(names, {column.name});
    }
    names.resize(std::min(names.size(), mostQueries));
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, readDesigned(storage, table, {}, names, job));
    ARROW_ASSIGN_OR_RAISE(const Batch rows, chained(std::move(pieces))());
    std::string script;
    for (int i = 0; rows && rows->num_rows() > 0 && i < std::ssize(names); ++i) {
        const Type type = columnsNamed(definition.allColumns(), {names[i]})[0].type;
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts,
                              formatValues(rows->column(i)->Slice(rows->num_rows() / 2, 1), type));
        const auto text = static_cast<const arrow::StringArray&>(*texts)[0];
        const auto number = toNumber<int64_t>(text && type.isInteger() ? *text : "");
        const Expr value =
            number ? Expr::integer(*number) : Expr::string(std::string(text.value_or("")));
        const Expr test = text ? Expr::call("=", {Expr::name(names[i]), value})
                               : Expr::call("isnull", {Expr::name(names[i])});
        script += fmt::format("{}SELECT * FROM {} WHERE {};", i > 0 ? "\n" : "",
                              sql::printName(table.snapshot->name.table), sql::print(test));
    }
    return script;
}

} // namespace bucketscope

#include "core/analysis/design/JoinAdvice.h"

#include "core/analysis/check/Detection.h"
#include "core/analysis/design/Planning.h"
#include "core/base/Text.h"

#include <algorithm>

namespace bucketscope {
namespace {

using Sides = std::array<JoinSide, 2>;
using Tables = std::array<SnapshotPtr, 2>;
/// For each side, its new layout, or none if it stays.
using Proposal = std::array<std::optional<Design>, 2>;

sql::Query joinQuery(const Sides& sides)
{
    using sql::Expr;
    const auto field = [](const char* alias, const std::string& column) {
        return Expr{.kind = Expr::Kind::Field, .text = column, .arguments = {Expr::name(alias)}};
    };
    std::vector<Expr> tests;
    tests.reserve(sides[0].columns.size());
    for (size_t i = 0; i < sides[0].columns.size(); ++i)
        tests.push_back(
            Expr::call("=", {field("l", sides[0].columns[i]), field("r", sides[1].columns[i])}));
    const sql::Join join{.source = {.table = sides[1].table, .alias = "r"},
                         .on = tests.size() == 1 ? tests[0] : Expr::call("and", tests)};
    return {.body = sql::Select{.items = {{Expr::star()}},
                                .from = sql::Source{.table = sides[0].table, .alias = "l"},
                                .steps = {join}}};
}

/// The planner judges a join by the definitions, and by whether the files are verified. Null if
/// the table cannot have that design.
SnapshotPtr asIfWritten(const TableSnapshot& table, const std::optional<Design>& design)
{
    const auto definition = design ? definitionOf(*table.definition, *design) : *table.definition;
    if (!definition.ok())
        return nullptr;
    return std::make_shared<TableSnapshot>(
        TableSnapshot{.name = table.name,
                      .definition = std::make_shared<TableDefinition>(*definition),
                      .origin = TableSnapshot::Origin::Ddl});
}

Design keyedBy(const TableSnapshot& table, const std::vector<std::string>& key, HashScheme hash,
               int buckets)
{
    Design design = Design::of(*table.definition);
    std::erase_if(design.partitions, [&](const PartitionLevel& level) {
        return std::ranges::count(key, level.column) > 0;
    });
    design.key = key;
    design.hash = hash;
    design.buckets = buckets;
    if (design.format == FileFormat::Csv)
        design.format = FileFormat::Parquet;
    return design;
}

/// The layout in which one side meets the other's buckets, if those are on joined columns.
std::optional<Design> following(const Sides& sides, const Tables& tables, int side)
{
    const TableDefinition& own = *tables[side]->definition;
    const TableDefinition& other = *tables[1 - side]->definition;
    const std::vector<std::string>& theirs = sides[1 - side].columns;
    std::vector<std::string> key;
    for (const std::string& column : other.bucketColumns) {
        const auto place = std::ranges::find(theirs, column);
        if (place == theirs.end())
            return std::nullopt;
        key.push_back(sides[side].columns[place - theirs.begin()]);
    }
    if (key.empty())
        return std::nullopt;
    // The multiple nearest to its own count keeps its files about as large as they are.
    const int times = std::max(1, (own.bucketCount + other.bucketCount / 2) / other.bucketCount);
    const bool divides = own.isBucketed() && other.bucketCount % own.bucketCount == 0;
    return keyedBy(*tables[side], key, other.hash,
                   divides ? own.bucketCount : times * other.bucketCount);
}

/// The cheapest first: no rewrite, the smaller table, the larger, then both.
std::vector<Proposal> proposals(const Sides& sides, const Tables& tables)
{
    std::vector<Proposal> all(1);
    const int smaller = tables[0]->bytes() <= tables[1]->bytes() ? 0 : 1;
    for (const int side : {smaller, 1 - smaller}) {
        if (auto design = following(sides, tables, side))
            all.emplace_back()[side] = std::move(design);
    }
    const Design larger = Design::of(*tables[1 - smaller]->definition);
    for (const HashScheme hash : {larger.hash, HashScheme::Hive1, HashScheme::Spark})
        all.push_back({keyedBy(*tables[0], sides[0].columns, hash, larger.buckets),
                       keyedBy(*tables[1], sides[1].columns, hash, larger.buckets)});
    return all;
}

bool isVerified(const TableSnapshot& table)
{
    return std::ranges::all_of(table.files, &DataFile::verified);
}

/// Whether its buckets were detected by withDetectedLayout(), and are not declared.
bool isDetected(const TableSnapshot& table)
{
    return table.origin == TableSnapshot::Origin::Files && table.definition->isBucketed();
}

/// A folder with no definition may well have buckets, and Spark would know of them.
Result<SnapshotPtr> withDetectedLayout(const StoragePtr& storage, const SnapshotPtr& table,
                                       const Job& job)
{
    if (table->origin != TableSnapshot::Origin::Files || table->delta)
        return table;
    ARROW_ASSIGN_OR_RAISE(const Detection found, detectLayout(storage, *table, job));
    return found.layouts.empty() ? table : withLayout(*table, found.layouts.front());
}

/// Judges detected buckets as if they were declared, though no query goes by them until they are.
Result<JoinAdvice> judgeToday(TrialPlanner& planner, const sql::Query& query, const Tables& tables)
{
    std::string detected;
    std::vector<SnapshotPtr> judged(tables.begin(), tables.end());
    for (SnapshotPtr& table : judged) {
        if (!isDetected(*table))
            continue;
        detected += fmt::format("{} is detected as bucketed by {}.\n", table->name.text(),
                                BucketLayout::declaredBy(*table->definition)->text());
        table = asIfWritten(*table, {});
    }
    ARROW_ASSIGN_OR_RAISE(const QueryPlan plan, planner.plan(query, judged));
    const JoinPlan& join = plan.joins[0];
    if (goesByBucket(join) && !detected.empty())
        return JoinAdvice{
            false, detected + "The buckets match, but a query relies only on a declared layout."};
    return JoinAdvice{goesByBucket(join), detected + join.reason};
}

void adopt(JoinAdvice& advice, const Proposal& proposal, const Tables& tables)
{
    std::vector<std::string> steps;
    for (const int side : {0, 1}) {
        const TableSnapshot& table = *tables[side];
        if (const auto& design = proposal[side]) {
            advice.changes.push_back({table.name, *design});
            steps.push_back(fmt::format("Rewrite {} ({}) into {} by {}, with the {} hash.",
                                        table.name.text(), formatBytes(table.bytes()),
                                        counted(design->buckets, "bucket"),
                                        joined(design->key, ", "), schemeName(design->hash)));
        } else if (isDetected(table)) {
            steps.push_back(
                fmt::format("Choose Use this layout for {} in Layout.", table.name.text()));
        } else if (!isVerified(table)) {
            steps.push_back(fmt::format("Check every row of {} in Layout, and repair it if some "
                                        "are misplaced.",
                                        table.name.text()));
        }
    }
    advice.remedy = joined(steps, " ");
}

} // namespace

Result<JoinAdvice> adviseJoin(const Warehouse& warehouse, const Sides& sides, const Job& job)
{
    if (sides[0].columns.empty() || sides[0].columns.size() != sides[1].columns.size())
        return fail("Pick the columns that are compared, as many on one side as on the other.");
    if (sides[0].table == sides[1].table)
        return fail("Pick two different tables.");
    Tables tables;
    for (const int side : {0, 1}) {
        ARROW_ASSIGN_OR_RAISE(const OpenTable table, warehouse.openTable(sides[side].table, job));
        ARROW_ASSIGN_OR_RAISE(tables[side],
                              withDetectedLayout(warehouse.storage(), table.snapshot, job));
    }
    TrialPlanner planner(warehouse, sides[0].table.database, job);
    const sql::Query query = joinQuery(sides);
    ARROW_ASSIGN_OR_RAISE(JoinAdvice advice, judgeToday(planner, query, tables));
    if (advice.goesByBucket)
        return advice;

    for (const Proposal& proposal : proposals(sides, tables)) {
        const SnapshotPtr left = asIfWritten(*tables[0], proposal[0]);
        const SnapshotPtr right = asIfWritten(*tables[1], proposal[1]);
        if (!left || !right)
            continue;
        ARROW_ASSIGN_OR_RAISE(const QueryPlan plan, planner.plan(query, {left, right}));
        if (goesByBucket(plan.joins[0])) {
            adopt(advice, proposal, tables);
            return advice;
        }
    }
    advice.remedy = "No layout helps while these columns hash apart. Give both sides one type that "
                    "is not floating-point, with CAST in a CREATE TABLE ... AS SELECT.";
    return advice;
}

} // namespace bucketscope

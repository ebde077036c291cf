#include "core/base/Text.h"
#include "core/query/plan/Planner.h"
#include "core/query/plan/Rewriting.h"
#include "core/query/plan/StepValues.h"
#include "core/table/StatedColumns.h"

#include <algorithm>

namespace bucketscope {
namespace {

/// How a node's rows are, or can be, cut into pieces by a bucket hash.
struct Layout {
    std::string name;
    /// Empty when the rest holds. Otherwise it ends the sentence "... because".
    std::string obstacle;
    HashScheme hash = HashScheme::Hive1;
    int buckets = 0;
    /// For each part of the key: its stored type, its name, and the columns that hold it here.
    struct Key {
        Type type;
        std::string name;
        ColumnIds columns;
    };
    std::vector<Key> keys;
    /// The scan that can still be told how to cut its rows. Null once they are cut.
    ScanStep* scan = nullptr;
    /// The columns that hold the first sort column of that scan's table.
    ColumnIds sortedBy;
};

Layout without(std::string name, std::string_view obstacle)
{
    std::string sentence = fmt::format("{} {}", name, obstacle);
    return {std::move(name), std::move(sentence)};
}

bool holds(const ColumnIds& columns, const ExpressionPtr& value)
{
    const ExpressionPtr plain = withoutWidening(value);
    return plain->isColumn() && columns.contains(plain->column);
}

bool isUsed(const PlannedFile& file)
{
    return file.verdict == Verdict::Read || file.verdict == Verdict::Counted;
}

Layout layoutOfScan(ScanStep& scan)
{
    const TableSnapshot& table = *scan.plan.table;
    const TableDefinition& definition = *table.definition;
    const std::string name = table.name.text();
    if (!definition.isBucketed())
        return without(name, "has no buckets");
    if (scan.sample && !scan.inSample)
        return without(name, "is sampled by blocks");
    for (size_t i = 0; i < table.files.size(); ++i) {
        if (isUsed(scan.plan.files[i]) && !table.files[i].verified) {
            return without(
                name, fmt::format(
                          "has a file, {}, that Bucketscope has neither written nor checked as it "
                          "is now, so its rows may belong to any bucket",
                          table.files[i].path));
        }
    }
    Layout layout{name, "", definition.hash, definition.bucketCount, {}, &scan};
    for (const int index : definition.bucketIndices()) {
        const ExpressionPtr& column = scan.tableColumns[index];
        if (column->type.isFloating())
            return without(name, "has a floating-point key, whose equal values can hash apart");
        layout.keys.push_back({column->type, column->name, {column->column}});
    }
    if (!definition.sortColumns.empty()) {
        const int index = *findColumn(definition.columns, definition.sortColumns[0].name);
        layout.sortedBy = {scan.tableColumns[index]->column};
    }
    return layout;
}

/// Follows the layout's columns to the outputs that pass them on.
Layout renamed(Layout layout, const Expressions& values, const Expressions& outputs)
{
    const auto follow = [&](ColumnIds& columns) {
        const ColumnIds before = std::exchange(columns, {});
        for (size_t i = 0; i < values.size(); ++i) {
            if (holds(before, values[i]))
                columns.insert(outputs[i]->column);
        }
    };
    for (Layout::Key& key : layout.keys)
        follow(key.columns);
    follow(layout.sortedBy);
    return layout;
}

void cut(Layout& layout, int groups)
{
    if (layout.scan)
        layout.scan->bucketGroups = groups;
    layout.buckets = groups;
    layout.scan = nullptr;
}

/// Whether equal values of the two types always get the same hash.
bool hashAlike(HashScheme hash, const Type& a, const Type& b)
{
    const auto bothAre = [&](TypeKind first, TypeKind last) {
        return std::min(a.kind, b.kind) >= first && std::max(a.kind, b.kind) <= last;
    };
    if (bothAre(TypeKind::TinyInt, TypeKind::Int) && hash != HashScheme::Hive2)
        return true;
    if (bothAre(TypeKind::String, TypeKind::Varchar) && hash != HashScheme::Hive1)
        return true;
    if (a.kind != b.kind)
        return false;
    if (hash != HashScheme::Spark || a.is(TypeKind::Varchar))
        return true;
    constexpr int longDigits = 18;
    return a.is(TypeKind::Decimal)
               ? a.scale == b.scale && (a.precision <= longDigits) == (b.precision <= longDigits)
               : a == b;
}

std::string keyNames(const Layout& layout)
{
    std::vector<std::string> names;
    names.reserve(layout.keys.size());
    for (const Layout::Key& key : layout.keys)
        names.push_back(key.name);
    return joined(names, ", ");
}

/// The first condition for a bucket join that fails, or "".
std::string joinObstacle(const JoinStep& join, const Layout& left, const Layout& right)
{
    for (const Layout* side : {&left, &right}) {
        if (!side->obstacle.empty())
            return side->obstacle;
    }
    bool keysPair = left.keys.size() == right.keys.size();
    for (size_t i = 0; keysPair && i < left.keys.size(); ++i) {
        const Layout::Key& a = left.keys[i];
        const Layout::Key& b = right.keys[i];
        const auto uses = [](const Layout::Key& key, const ExpressionPtr& value) {
            return holds(key.columns, value->isCall("cast") ? value->arguments[0] : value);
        };
        const auto pair = std::ranges::find_if(join.keys, [&](const JoinStep::Key& key) {
            return uses(a, key.left) && uses(b, key.right);
        });
        keysPair = pair != join.keys.end();
        if (keysPair && left.hash == right.hash &&
            !(hashAlike(left.hash, a.type, b.type) && holds(a.columns, pair->left) &&
              holds(b.columns, pair->right))) {
            return fmt::format("the key types {} and {} do not hash alike as they are compared",
                               a.type.name(), b.type.name());
        }
    }
    if (!keysPair) {
        return fmt::format(
            "the join does not pair the bucket keys: {} is bucketed by {}, and {} by {}", left.name,
            keyNames(left), right.name, keyNames(right));
    }
    if (left.hash != right.hash) {
        return fmt::format("{} uses the {} hash and {} uses {}", left.name, schemeName(left.hash),
                           right.name, schemeName(right.hash));
    }
    const int groups = std::min(left.buckets, right.buckets);
    if (std::max(left.buckets, right.buckets) % groups != 0) {
        return fmt::format("neither of the bucket counts {} and {} is a multiple of the other",
                           left.buckets, right.buckets);
    }
    for (const Layout* side : {&left, &right}) {
        if (!side->scan && side->buckets != groups)
            return fmt::format("{} is already being worked in {} parts", side->name, side->buckets);
    }
    return "";
}

/// A merge holds every file of a group open at once.
bool hasFewFilesInEachGroup(const ScanStep& scan, int groups)
{
    constexpr int mostFiles = 16;
    std::vector<int> counts(groups);
    for (size_t i = 0; i < scan.plan.files.size(); ++i) {
        if (isUsed(scan.plan.files[i]))
            ++counts[*scan.plan.table->files[i].bucket % groups];
    }
    return std::ranges::max(counts) <= mostFiles;
}

/// If both sides are sorted alike by one of the keys, puts that key first and has them kept so.
bool arrangeMerge(JoinStep& join, const Layout& left, const Layout& right, int groups)
{
    const auto sorted = std::ranges::find_if(join.keys, [&](const JoinStep::Key& key) {
        return holds(left.sortedBy, key.left) && holds(right.sortedBy, key.right);
    });
    if (!left.scan || !right.scan || sorted == join.keys.end())
        return false;
    const auto isDescending = [](const Layout& side) {
        return side.scan->plan.table->definition->sortColumns[0].descending;
    };
    if (isDescending(left) != isDescending(right) || !hasFewFilesInEachGroup(*left.scan, groups) ||
        !hasFewFilesInEachGroup(*right.scan, groups))
        return false;
    std::iter_swap(join.keys.begin(), sorted);
    join.descending = isDescending(left);
    left.scan->keepsOrder = true;
    right.scan->keepsOrder = true;
    return true;
}

/// Only good enough to tell the smaller side of a join.
double estimatedBytes(const Node& node)
{
    if (const auto* scan = node.as<ScanStep>()) {
        constexpr double compression = 3;
        const FileFormat format = scan->plan.table->definition->format;
        double bytes = 0;
        for (const PlannedFile& file : scan->plan.files)
            bytes += isUsed(file) ? static_cast<double>(file.bytes) : 0;
        return isColumnar(format) ? bytes * compression : bytes;
    }
    double bytes = 0;
    for (const Node& input : node.inputs)
        bytes += estimatedBytes(input);
    if (const auto* limit = node.as<LimitStep>())
        return std::min(bytes, static_cast<double>(limit->count) * 100);
    const auto* groups = node.as<AggregateStep>();
    return groups ? (groups->keys.empty() ? 0 : bytes / 10) : bytes;
}

Layout chooseJoin(Node& node, JoinStep& join, Layout left, Layout right, bool allowed)
{
    using Method = JoinPlan::Method;
    JoinPlan& plan = join.plan;
    plan.leftName = left.name;
    plan.rightName = right.name;
    join.holdsLeft = join.kind != sql::JoinKind::Semi &&
                     estimatedBytes(node.inputs[0]) < estimatedBytes(node.inputs[1]);
    const std::string name = fmt::format("the join of {} and {}", left.name, right.name);
    const std::string obstacle = allowed ? joinObstacle(join, left, right) : "shortcuts are off";
    if (join.keys.empty() || !obstacle.empty()) {
        plan.method = join.keys.empty() ? Method::NestedLoop : Method::Hash;
        plan.reason =
            join.keys.empty()
                ? "Every row meets every row, because no equality links the two sides."
                : fmt::format("It is an ordinary hash join, not a bucket join, because {}.",
                              obstacle);
        return without(name, "is not in buckets");
    }
    const int groups = std::min(left.buckets, right.buckets);
    plan.leftBuckets = left.buckets;
    plan.rightBuckets = right.buckets;
    plan.method =
        arrangeMerge(join, left, right, groups) ? Method::BucketMerge : Method::BucketHash;
    plan.reason = fmt::format(
        "It is a bucket join, {}: both sides are bucketed on the join key by the {} hash, so {} "
        "and {} meet in {}.",
        plan.method == Method::BucketMerge ? "by merge, as both are sorted" : "by hash",
        schemeName(left.hash), counted(left.buckets, "bucket"), formatCount(right.buckets),
        counted(groups, "separate part"));
    cut(left, groups);
    cut(right, groups);

    // A side that is padded with NULLs has that key in every part.
    left.name = name;
    for (size_t i = 0; i < left.keys.size(); ++i) {
        if (join.keepsRight())
            left.keys[i].columns.clear();
        if (!join.keepsLeft())
            left.keys[i].columns.merge(right.keys[i].columns);
    }
    return left;
}

Layout chooseGrouping(const Node& node, AggregateStep& groups, Layout input, bool allowed)
{
    const auto isGrouped = [&](const Layout::Key& key) {
        return std::ranges::any_of(groups.keys,
                                   [&](const auto& v) { return holds(key.columns, v); });
    };
    groups.byBucket = allowed && input.obstacle.empty() && input.buckets > 1 &&
                      std::ranges::all_of(input.keys, isGrouped);
    if (!groups.byBucket)
        return without(input.name, "is grouped by something other than a bucket key first");
    cut(input, input.buckets);
    return renamed(std::move(input), groups.keys, node.columns);
}

Layout choose(Node& node, bool allowed, bool feedsSeededRand)
{
    if (auto* scan = node.as<ScanStep>()) {
        return feedsSeededRand
                   ? without(scan->plan.table->name.text(), "is read in file order, for rand(seed)")
                   : layoutOfScan(*scan);
    }
    std::vector<Layout> inputs;
    inputs.reserve(node.inputs.size());
    for (Node& input : node.inputs)
        inputs.push_back(choose(input, allowed, feedsSeededRand || drawsSeededRand(node)));
    if (inputs.empty() || node.as<UnionStep>())
        return without(inputs.empty() ? "a list of values" : "a UNION", "has no buckets");
    if (auto* join = node.as<JoinStep>())
        return chooseJoin(node, *join, std::move(inputs[0]), std::move(inputs[1]), allowed);
    if (auto* groups = node.as<AggregateStep>())
        return chooseGrouping(node, *groups, std::move(inputs[0]), allowed);
    if (const auto* project = node.as<ProjectStep>())
        return renamed(std::move(inputs[0]), project->values, node.columns);
    if (node.as<FilterStep>() || node.as<ExplodeStep>())
        return std::move(inputs[0]);
    return without(inputs[0].name, "is sorted or limited first");
}

} // namespace

void useBuckets(Node& root, bool allowed)
{
    choose(root, allowed, false);
}

} // namespace bucketscope

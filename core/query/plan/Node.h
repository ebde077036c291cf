#pragma once

#include "core/query/QueryPlan.h"
#include "core/query/functions/Aggregate.h"
#include "core/sql/Query.h"

namespace bucketscope {

/// Until a plan runs, a Column expression holds an id that is unique in the query, not a position.
/// So a condition means the same wherever in the tree it is moved.
using Expressions = std::vector<ExpressionPtr>;

struct Ordering {
    ExpressionPtr value;
    bool descending = false;
    bool nullsFirst = true;
};

struct ScanStep {
    OpenTable table;
    /// The table's data columns, its partition columns, then INPUT__FILE__NAME.
    Expressions tableColumns;
    std::optional<sql::Sample> sample;
    /// For a bucket sample: whether a row is in it, and whether it hashes the table's own key.
    ExpressionPtr inSample;
    bool samplesBucketKey = false;
    /// What is known to be asked of its rows. Planning the scan uses them up.
    Expressions conditions;
    ScanPlan plan;
    /// When not 0, the scan gives this many pieces, and bucket b goes to piece b % bucketGroups.
    int bucketGroups = 0;
    /// Each such piece is in the order of the table's first sort column.
    bool keepsOrder = false;
};

/// Rows of constants. A SELECT with no FROM reads one row of none.
struct ValuesStep {
    std::vector<Expressions> rows;
};

struct FilterStep {
    Expressions conditions;
};

/// One expression for each of the node's columns.
struct ProjectStep {
    Expressions values;
};

/// The node's columns are the keys, then the calls.
struct AggregateStep {
    Expressions keys;
    std::vector<AggregateCall> calls;
    /// No group is in two of the input's pieces.
    bool byBucket = false;
    /// Hive's groups come out in key order, so those of a small result do here too.
    bool tidyOrder = false;
};

struct JoinStep {
    struct Key {
        ExpressionPtr left;
        ExpressionPtr right;
        bool nullsMatch = false;
    };

    sql::JoinKind kind = sql::JoinKind::Inner;
    std::vector<Key> keys;
    /// The rest of ON.
    Expressions conditions;
    JoinPlan plan;
    /// The side that is held in memory while the other streams past.
    bool holdsLeft = false;
    /// In a merge, both sides are sorted by the first key in this direction.
    bool descending = false;

    bool keepsLeft() const { return kind == sql::JoinKind::Left || kind == sql::JoinKind::Full; }
    bool keepsRight() const { return kind == sql::JoinKind::Right || kind == sql::JoinKind::Full; }
};

struct SortStep {
    std::vector<Ordering> keys;
    int64_t limit = INT64_MAX;
};

struct LimitStep {
    int64_t count = 0;
    int64_t offset = 0;
};

/// Its inputs have the node's columns, position by position.
struct UnionStep {};

struct ExplodeStep {
    ExpressionPtr collection;
    bool outer = false;
    bool numbered = false;
    /// The position if numbered, then the element, or the key and the value.
    Expressions made;
};

struct WindowStep {
    Expressions partitionBy;
    std::vector<Ordering> orderBy;
    std::string function;
    Expressions arguments; ///< The value and default of lag and lead, or those of `aggregate`.
    int64_t amount = 0;    ///< ntile's groups, or how far lead looks ahead (negative for lag).
    std::optional<AggregateCall> aggregate;
    ExpressionPtr made;
    /// Set when a condition above it keeps only so many first rows of each partition.
    std::optional<int64_t> firstRows;
};

/// A step of a query, and the steps that feed it.
struct Node {
    std::variant<ScanStep, ValuesStep, FilterStep, ProjectStep, AggregateStep, JoinStep, SortStep,
                 LimitStep, UnionStep, ExplodeStep, WindowStep>
        step;
    Expressions columns;
    std::vector<Node> inputs;

    template <typename Step>
    Step* as()
    {
        return std::get_if<Step>(&step);
    }
    template <typename Step>
    const Step* as() const
    {
        return std::get_if<Step>(&step);
    }

    /// Puts `next` on top of this node, giving `outputs`.
    void add(decltype(step) next, Expressions outputs);
    /// The same, for a step that passes the columns through.
    void add(decltype(step) next);
    /// Does nothing when there are no conditions.
    void addFilter(Expressions conditions);
};

} // namespace bucketscope

#pragma once

#include "core/sql/Expr.h"
#include "core/table/TableDefinition.h"

#include <memory>
#include <variant>

namespace bucketscope::sql {

struct Query;
using QueryPtr = std::shared_ptr<const Query>;

/// TABLESAMPLE. The parser takes any numbers, and the binder judges them.
struct Sample {
    enum class Kind { Bucket, Percent, Bytes, Rows };
    Kind kind = Kind::Bucket;
    int64_t bucket = 0; ///< x, from 1, in BUCKET x OUT OF y
    int64_t outOf = 0;
    std::vector<Expr> on;
    double percent = 0;
    int64_t amount = 0; ///< Bytes or rows.
    Span span;
};

/// VERSION AS OF a number, or TIMESTAMP AS OF a text.
using AsOf = std::variant<int64_t, std::string>;

/// A table, or a subquery when `subquery` is set.
struct Source {
    TableName table;
    std::optional<Sample> sample;
    QueryPtr subquery;
    std::string alias;
    Span span;
    std::optional<AsOf> asOf;
};

enum class JoinKind { Inner, Left, Right, Full, Semi, Cross };

struct Join {
    JoinKind kind = JoinKind::Inner; ///< A comma is Cross.
    Source source;
    std::optional<Expr> on;
    std::vector<std::string> usingColumns;
};

struct LateralView {
    bool outer = false;
    Expr call;
    std::string alias;
    std::vector<std::string> columns;
};

struct SelectItem {
    Expr expr;
    /// None, one, or several as in `explode(m) AS (k, v)`.
    std::vector<std::string> aliases;
};

struct Select {
    bool distinct = false;
    std::vector<SelectItem> items;
    std::optional<Source> from;
    /// Applied to `from`, left to right.
    std::vector<std::variant<Join, LateralView>> steps;
    std::optional<Expr> where;
    std::vector<Expr> groupBy;
    std::optional<Expr> having;
};

struct Union {
    QueryPtr left;
    QueryPtr right;
    bool all = true;
};

/// The rows of INSERT ... VALUES.
struct Values {
    std::vector<std::vector<Expr>> rows;
};

struct NamedQuery {
    std::string name;
    QueryPtr query;
};

struct Query {
    std::vector<NamedQuery> with;
    std::variant<Select, Union, Values> body;
    std::vector<OrderItem> orderBy;
    std::vector<Expr> distributeBy; ///< CLUSTER BY x fills this and sortBy.
    std::vector<OrderItem> sortBy;
    std::optional<int64_t> limit;
    int64_t offset = 0;
    Span span;
};

} // namespace bucketscope::sql

#pragma once

#include "core/sql/Span.h"
#include "core/table/Type.h"

namespace bucketscope::sql {

struct OrderItem;

/// An expression as written. Names are in lower case.
///
/// Every operator is a Call, under one of these names:
///   + - * / % div & | ^ ~ negative = <> < <= > >= <=> not like rlike isnull isnotnull
///   and, or    two or more arguments
///   in         (value, candidates...)
///   between    (value, low, high)
///   when       CASE WHEN: (condition, result, ..., [else])
///   case       CASE x: (x, candidate, result, ..., [else])
///   []         (array or map, index)
/// NOT IN, NOT LIKE and NOT BETWEEN are `not` around the plain form, and || is `concat`.
/// INTERVAL n UNIT is interval_year, _month, _day, _hour, _minute or _second, of n.
/// count(*) is `count` of nothing.
struct Expr {
    enum class Kind {
        Literal, ///< `text` as a `type`, with no quotes, escapes or suffix. NULL has type void.
        Name,    ///< `text`: a column, or a table when a Field follows.
        Field,   ///< `arguments[0].text`: a table's column or a struct's field.
        Star,    ///< `*`, or `text.*`.
        Call,    ///< `text(arguments)`
        Cast,    ///< CAST(arguments[0] AS type)
    };

    Kind kind = Kind::Literal;
    std::string text;
    Type type;
    std::vector<Expr> arguments;
    bool distinct = false;
    bool over = false; ///< A call with OVER (PARTITION BY ... ORDER BY ...).
    std::vector<Expr> partitionBy;
    std::vector<OrderItem> orderBy;
    Span span;

    static Expr name(std::string name);
    static Expr star();
    static Expr literal(Type type, std::string text);
    static Expr string(std::string text);
    /// An int, or a bigint if it must be.
    static Expr integer(int64_t value);
    static Expr call(std::string name, std::vector<Expr> arguments);
    static Expr cast(Expr value, Type type);

    bool operator==(const Expr&) const = default;
};

struct OrderItem {
    Expr expr;
    bool descending = false;
    std::optional<bool> nullsFirst; ///< Unless stated, NULL is the smallest value.

    bool operator==(const OrderItem&) const = default;
};

} // namespace bucketscope::sql

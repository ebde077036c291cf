#pragma once

#include "core/query/bind/Scope.h"
#include "core/query/plan/Node.h"

namespace bucketscope {

/// The aggregates and window functions of one SELECT. In bound expressions each is a new column.
struct CollectedCalls {
    ColumnMaker& maker;
    std::vector<AggregateCall> aggregates;
    Expressions aggregateColumns;
    std::vector<WindowStep> windows;
};

/// Resolves the names in a clause's expressions, and works out their types.
struct ExpressionBinder {
    const Scope& scope;
    const Circumstances& circumstances;
    /// For errors: "WHERE".
    std::string_view clause;
    /// Null where aggregates and window functions are not allowed.
    CollectedCalls* calls = nullptr;
    /// The SELECT list, whose names go before the scope's outside an aggregate.
    const Scope* aliases = nullptr;

    Result<ExpressionPtr> bind(const sql::Expr& expr) const;
    Result<Expressions> bindAll(const std::vector<sql::Expr>& exprs) const;
    /// The parts of a boolean expression that must all hold.
    Result<Expressions> bindCondition(const sql::Expr& expr) const;
};

/// Fails on a value that has no order.
Result<Ordering> makeOrdering(ExpressionPtr value, const sql::OrderItem& item);

/// The value of an expression that names no column.
Result<ExpressionPtr> bindConstant(const sql::Expr& expr);

} // namespace bucketscope

#pragma once

#include "core/query/expression/Expression.h"

#include <set>

namespace bucketscope {

using Expressions = std::vector<ExpressionPtr>;
using ColumnIds = std::set<int>;

/// The parts of a condition that must all hold.
Expressions conjuncts(const ExpressionPtr& condition);
/// `parts` joined by "and" or "or". There is at least one.
Result<ExpressionPtr> connect(std::string_view connective, Expressions parts);

void addColumnsOf(const ExpressionPtr& expression, ColumnIds& ids);
ColumnIds columnsOf(const Expressions& expressions);
bool usesOnly(const ExpressionPtr& expression, const ColumnIds& ids);
/// The position of a column among `columns`.
std::optional<size_t> positionOf(const ExpressionPtr& column, const Expressions& columns);

bool sameExpression(const ExpressionPtr& a, const ExpressionPtr& b);
/// Replaces each outermost part for which `replacement` is not null.
ExpressionPtr replaced(const ExpressionPtr& expression,
                       const std::function<ExpressionPtr(const ExpressionPtr&)>& replacement);
/// Replaces each of the columns `from` by the same position of `to`.
ExpressionPtr substituted(const ExpressionPtr& expression, const Expressions& from,
                          const Expressions& to);
/// Ready to be evaluated on batches that hold `columns`.
ExpressionPtr positioned(const ExpressionPtr& expression, const Expressions& columns);

/// Without the outer casts that keep every value apart and in order, such as int to bigint.
ExpressionPtr withoutWidening(ExpressionPtr expression);

/// Close to how the user wrote it, for EXPLAIN and errors.
std::string describe(const ExpressionPtr& expression);
std::string describe(const Expressions& expressions, std::string_view separator);

} // namespace bucketscope

#pragma once

#include "core/analysis/sample/SampleForm.h"
#include "core/sql/Expr.h"

namespace bucketscope {

/// The tests that make sense for a column of this type.
std::vector<SampleForm::Condition::Test> testsFor(const Type& type);

/// `subject` is how the query names `column`. Fails on a value that the column cannot hold.
Result<sql::Expr> testOf(const SampleForm::Condition& condition, const Column& column,
                         sql::Expr subject);

/// The tests joined by "and" or by "or". None when there are none.
std::optional<sql::Expr> connected(const std::string& connective, std::vector<sql::Expr> tests);

} // namespace bucketscope

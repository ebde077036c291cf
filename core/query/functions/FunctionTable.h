#pragma once

#include "core/query/functions/Aggregate.h"

namespace bucketscope {

/// Window functions and those that make rows (explode) are listed here and run by the executor.
enum class FunctionKind { Operator, Scalar, Aggregate, Window, Table };

struct FunctionInfo {
    std::string name;
    FunctionKind kind = FunctionKind::Scalar;
    std::string group;     ///< "Text", "Dates"
    std::string signature; ///< "substr(text, start[, length])"
    std::string summary;   ///< One sentence.
};

/// In name order. Completion, SHOW FUNCTIONS and docs/functions.md all come from it.
const std::vector<FunctionInfo>& allFunctions();
/// Null for an unknown name.
const FunctionInfo* findFunction(std::string_view name);

/// An operator or a scalar function, with Hive's coercions applied to its arguments. The error
/// says what it takes, or which function was probably meant.
Result<ExpressionPtr> makeCall(std::string_view name, std::vector<ExpressionPtr> arguments);
/// `value.field`, of a struct or of each struct in an array.
Result<ExpressionPtr> makeField(const ExpressionPtr& value, std::string_view field);
Result<AggregateCall> makeAggregate(std::string_view name, std::vector<ExpressionPtr> arguments,
                                    bool distinct);

} // namespace bucketscope

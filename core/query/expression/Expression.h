#pragma once

#include "core/base/Batch.h"
#include "core/base/Job.h"
#include "core/table/Type.h"

namespace arrow {
struct Datum;
}

namespace bucketscope {

/// Where a batch lies in its input, so that rand(seed) gives each row the same number on any
/// number of threads.
struct RowPosition {
    uint64_t piece = 0;
    uint64_t firstRow = 0;
};

struct CallContext {
    int64_t rows;
    RowPosition position;
    Tally& tally;
};

/// Arguments and result are each a scalar or an array of `rows` values. Any thread may call it.
using Kernel =
    std::function<Result<arrow::Datum>(const std::vector<arrow::Datum>&, const CallContext&)>;

/// From the values of a call's earlier arguments, whether each row needs the next one.
using Guard = std::function<Result<arrow::Datum>(const std::vector<arrow::Datum>& earlier)>;

struct Expression;
using ExpressionPtr = std::shared_ptr<const Expression>;
using Expressions = std::vector<ExpressionPtr>;

/// An expression with its names resolved and its types known. Immutable, and shared freely.
///
/// The planner reads these trees, so their shape is part of the contract. An operator keeps its
/// name from sql::Expr and its arguments in order. Every conversion, written or implied, is a Call
/// named "cast". The operands of a comparison, `in` and `between` all have one type.
/// A deterministic call on constants is a Constant.
struct Expression {
    enum class Kind { Column, Constant, Call };

    Kind kind = Kind::Constant;
    Type type;
    int column = 0;
    ScalarPtr value; ///< Of type.toArrow(), and perhaps NULL.
    std::string name;
    std::vector<ExpressionPtr> arguments;
    Kernel kernel;
    bool deterministic = true; ///< False if it or anything in it is like rand().
    /// It, or something in it, may fail or count a lost value. So a `guard` keeps from it the rows
    /// that do not need it, as in `if(ok, cast(text as int), 0)`.
    bool mayComplain = false;
    Guard guard;
    /// What the casts that were folded into a Constant lost. Each row that uses it counts again.
    int64_t nullified = 0;
    int64_t cutTimestamps = 0;

    bool isColumn() const { return kind == Kind::Column; }
    bool isConstant() const { return kind == Kind::Constant; }
    bool isCall(std::string_view function) const { return kind == Kind::Call && name == function; }
};

ExpressionPtr makeColumn(int column, Type type);
ExpressionPtr makeConstant(ScalarPtr value, Type type);
/// From the text of an sql::Expr literal; NULL for type void. Fails on DATE '2024-13-45'.
Result<ExpressionPtr> makeLiteral(const Type& type, std::string_view text);
/// Completes a Call that has its type, name, arguments and kernel, and folds it if it can.
Result<ExpressionPtr> completeCall(Expression call);

/// One value for each row, in type.toArrow(). `column` is a position in the batch.
Result<ArrayPtr> evaluate(const Expression& expression, const Batch& batch, Tally& tally,
                          RowPosition position = {});

} // namespace bucketscope

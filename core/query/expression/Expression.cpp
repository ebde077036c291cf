#include "core/query/expression/Expression.h"

#include "core/query/expression/Cast.h"
#include "core/query/expression/Convert.h"
#include "core/query/expression/Rows.h"

#include <arrow/compute/api_vector.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

Result<Datum> compute(const Expression& expression, const Batch& batch, const CallContext& context);

/// NULL in the rows that are not `needed`.
Result<Datum> computeWhere(const Expression& expression, const Batch& batch, const Datum& needed,
                           const CallContext& context)
{
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr mask, toArray(needed, context.rows));
    ARROW_ASSIGN_OR_RAISE(const Batch kept, filterRows(batch, mask));
    if (kept->num_rows() == context.rows)
        return compute(expression, batch, context);
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr values,
                          evaluate(expression, kept, context.tally, context.position));
    const auto place = [next = 0](bool isKept) mutable {
        return isKept ? std::optional(next++) : std::nullopt;
    };
    ARROW_ASSIGN_OR_RAISE(const Datum places, mapValues({mask}, context.rows, place));
    return arrow::compute::Take(values, places);
}

Result<Datum> compute(const Expression& expression, const Batch& batch, const CallContext& context)
{
    if (expression.isColumn())
        return batch->column_data(expression.column);
    if (expression.isConstant()) {
        if (expression.mayComplain) {
            context.tally.nullified += expression.nullified * context.rows;
            context.tally.cutTimestamps += expression.cutTimestamps * context.rows;
        }
        return expression.value;
    }
    Datums values;
    values.reserve(expression.arguments.size());
    for (const ExpressionPtr& argument : expression.arguments) {
        Datum value;
        if (expression.guard && argument->mayComplain) {
            ARROW_ASSIGN_OR_RAISE(const Datum needed, expression.guard(values));
            ARROW_ASSIGN_OR_RAISE(value, computeWhere(*argument, batch, needed, context));
        } else {
            ARROW_ASSIGN_OR_RAISE(value, compute(*argument, batch, context));
        }
        values.push_back(std::move(value));
    }
    return expression.kernel(values, context);
}

Result<ExpressionPtr> fold(const Expression& call)
{
    Tally tally;
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, evaluate(call, makeBatch({}, 1), tally));
    ARROW_ASSIGN_OR_RAISE(ScalarPtr value, values->GetScalar(0));
    return std::make_shared<const Expression>(
        Expression{.type = call.type,
                   .value = std::move(value),
                   .mayComplain = tally.nullified + tally.cutTimestamps > 0,
                   .nullified = tally.nullified,
                   .cutTimestamps = tally.cutTimestamps});
}

} // namespace

ExpressionPtr makeColumn(int column, Type type)
{
    return std::make_shared<const Expression>(
        Expression{.kind = Expression::Kind::Column, .type = std::move(type), .column = column});
}

ExpressionPtr makeConstant(ScalarPtr value, Type type)
{
    return std::make_shared<const Expression>(
        Expression{.type = std::move(type), .value = std::move(value)});
}

Result<ExpressionPtr> makeLiteral(const Type& type, std::string_view text)
{
    if (type.is(TypeKind::Void))
        return makeConstant(arrow::MakeNullScalar(arrow::null()), type);
    const ExpressionPtr written =
        makeConstant(std::make_shared<arrow::StringScalar>(std::string(text)), {TypeKind::String});
    ARROW_ASSIGN_OR_RAISE(ExpressionPtr literal, makeCast(written, type));
    if (type.isTemporal() && !namesRealMoment(text))
        return fail("'{}' is not a valid {}. Write it as {}", text, type.name(),
                    type.is(TypeKind::Date) ? "2024-02-29" : "2024-02-29 13:04:05");
    if (!literal->value->is_valid)
        return fail("{} does not fit the type {}", text, type.name());
    return literal;
}

Result<ExpressionPtr> completeCall(Expression call)
{
    initializeArrow();
    call.kind = Expression::Kind::Call;
    call.deterministic &= std::ranges::all_of(call.arguments, &Expression::deterministic);
    call.mayComplain |= std::ranges::any_of(call.arguments, &Expression::mayComplain);
    if (call.deterministic && std::ranges::all_of(call.arguments, &Expression::isConstant))
        return fold(call);
    return std::make_shared<const Expression>(std::move(call));
}

Result<ArrayPtr> evaluate(const Expression& expression, const Batch& batch, Tally& tally,
                          RowPosition position)
{
    const int64_t rows = batch->num_rows();
    if (expression.isColumn())
        return batch->column(expression.column);
    if (rows == 0)
        return arrow::MakeEmptyArray(expression.type.toArrow());
    ARROW_ASSIGN_OR_RAISE(const Datum values, compute(expression, batch, {rows, position, tally}));
    return toArray(values, rows);
}

} // namespace bucketscope

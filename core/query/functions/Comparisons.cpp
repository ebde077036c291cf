#include "core/query/expression/Convert.h"
#include "core/query/expression/SortKeys.h"
#include "core/query/functions/Definitions.h"

#include <arrow/array/builder_base.h>
#include <arrow/compute/api_scalar.h>

#include <algorithm>
#include <cmath>

namespace bucketscope::functions {
namespace {

struct Relation {
    const char* arrowFunction;
    bool whenLess;
    bool whenEqual;
    bool whenGreater;
};

constexpr Relation equal{"equal", false, true, false};
constexpr Relation unequal{"not_equal", true, false, true};
constexpr Relation less{"less", true, false, false};
constexpr Relation atMost{"less_equal", true, true, false};
constexpr Relation greater{"greater", false, false, true};
constexpr Relation atLeast{"greater_equal", false, true, true};

bool mayHoldNan(const Datum& values)
{
    if (values.is_scalar())
        return std::isnan(values.scalar_as<arrow::DoubleScalar>().value);
    bool found = false;
    for (const double value : std::span(values.array()->GetValues<double>(1), values.length()))
        found |= std::isnan(value);
    return found;
}

Result<Datum> compare(const Relation& relation, const Datum& a, const Datum& b)
{
    const auto id = a.type()->id();
    if (id == arrow::Type::DECIMAL128 && (a.is_array() || b.is_array())) {
        const std::array answers = {relation.whenLess, relation.whenEqual, relation.whenGreater};
        return mapValues({a, b}, (a.is_array() ? a : b).length(),
                         [answers](Int128 x, Int128 y) { return answers[(x >= y) + (x > y)]; });
    }
    if (id == arrow::Type::DOUBLE && !mayHoldNan(a) && !mayHoldNan(b))
        return callArrow(relation.arrowFunction, {a, b});
    ARROW_ASSIGN_OR_RAISE(const Datum left, comparable(a));
    ARROW_ASSIGN_OR_RAISE(const Datum right, comparable(b));
    return callArrow(relation.arrowFunction, {left, right});
}

/// The constant as a value of `type`, or null if that would change how it compares in `common`.
Result<ExpressionPtr> narrowed(const ExpressionPtr& constant, const Type& type, const Type& common)
{
    const Type& from = constant->type;
    const bool isExact = type.isInteger() || type.is(TypeKind::Decimal);
    const bool keepsOrder = (isExact && !(from.isFloating() && type.kind >= TypeKind::BigInt)) ||
                            type.is(TypeKind::Float) || type.isTemporal() ||
                            (type.isText() && common.isText());
    if (!keepsOrder || !isCastable(from, type))
        return ExpressionPtr();
    ARROW_ASSIGN_OR_RAISE(ExpressionPtr narrow, makeCast(constant, type));
    // Hive reads a constant beside a FLOAT as a float, and ignores trailing blanks beside a CHAR.
    if (type.is(TypeKind::Float))
        return narrow;
    const Type judge = type.is(TypeKind::Char) && from.isText() && constant->value->is_valid
                           ? Type{TypeKind::Char,
                                  std::max<int>(type.precision, constant->value->ToString().size())}
                           : common;
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr before, makeCast(constant, judge));
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr after, makeCast(narrow, judge));
    return before->value->Equals(*after->value) ? narrow : nullptr;
}

/// Converts the constants rather than the one operand that varies, if no answer changes. That is
/// quicker, and leaves a bare column for the planner to prune by.
Result<bool> narrowConstants(Expressions& operands, const Type& common)
{
    const auto varies = [](const ExpressionPtr& operand) { return !operand->isConstant(); };
    if (std::ranges::count_if(operands, varies) != 1)
        return false;
    const Type type = (*std::ranges::find_if(operands, varies))->type;
    if (type == common)
        return false;
    Expressions converted = operands;
    for (ExpressionPtr& operand : converted) {
        if (operand->isConstant()) {
            ARROW_ASSIGN_OR_RAISE(operand, narrowed(operand, type, common));
        }
        if (!operand)
            return false;
    }
    operands = std::move(converted);
    return true;
}

Binder comparing(const Relation& relation)
{
    return [&relation](Call& call) -> Result<ExpressionPtr> {
        ARROW_RETURN_NOT_OK(castForComparison(call.arguments));
        return call.finish(booleanType, [&relation](const Datums& values, const CallContext&) {
            return compare(relation, values[0], values[1]);
        });
    };
}

Result<Datum> nullSafeEqual(const Datums& values, const CallContext&)
{
    ARROW_ASSIGN_OR_RAISE(const Datum same, equalValues(values[0], values[1]));
    ARROW_ASSIGN_OR_RAISE(const Datum aIsNull, callArrow("is_null", {values[0]}));
    ARROW_ASSIGN_OR_RAISE(const Datum bIsNull, callArrow("is_null", {values[1]}));
    ARROW_ASSIGN_OR_RAISE(const Datum bothNull, callArrow("and", {aIsNull, bIsNull}));
    return callArrow("coalesce", {same, bothNull});
}

Result<Datum> between(const Datums& values, const CallContext&)
{
    ARROW_ASSIGN_OR_RAISE(const Datum above, compare(atLeast, values[0], values[1]));
    ARROW_ASSIGN_OR_RAISE(const Datum below, compare(atMost, values[0], values[2]));
    return callArrow("and_kleene", {above, below});
}

Binder onComparable(Kernel kernel)
{
    return [kernel = std::move(kernel)](Call& call) -> Result<ExpressionPtr> {
        ARROW_RETURN_NOT_OK(castForComparison(call.arguments));
        return call.finish(booleanType, kernel);
    };
}

Result<Datum> equalsAny(const Datums& values, const CallContext&)
{
    ARROW_ASSIGN_OR_RAISE(Datum found, equalValues(values[0], values[1]));
    for (const Datum& candidate : std::span(values).subspan(2)) {
        ARROW_ASSIGN_OR_RAISE(const Datum same, equalValues(values[0], candidate));
        ARROW_ASSIGN_OR_RAISE(found, callArrow("or_kleene", {found, same}));
    }
    return found;
}

Result<ExpressionPtr> bindIn(Call& call)
{
    ARROW_RETURN_NOT_OK(castForComparison(call.arguments, true));
    const auto candidates = std::span(call.arguments).subspan(1);
    constexpr size_t fewCandidates = 3;
    if (candidates.size() <= fewCandidates ||
        !std::ranges::all_of(candidates, &Expression::isConstant))
        return call.finish(booleanType, equalsAny);
    ARROW_ASSIGN_OR_RAISE(const auto builder, arrow::MakeBuilder(call.type(0).toArrow()));
    for (const ExpressionPtr& candidate : candidates)
        ARROW_RETURN_NOT_OK(builder->AppendScalar(*candidate->value));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr listed, builder->Finish());
    ARROW_ASSIGN_OR_RAISE(const Datum set, comparable(listed));
    const arrow::compute::SetLookupOptions options(set,
                                                   arrow::compute::SetLookupOptions::INCONCLUSIVE);
    return call.finish(booleanType,
                       [options](const Datums& values, const CallContext&) -> Result<Datum> {
                           ARROW_ASSIGN_OR_RAISE(const Datum keys, comparable(values[0]));
                           return arrow::compute::IsIn(keys, options);
                       });
}

Binder extreme(const Relation& beats)
{
    return [&beats](Call& call) -> Result<ExpressionPtr> {
        Type type = call.type(0);
        for (const ExpressionPtr& argument : call.arguments) {
            ARROW_ASSIGN_OR_RAISE(type, comparisonType(type, argument->type));
        }
        ARROW_RETURN_NOT_OK(call.convertAll(type));
        return call.finish(
            type, [&beats](const Datums& values, const CallContext&) -> Result<Datum> {
                Datum best = values[0];
                for (const Datum& value : std::span(values).subspan(1)) {
                    ARROW_ASSIGN_OR_RAISE(const Datum better, compare(beats, value, best));
                    ARROW_ASSIGN_OR_RAISE(best, callArrow("if_else", {better, value, best}));
                }
                return best;
            });
    };
}

} // namespace

Result<Datum> equalValues(const Datum& a, const Datum& b)
{
    return compare(equal, a, b);
}

Status castForComparison(Expressions& operands, bool matching)
{
    Type common;
    for (const ExpressionPtr& operand : operands) {
        if (operand->type.is(TypeKind::Void))
            continue;
        const Result<Type> holding = commonType(common, operand->type);
        ARROW_ASSIGN_OR_RAISE(
            common, matching && holding.ok() ? holding : comparisonType(common, operand->type));
    }
    ARROW_ASSIGN_OR_RAISE(common, comparisonType(common, common));
    ARROW_ASSIGN_OR_RAISE(const bool done, narrowConstants(operands, common));
    if (done)
        return Status::OK();
    for (ExpressionPtr& operand : operands) {
        ARROW_ASSIGN_OR_RAISE(operand, makeCast(operand, common));
    }
    return Status::OK();
}

Definitions comparisons()
{
    return {
        {"=", "a, b", "Whether the two are equal.", comparing(equal), "a = b"},
        {"<>", "a, b", "Whether the two differ. Also written !=.", comparing(unequal), "a <> b"},
        {"<", "a, b", "Whether a is less.", comparing(less), "a < b"},
        {"<=", "a, b", "Whether a is less or equal.", comparing(atMost), "a <= b"},
        {">", "a, b", "Whether a is greater.", comparing(greater), "a > b"},
        {">=", "a, b", "Whether a is greater or equal.", comparing(atLeast), "a >= b"},
        {"<=>", "a, b", "Whether the two are equal or both NULL; never NULL itself.",
         onComparable(nullSafeEqual), "a <=> b"},
        {"between", "a, low, high", "Whether a lies in the range, ends included.",
         onComparable(between), "a BETWEEN low AND high"},
        {"in", "a, b, ...", "Whether a equals one of the values.", bindIn, "a IN (b, ...)"},
        {"greatest", "a, b, ...", "The largest value; NULL if any is.", extreme(greater)},
        {"least", "a, b, ...", "The smallest value; NULL if any is.", extreme(less)},
    };
}

} // namespace bucketscope::functions

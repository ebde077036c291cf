#include "core/base/Text.h"
#include "core/query/functions/Definitions.h"

#include <arrow/array/array_primitive.h>

namespace bucketscope::functions {
namespace {

Status requireBoolean(Call& call, size_t argument)
{
    const Type& type = call.type(argument);
    if (!type.is(TypeKind::Boolean) && !type.is(TypeKind::Void))
        return fail("A condition must be true or false, but this one is of type {}. Compare it "
                    "with something",
                    type.name());
    return call.convert(argument, booleanType);
}

Binder logical(const char* arrowFunction)
{
    return [arrowFunction](Call& call) -> Result<ExpressionPtr> {
        for (size_t i = 0; i < call.size(); ++i)
            ARROW_RETURN_NOT_OK(requireBoolean(call, i));
        if (call.size() == 1)
            return call.finish(booleanType, arrowKernel(arrowFunction));
        const auto kernel = [=](const Datums& values, const CallContext&) -> Result<Datum> {
            Datum answer = values[0];
            for (const Datum& value : std::span(values).subspan(1)) {
                ARROW_ASSIGN_OR_RAISE(answer, callArrow(arrowFunction, {answer, value}));
            }
            return answer;
        };
        return call.finish(booleanType, kernel);
    };
}

Binder testing(const char* arrowFunction)
{
    return [=](Call& call) { return call.finish(booleanType, arrowKernel(arrowFunction)); };
}

/// False for NULL.
Result<Datum> isTrue(const Datum& condition)
{
    if (condition.null_count() == 0)
        return condition;
    ARROW_ASSIGN_OR_RAISE(const Datum known, callArrow("is_valid", {condition}));
    return callArrow("and_kleene", {condition, known});
}

/// The arguments of a CASE: an operand if `first` is 1, pairs of test and result, and perhaps one
/// more result.
struct Branches {
    size_t first;

    Result<Datum> holds(const Datums& values, size_t test) const
    {
        if (first == 0)
            return isTrue(values[test]);
        ARROW_ASSIGN_OR_RAISE(const Datum same, equalValues(values[0], values[test]));
        return isTrue(same);
    }

    Result<Datum> needsNext(const Datums& earlier) const
    {
        Datum needed(true);
        for (size_t test = first; test < earlier.size(); test += 2) {
            ARROW_ASSIGN_OR_RAISE(const Datum taken, holds(earlier, test));
            const char* combine = test + 1 == earlier.size() ? "and" : "and_not";
            ARROW_ASSIGN_OR_RAISE(needed, callArrow(combine, {needed, taken}));
        }
        return needed;
    }

    Result<Datum> choose(const Datums& values) const
    {
        const ArrowType& type = values.back().type();
        if (type->id() == arrow::Type::NA)
            return arrow::MakeNullScalar(type);
        Datums conditions;
        Datums choices(1);
        for (size_t test = first; test + 1 < values.size(); test += 2) {
            ARROW_ASSIGN_OR_RAISE(conditions.emplace_back(), holds(values, test));
            choices.push_back(values[test + 1]);
        }
        const bool hasElse = (values.size() - first) % 2 == 1;
        choices.push_back(hasElse ? values.back() : Datum(arrow::MakeNullScalar(type)));
        if (conditions.size() == 1)
            return callArrow("if_else", {conditions[0], choices[1], choices[2]});
        ARROW_ASSIGN_OR_RAISE(choices[0], callArrow("make_struct", conditions));
        return callArrow("case_when", choices);
    }
};

Result<ExpressionPtr> bindBranches(Call& call, size_t first)
{
    Call tests{call.name};
    Call results{upperCase(call.name == "if" ? call.name : "case")};
    const auto groupOf = [&](size_t i) -> Expressions& {
        const bool isTest = i < first || ((i - first) % 2 == 0 && i + 1 < call.size());
        return (isTest ? tests : results).arguments;
    };
    for (size_t i = 0; i < call.size(); ++i)
        groupOf(i).push_back(call.arguments[i]);
    if (first == 1)
        ARROW_RETURN_NOT_OK(castForComparison(tests.arguments, true));
    for (size_t i = 0; first == 0 && i < tests.size(); ++i)
        ARROW_RETURN_NOT_OK(requireBoolean(tests, i));
    ARROW_ASSIGN_OR_RAISE(const Type type, results.unify());
    for (size_t i = call.size(); i-- > 0; groupOf(i).pop_back())
        call.arguments[i] = groupOf(i).back();
    const Branches branches{first};
    return completeCall(
        {.type = type,
         .name = call.name,
         .arguments = call.arguments,
         .kernel = [=](const Datums& values,
                       const CallContext&) { return branches.choose(values); },
         .guard = [=](const Datums& earlier) { return branches.needsNext(earlier); }});
}

Result<ExpressionPtr> bindWhen(Call& call)
{
    return bindBranches(call, 0);
}

Result<Datum> areAllNull(const Datums& values)
{
    Datum all(true);
    for (const Datum& value : values) {
        ARROW_ASSIGN_OR_RAISE(const Datum isNull, callArrow("is_null", {value}));
        ARROW_ASSIGN_OR_RAISE(all, callArrow("and", {all, isNull}));
    }
    return all;
}

Result<ExpressionPtr> bindCoalesce(Call& call)
{
    ARROW_ASSIGN_OR_RAISE(const Type type, call.unify());
    return completeCall({.type = type,
                         .name = call.name,
                         .arguments = call.arguments,
                         .kernel = arrowKernel("coalesce"),
                         .guard = areAllNull});
}

Result<ExpressionPtr> bindNullIf(Call& call)
{
    const Type type = call.type(0);
    ARROW_ASSIGN_OR_RAISE(const Type common, comparisonType(type, call.type(1)));
    ARROW_RETURN_NOT_OK(call.convert(1, common));
    // The first argument is cast in the kernel, because the result needs it as it was.
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr cast, makeCast(makeColumn(0, type), common));
    return call.finish(
        type, [cast](const Datums& values, const CallContext& context) -> Result<Datum> {
            ARROW_ASSIGN_OR_RAISE(const Datum first, cast->isColumn()
                                                         ? values[0]
                                                         : cast->kernel({values[0]}, context));
            return Branches{1}.choose(
                {first, values[1], arrow::MakeNullScalar(values[0].type()), values[0]});
        });
}

Result<Datum> assertTrue(const Datums& values, const CallContext& context)
{
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr truths, toArray(values[0], context.rows));
    if (static_cast<const arrow::BooleanArray&>(*truths).true_count() < context.rows)
        return fail("assert_true met a row for which its condition is not true");
    return arrow::MakeNullScalar(arrow::null());
}

Result<ExpressionPtr> bindAssert(Call& call)
{
    ARROW_RETURN_NOT_OK(requireBoolean(call, 0));
    return completeCall({.name = call.name,
                         .arguments = call.arguments,
                         .kernel = assertTrue,
                         .deterministic = false,
                         .mayComplain = true});
}

} // namespace

Definitions conditionals()
{
    return {
        {"and", "a, b, ...", "True if both are, false if either is, and otherwise NULL.",
         logical("and_kleene"), "a AND b"},
        {"or", "a, b, ...", "True if either is, false if both are, and otherwise NULL.",
         logical("or_kleene"), "a OR b"},
        {"not", "a", "The opposite; NULL for NULL.", logical("invert"), "NOT a"},
        {"isnull", "value", "Whether the value is NULL, as is value IS NULL.", testing("is_null")},
        {"isnotnull", "value", "Whether the value is not NULL, as is value IS NOT NULL.",
         testing("is_valid")},
        {"when", "condition, result, ...", "The result after the first true condition.", bindWhen,
         "CASE WHEN condition THEN result ... [ELSE other] END"},
        {"case", "a, b, result, ...", "The result after the first value that equals a.",
         [](Call& call) { return bindBranches(call, 1); },
         "CASE a WHEN b THEN result ... [ELSE other] END"},
        {"if", "condition, a, b", "a if the condition is true, and otherwise b.", bindWhen},
        {"coalesce", "value, ...", "The first value that is not NULL.", bindCoalesce},
        {"nvl", "value, other", "The value, or the other if it is NULL.", bindCoalesce},
        {"nullif", "a, b", "NULL if the two are equal, and otherwise a.", bindNullIf},
        {"assert_true", "condition", "NULL, but stops the query unless the condition is true.",
         bindAssert},
    };
}

} // namespace bucketscope::functions

#include "core/query/plan/RangeTest.h"

#include "core/query/functions/FunctionTable.h"

#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_primitive.h>

#include <algorithm>
#include <array>

namespace bucketscope {
namespace {

Result<ExpressionPtr> join(const std::string& connective, Expressions parts)
{
    const bool hadUnknown = std::erase(parts, nullptr) > 0;
    if (parts.empty() || (hadUnknown && connective == "or"))
        return nullptr;
    return connect(connective, std::move(parts));
}

Status append(arrow::ArrayBuilder& builder, const ScalarPtr& value)
{
    return value ? builder.AppendScalar(*value) : builder.AppendNull();
}

/// Adds an array for each Statistic.
Status addStatistics(const std::vector<RangeTest::Rows>& candidates, size_t column,
                     const Type& type, std::vector<ArrayPtr>& arrays)
{
    ARROW_ASSIGN_OR_RAISE(const auto smallest, arrow::MakeBuilder(type.toArrow()));
    ARROW_ASSIGN_OR_RAISE(const auto largest, arrow::MakeBuilder(smallest->type()));
    ARROW_ASSIGN_OR_RAISE(const auto largestWithNaN, arrow::MakeBuilder(smallest->type()));
    arrow::BooleanBuilder hasNulls;
    arrow::BooleanBuilder hasValues;
    for (const RangeTest::Rows& rows : candidates) {
        const auto& [min, max, nulls] = rows.columns[column];
        ARROW_RETURN_NOT_OK(append(*smallest, min));
        ARROW_RETURN_NOT_OK(append(*largest, max));
        ARROW_RETURN_NOT_OK(
            append(*largestWithNaN, rows.boundsNaN || !type.isFloating() ? max : nullptr));
        ARROW_RETURN_NOT_OK(hasNulls.Append(nulls != 0));
        ARROW_RETURN_NOT_OK(hasValues.Append(!nulls || nulls != rows.count));
    }
    for (auto* builder : std::array<arrow::ArrayBuilder*, 5>{
             &*smallest, &*largest, &*largestWithNaN, &hasNulls, &hasValues}) {
        ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), builder->Finish());
    }
    return Status::OK();
}

} // namespace

Result<std::optional<RangeTest>> RangeTest::of(const Expressions& conditions,
                                               const Expressions& dataColumns, size_t mostValues)
{
    RangeTest test;
    test.m_dataColumns = dataColumns;
    test.m_mostValues = mostValues;
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr all, connect("and", conditions));
    ARROW_ASSIGN_OR_RAISE(test.m_test, test.translate(all));
    return test.m_test ? std::optional(std::move(test)) : std::nullopt;
}

Result<std::vector<bool>> RangeTest::mayMatch(const std::vector<Rows>& candidates) const
{
    std::vector<bool> result(candidates.size());
    if (candidates.empty())
        return result;
    std::vector<ArrayPtr> arrays;
    for (size_t i = 0; i < m_used.size(); ++i)
        ARROW_RETURN_NOT_OK(addStatistics(candidates, i, m_dataColumns[m_used[i]]->type, arrays));
    Tally uncounted;
    ARROW_ASSIGN_OR_RAISE(
        const ArrayPtr verdicts,
        evaluate(*m_test, makeBatch(std::move(arrays), std::ssize(candidates)), uncounted));
    for (int64_t i = 0; i < verdicts->length(); ++i)
        result[i] = static_cast<const arrow::BooleanArray&>(*verdicts)[i] != false;
    return result;
}

Result<ExpressionPtr> RangeTest::translate(const ExpressionPtr& condition)
{
    const Expressions& arguments = condition->arguments;
    const std::string& name = condition->name;
    if (condition->kind != Expression::Kind::Call)
        return nullptr;
    Expressions parts;
    if (name == "and" || name == "or") {
        for (const ExpressionPtr& argument : arguments) {
            ARROW_ASSIGN_OR_RAISE(parts.emplace_back(), translate(argument));
        }
        return join(name, std::move(parts));
    }
    if (name == "isnull" || name == "isnotnull")
        return statistic(arguments[0], name == "isnull" ? HasNulls : HasValues);
    if (name == "between")
        return within(arguments[0], arguments[1], arguments[2]);
    if (name == "in" && arguments.size() <= m_mostValues) {
        for (size_t i = 1; i < arguments.size(); ++i) {
            ARROW_ASSIGN_OR_RAISE(parts.emplace_back(),
                                  within(arguments[0], arguments[i], arguments[i]));
        }
        return join("or", std::move(parts));
    }
    const bool compares = name == "=" || name == "<" || name == "<=" || name == ">" || name == ">=";
    return compares ? translateComparison(*condition) : ExpressionPtr();
}

Result<ExpressionPtr> RangeTest::translateComparison(const Expression& condition)
{
    const std::string& name = condition.name;
    const bool flipped = condition.arguments[0]->isConstant();
    const ExpressionPtr& value = condition.arguments[flipped ? 1 : 0];
    const ExpressionPtr& constant = condition.arguments[flipped ? 0 : 1];
    if (name == "=")
        return within(value, constant, constant);
    const bool isUpperBound = name.starts_with('<') != flipped;
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr reaches,
                          compare(value, isUpperBound ? Smallest : LargestWithNaN,
                                  (isUpperBound ? "<" : ">") + name.substr(1), constant));
    return reaches ? join("and", {statistic(value, HasValues), reaches}) : reaches;
}

ExpressionPtr RangeTest::statistic(const ExpressionPtr& value, Statistic which)
{
    const ExpressionPtr column = withoutWidening(value);
    const auto index = positionOf(column, m_dataColumns);
    if (!index || column->type.isNested() || column->type.is(TypeKind::Char))
        return nullptr;
    const auto place = std::ranges::find(m_used, *index) - m_used.begin();
    if (place == std::ssize(m_used))
        m_used.push_back(static_cast<int>(*index));
    return makeColumn(static_cast<int>(place * StatisticCount + which),
                      which >= HasNulls ? Type{TypeKind::Boolean} : column->type);
}

Result<ExpressionPtr> RangeTest::compare(const ExpressionPtr& value, Statistic which,
                                         const std::string& comparison,
                                         const ExpressionPtr& constant)
{
    if (!constant->isConstant() || (constant->type.isFloating() && describe(constant) == "NaN"))
        return nullptr;
    const ExpressionPtr bound = statistic(value, which);
    if (!bound)
        return nullptr;
    return makeCall(comparison, {substituted(value, {withoutWidening(value)}, {bound}), constant});
}

Result<ExpressionPtr> RangeTest::within(const ExpressionPtr& value, const ExpressionPtr& low,
                                        const ExpressionPtr& high)
{
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr notAbove, compare(value, Smallest, "<=", high));
    // NaN is above every number, so it matters only where there is no upper limit.
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr notBelow,
                          compare(value, notAbove ? Largest : LargestWithNaN, ">=", low));
    if (!notAbove && !notBelow)
        return nullptr;
    return join("and", {statistic(value, HasValues), notBelow, notAbove});
}

} // namespace bucketscope

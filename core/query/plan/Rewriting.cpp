#include "core/query/plan/Rewriting.h"

#include "core/base/Text.h"
#include "core/formats/ValueText.h"
#include "core/query/expression/Decimals.h"
#include "core/query/functions/FunctionTable.h"
#include "core/sql/Printer.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>

#include <algorithm>

namespace bucketscope {
namespace {

int wholeDigits(const Type& exact)
{
    const Type decimal = decimals::holding(exact);
    return decimal.precision - decimal.scale;
}

bool isWidening(const Type& from, const Type& to)
{
    const bool isExact = from.isInteger() || from.is(TypeKind::Decimal);
    if (isExact && to.is(TypeKind::Decimal))
        return to.scale >= from.scale && wholeDigits(to) >= wholeDigits(from);
    if (from.isInteger() && to.isInteger())
        return to.kind >= from.kind;
    if (to.is(TypeKind::Double))
        return from.is(TypeKind::Float) || (from.isInteger() && !from.is(TypeKind::BigInt));
    if (from.is(TypeKind::Varchar))
        return to.is(TypeKind::String) ||
               (to.is(TypeKind::Varchar) && to.precision >= from.precision);
    return from.is(TypeKind::Date) && to.is(TypeKind::Timestamp);
}

sql::Expr constantSyntax(const Expression& constant)
{
    if (!constant.value->is_valid)
        return sql::Expr::literal({}, "");
    const auto text =
        arrow::MakeArrayFromScalar(*constant.value, 1).Map([&](const ArrayPtr& value) {
            return formatValues(value, constant.type);
        });
    const bool hasLiteral = constant.type.isNumber() || constant.type.isTemporal() ||
                            constant.type.is(TypeKind::Boolean);
    Type type = hasLiteral ? constant.type : Type{TypeKind::String};
    if (type.isNumber())
        type = {TypeKind::Int}; // Which prints with no suffix.
    return sql::Expr::literal(
        type, text.ok() ? static_cast<const arrow::StringArray&>(**text).GetString(0) : "?");
}

sql::Expr syntaxOf(const ExpressionPtr& whole)
{
    const Expression& expression = *withoutWidening(whole);
    if (expression.isColumn())
        return sql::Expr::name(expression.name);
    if (expression.isConstant())
        return constantSyntax(expression);
    if (expression.isCall("cast"))
        return sql::Expr::cast(syntaxOf(expression.arguments[0]), expression.type);
    std::vector<sql::Expr> arguments(expression.arguments.size());
    std::ranges::transform(expression.arguments, arguments.begin(), syntaxOf);
    return sql::Expr::call(expression.name, std::move(arguments));
}

} // namespace

Expressions conjuncts(const ExpressionPtr& condition)
{
    if (!condition->isCall("and"))
        return {condition};
    Expressions parts;
    for (const ExpressionPtr& argument : condition->arguments)
        std::ranges::move(conjuncts(argument), std::back_inserter(parts));
    return parts;
}

Result<ExpressionPtr> connect(std::string_view connective, Expressions parts)
{
    return parts.size() == 1 ? parts.front() : makeCall(connective, std::move(parts));
}

void addColumnsOf(const ExpressionPtr& expression, ColumnIds& ids)
{
    if (expression->isColumn())
        ids.insert(expression->column);
    for (const ExpressionPtr& argument : expression->arguments)
        addColumnsOf(argument, ids);
}

ColumnIds columnsOf(const Expressions& expressions)
{
    ColumnIds ids;
    for (const ExpressionPtr& expression : expressions)
        addColumnsOf(expression, ids);
    return ids;
}

bool usesOnly(const ExpressionPtr& expression, const ColumnIds& ids)
{
    return std::ranges::all_of(columnsOf({expression}), [&](int id) { return ids.contains(id); });
}

std::optional<size_t> positionOf(const ExpressionPtr& column, const Expressions& columns)
{
    for (size_t i = 0; column->isColumn() && i < columns.size(); ++i) {
        if (columns[i]->isColumn() && columns[i]->column == column->column)
            return i;
    }
    return std::nullopt;
}

bool sameExpression(const ExpressionPtr& a, const ExpressionPtr& b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind || a->type != b->type || !a->deterministic)
        return false;
    if (a->isColumn())
        return a->column == b->column;
    if (a->isConstant())
        return a->value->Equals(*b->value, arrow::EqualOptions().nans_equal(true));
    return a->name == b->name && std::ranges::equal(a->arguments, b->arguments, sameExpression);
}

ExpressionPtr replaced(const ExpressionPtr& expression,
                       const std::function<ExpressionPtr(const ExpressionPtr&)>& replacement)
{
    if (ExpressionPtr other = replacement(expression))
        return other;
    Expressions arguments;
    for (const ExpressionPtr& argument : expression->arguments)
        arguments.push_back(replaced(argument, replacement));
    if (arguments == expression->arguments)
        return expression;
    auto copy = std::make_shared<Expression>(*expression);
    copy->arguments = std::move(arguments);
    return copy;
}

ExpressionPtr substituted(const ExpressionPtr& expression, const Expressions& from,
                          const Expressions& to)
{
    return replaced(expression, [&](const ExpressionPtr& part) {
        const auto position = positionOf(part, from);
        return position ? to[*position] : nullptr;
    });
}

ExpressionPtr positioned(const ExpressionPtr& expression, const Expressions& columns)
{
    return replaced(expression, [&](const ExpressionPtr& part) {
        return part->isColumn()
                   ? makeColumn(static_cast<int>(positionOf(part, columns).value()), part->type)
                   : nullptr;
    });
}

ExpressionPtr withoutWidening(ExpressionPtr expression)
{
    while (expression->isCall("cast") &&
           isWidening(expression->arguments[0]->type, expression->type))
        expression = expression->arguments[0];
    return expression;
}

std::string describe(const ExpressionPtr& expression)
{
    constexpr size_t longest = 160;
    const std::string text = sql::print(syntaxOf(expression));
    return text.size() <= longest ? text : fmt::format("{:.{}}...", text, longest);
}

std::string describe(const Expressions& expressions, std::string_view separator)
{
    std::vector<std::string> parts;
    for (const ExpressionPtr& expression : expressions) {
        const bool needsBrackets = expressions.size() > 1 && expression->isCall("or");
        parts.push_back(needsBrackets ? "(" + describe(expression) + ")" : describe(expression));
    }
    return joined(parts, separator);
}

} // namespace bucketscope

#include "core/query/bind/ExpressionBinder.h"

#include "core/query/expression/Cast.h"
#include "core/query/functions/FunctionTable.h"
#include "core/query/plan/Rewriting.h"
#include "core/sql/Printer.h"

#include <arrow/scalar.h>

namespace bucketscope {
namespace {

using Kind = sql::Expr::Kind;

Result<ExpressionPtr> bindName(const ExpressionBinder& binder, const std::string& name)
{
    if (binder.aliases && binder.aliases->hasColumn("", name)) {
        // Two columns of the SELECT list may share a name, and then the scope may still know it.
        Result<ExpressionPtr> item = binder.aliases->find("", name);
        if (item.ok() || !binder.scope.hasColumn("", name))
            return item;
    }
    return binder.scope.find("", name);
}

Result<ExpressionPtr> bindField(const ExpressionBinder& binder, const sql::Expr& expr)
{
    const sql::Expr& owner = expr.arguments[0];
    const Scope& scope = binder.scope;
    if (owner.kind == Kind::Name) {
        const bool isColumn = scope.hasColumn("", owner.text) ||
                              (binder.aliases && binder.aliases->hasColumn("", owner.text));
        if (scope.hasColumn(owner.text, expr.text) || (scope.hasTable(owner.text) && !isColumn))
            return scope.find(owner.text, expr.text);
        if (!isColumn) {
            std::vector<std::string> tables;
            tables.reserve(scope.entries.size());
            for (const Scope::Entry& entry : scope.entries)
                tables.push_back(entry.table);
            return fail("There is no table or column named {} here.{}", owner.text,
                        didYouMean(owner.text, tables));
        }
    }
    // database.table.column
    if (owner.kind == Kind::Field && owner.arguments[0].kind == Kind::Name &&
        !scope.hasTable(owner.arguments[0].text) && !scope.hasColumn("", owner.arguments[0].text) &&
        scope.hasTable(owner.text))
        return scope.find(owner.text, expr.text);
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr value, binder.bind(owner));
    return makeField(value, expr.text);
}

/// As in hash(*), a star stands for all columns.
Result<Expressions> bindArguments(const ExpressionBinder& binder, const sql::Expr& call)
{
    Expressions arguments;
    for (const sql::Expr& argument : call.arguments) {
        if (argument.kind != Kind::Star) {
            ARROW_ASSIGN_OR_RAISE(arguments.emplace_back(), binder.bind(argument));
            continue;
        }
        ARROW_ASSIGN_OR_RAISE(const auto columns, binder.scope.star(argument.text));
        for (const Scope::Entry& column : columns)
            arguments.push_back(column.value);
    }
    return arguments;
}

Result<ExpressionPtr> bindAggregate(const ExpressionBinder& binder, const sql::Expr& expr)
{
    const ExpressionBinder inside{binder.scope, binder.circumstances, "an aggregate"};
    ARROW_ASSIGN_OR_RAISE(Expressions arguments, bindArguments(inside, expr));
    ARROW_ASSIGN_OR_RAISE(AggregateCall call,
                          makeAggregate(expr.text, std::move(arguments), expr.distinct));
    CollectedCalls& calls = *binder.calls;
    for (size_t i = 0; i < calls.aggregates.size(); ++i) {
        const AggregateCall& known = calls.aggregates[i];
        if (known.name == call.name && known.distinct == call.distinct &&
            calls.aggregateColumns[i]->name == sql::print(expr) &&
            std::ranges::equal(known.arguments, call.arguments, sameExpression))
            return calls.aggregateColumns[i];
    }
    calls.aggregateColumns.push_back(calls.maker.make(sql::print(expr), call.type));
    calls.aggregates.push_back(std::move(call));
    return calls.aggregateColumns.back();
}

Result<int64_t> wholeNumber(const ExpressionPtr& value, std::string_view function, int64_t least)
{
    if (value->isConstant() && value->type.isInteger() && value->value->is_valid) {
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr wide, makeCast(value, {TypeKind::BigInt}));
        const int64_t number = static_cast<const arrow::Int64Scalar&>(*wide->value).value;
        if (number >= least && number <= INT32_MAX)
            return number;
    }
    return fail("{} needs a constant whole number of at least {}", function, least);
}

/// Fills in what is particular to the function, and returns its type.
Result<Type> bindWindowFunction(WindowStep& window, const FunctionInfo& function,
                                const sql::Expr& expr, Expressions arguments)
{
    if (function.kind == FunctionKind::Aggregate) {
        if (!window.orderBy.empty()) {
            return fail("A running {} (OVER with ORDER BY) is not supported. Without ORDER BY it "
                        "covers the whole partition.",
                        function.name);
        }
        ARROW_ASSIGN_OR_RAISE(window.aggregate,
                              makeAggregate(expr.text, std::move(arguments), expr.distinct));
        window.arguments = window.aggregate->arguments;
        return window.aggregate->type;
    }
    const bool looksAround = expr.text == "lag" || expr.text == "lead";
    const size_t fewest = looksAround || expr.text == "ntile" ? 1 : 0;
    if (arguments.size() < fewest || arguments.size() > (looksAround ? 3 : fewest) || expr.distinct)
        return fail("{} is called as {}", function.name, function.signature);
    if (looksAround) {
        Type type = arguments[0]->type;
        ARROW_ASSIGN_OR_RAISE(const int64_t distance,
                              arguments.size() > 1 ? wholeNumber(arguments[1], expr.text, 0) : 1);
        window.amount = expr.text == "lag" ? -distance : distance;
        ARROW_ASSIGN_OR_RAISE(ExpressionPtr otherwise,
                              arguments.size() > 2 ? arguments[2] : makeLiteral({}, ""));
        ARROW_ASSIGN_OR_RAISE(otherwise, makeCast(otherwise, type));
        window.arguments = {arguments[0], otherwise};
        return type;
    }
    if (expr.text == "ntile") {
        ARROW_ASSIGN_OR_RAISE(window.amount, wholeNumber(arguments[0], expr.text, 1));
    }
    const bool isShare = expr.text == "percent_rank" || expr.text == "cume_dist";
    return Type{isShare ? TypeKind::Double : TypeKind::Int};
}

Result<ExpressionPtr> bindWindow(const ExpressionBinder& binder, const FunctionInfo& function,
                                 const sql::Expr& expr)
{
    WindowStep window{.function = expr.text};
    for (const sql::Expr& key : expr.partitionBy) {
        ARROW_ASSIGN_OR_RAISE(ExpressionPtr value, binder.bind(key));
        ARROW_ASSIGN_OR_RAISE(const Ordering sortable, makeOrdering(std::move(value), {key}));
        window.partitionBy.push_back(sortable.value);
    }
    for (const sql::OrderItem& item : expr.orderBy) {
        ARROW_ASSIGN_OR_RAISE(ExpressionPtr value, binder.bind(item.expr));
        ARROW_ASSIGN_OR_RAISE(window.orderBy.emplace_back(), makeOrdering(std::move(value), item));
    }
    ARROW_ASSIGN_OR_RAISE(Expressions arguments, bindArguments(binder, expr));
    ARROW_ASSIGN_OR_RAISE(Type type,
                          bindWindowFunction(window, function, expr, std::move(arguments)));
    window.made = binder.calls->maker.make(expr.text, std::move(type));
    return binder.calls->windows.emplace_back(std::move(window)).made;
}

Result<ExpressionPtr> bindCall(const ExpressionBinder& binder, const sql::Expr& expr)
{
    const FunctionInfo* function = findFunction(expr.text);
    const FunctionKind kind = function ? function->kind : FunctionKind::Scalar;
    if (kind == FunctionKind::Table)
        return fail("{} makes rows, so it stands alone in SELECT or in a LATERAL VIEW", expr.text);
    if (kind == FunctionKind::Window && !expr.over)
        return fail("{} needs OVER (...)", expr.text);
    if (kind == FunctionKind::Window || kind == FunctionKind::Aggregate) {
        if (!binder.calls) {
            return fail("{} is not allowed in {}.{}", expr.text, binder.clause,
                        expr.over                  ? " Compute it in a subquery."
                        : binder.clause == "WHERE" ? " Use HAVING."
                                                   : "");
        }
        return expr.over ? bindWindow(binder, *function, expr) : bindAggregate(binder, expr);
    }
    if (function && (expr.over || expr.distinct))
        return fail("{} is not an aggregate, so it takes no DISTINCT or OVER", expr.text);
    if (expr.text == "current_database" && expr.arguments.empty())
        return makeLiteral({TypeKind::String}, binder.circumstances.database);
    if (const ExpressionPtr& now = binder.circumstances.now; now && expr.arguments.empty()) {
        if (expr.text == "current_timestamp" || expr.text == "current_date")
            return makeCast(now,
                            {expr.text == "current_date" ? TypeKind::Date : TypeKind::Timestamp});
    }
    ARROW_ASSIGN_OR_RAISE(Expressions arguments, bindArguments(binder, expr));
    return makeCall(expr.text, std::move(arguments));
}

Result<ExpressionPtr> bindAny(const ExpressionBinder& binder, const sql::Expr& expr)
{
    switch (expr.kind) {
    case Kind::Literal:
        return makeLiteral(expr.type, expr.text);
    case Kind::Name:
        return bindName(binder, expr.text);
    case Kind::Field:
        return bindField(binder, expr);
    case Kind::Call:
        return bindCall(binder, expr);
    case Kind::Star:
        return fail("* is not allowed in {}", binder.clause);
    case Kind::Cast:
        break;
    }
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr value, binder.bind(expr.arguments[0]));
    return makeCast(value, expr.type);
}

} // namespace

Result<ExpressionPtr> ExpressionBinder::bind(const sql::Expr& expr) const
{
    return sql::at(expr.span, bindAny(*this, expr));
}

Result<Expressions> ExpressionBinder::bindAll(const std::vector<sql::Expr>& exprs) const
{
    Expressions bound;
    for (const sql::Expr& expr : exprs) {
        ARROW_ASSIGN_OR_RAISE(bound.emplace_back(), bind(expr));
    }
    return bound;
}

Result<Expressions> ExpressionBinder::bindCondition(const sql::Expr& expr) const
{
    ARROW_ASSIGN_OR_RAISE(ExpressionPtr condition, bind(expr));
    if (!condition->type.is(TypeKind::Boolean) && !condition->type.is(TypeKind::Void)) {
        return sql::failAt(expr.span, "{} needs a condition, and this is of type {}", clause,
                           condition->type.name());
    }
    ARROW_ASSIGN_OR_RAISE(condition, makeCast(condition, {TypeKind::Boolean}));
    return conjuncts(condition);
}

Result<Ordering> makeOrdering(ExpressionPtr value, const sql::OrderItem& item)
{
    if (value->type.isNested())
        return sql::failAt(item.expr.span, "Rows cannot be sorted by a value of type {}",
                           value->type.name());
    return Ordering{std::move(value), item.descending, item.nullsFirst.value_or(!item.descending)};
}

Result<ExpressionPtr> bindConstant(const sql::Expr& expr)
{
    ARROW_ASSIGN_OR_RAISE(ExpressionPtr value, (ExpressionBinder{{}, {}, "a constant"}.bind(expr)));
    if (!value->isConstant())
        return sql::failAt(expr.span, "A constant is needed here");
    return value;
}

} // namespace bucketscope

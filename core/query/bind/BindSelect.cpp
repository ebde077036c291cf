#include "core/base/Text.h"
#include "core/query/bind/Binder.h"
#include "core/query/bind/ExpressionBinder.h"
#include "core/query/functions/FunctionTable.h"
#include "core/query/plan/Rewriting.h"

#include <algorithm>

namespace bucketscope {
namespace {

using Kind = sql::Expr::Kind;

/// The expressions of a SELECT, which are rewritten as each step is put beneath them.
struct Clauses {
    Scope items;
    std::vector<sql::Span> itemSpans;
    Expressions having;
    std::vector<Ordering> order;
};

bool makesRows(const sql::Expr& expr)
{
    const FunctionInfo* function = expr.kind == Kind::Call ? findFunction(expr.text) : nullptr;
    return function && function->kind == FunctionKind::Table;
}

Status bindItems(const std::vector<sql::SelectItem>& items, const ExpressionBinder& binder,
                 Clauses& clauses)
{
    auto& entries = clauses.items.entries;
    for (const auto& [expr, aliases] : items) {
        if (expr.kind == Kind::Star) {
            ARROW_ASSIGN_OR_RAISE(const auto all, sql::at(expr.span, binder.scope.star(expr.text)));
            for (const Scope::Entry& column : all)
                entries.push_back({"", column.name, column.value});
        } else {
            if (aliases.size() > 1)
                return sql::failAt(expr.span, "This is one column, so it takes one name");
            const bool isNamed = expr.kind == Kind::Name || expr.kind == Kind::Field;
            const std::string unaliased = isNamed ? expr.text : fmt::format("_c{}", entries.size());
            ARROW_ASSIGN_OR_RAISE(ExpressionPtr value, binder.bind(expr));
            entries.push_back({"", aliases.empty() ? unaliased : aliases[0], std::move(value)});
        }
        clauses.itemSpans.resize(entries.size(), expr.span);
    }
    return Status::OK();
}

/// A bare whole number stands for that column of the SELECT list.
Result<ExpressionPtr> bindKey(const sql::Expr& expr, const ExpressionBinder& binder,
                              const Scope& items)
{
    if (expr.kind != Kind::Literal || !expr.type.is(TypeKind::Int))
        return binder.bind(expr);
    const size_t position = toNumber<size_t>(expr.text).value_or(0);
    if (position < 1 || position > items.entries.size()) {
        return sql::failAt(expr.span, "{} {} names no column: the SELECT list has {}",
                           binder.clause, expr.text, counted(std::ssize(items.entries), "column"));
    }
    return items.entries[position - 1].value;
}

Result<Expressions> bindGroupKeys(const std::vector<sql::Expr>& exprs, const Scope& scope,
                                  const Scope& items, const Circumstances& circumstances)
{
    Expressions keys;
    for (const sql::Expr& expr : exprs) {
        const bool isAlias = expr.kind == Kind::Name && !scope.hasColumn("", expr.text);
        const ExpressionBinder binder{scope, circumstances, "GROUP BY", nullptr,
                                      isAlias ? &items : nullptr};
        ARROW_ASSIGN_OR_RAISE(keys.emplace_back(), bindKey(expr, binder, items));
        Expressions inputs;
        for (const Scope::Entry& entry : scope.entries)
            inputs.push_back(entry.value);
        if (!usesOnly(keys.back(), columnsOf(inputs)))
            return sql::failAt(expr.span, "GROUP BY cannot use an aggregate or a window function");
    }
    return keys;
}

/// As under Hive with one reducer, SORT BY orders the whole result. DISTRIBUTE BY alone puts equal
/// keys together.
Status bindOrder(const sql::Query& query, const ExpressionBinder& binder, Clauses& clauses)
{
    ARROW_RETURN_NOT_OK(binder.bindAll(query.distributeBy));
    std::vector<sql::OrderItem> items = query.orderBy.empty() ? query.sortBy : query.orderBy;
    if (items.empty()) {
        for (const sql::Expr& key : query.distributeBy)
            items.push_back({key});
    }
    for (const sql::OrderItem& item : items) {
        ARROW_ASSIGN_OR_RAISE(ExpressionPtr value, bindKey(item.expr, binder, clauses.items));
        ARROW_ASSIGN_OR_RAISE(clauses.order.emplace_back(), makeOrdering(std::move(value), item));
    }
    return Status::OK();
}

/// Rewrites expressions over a grouped node's input as expressions over its groups.
struct Regrouper {
    const Expressions& keys;
    const Expressions& keyColumns;
    ColumnIds available;
    std::string_view complaint;

    Status operator()(ExpressionPtr& value, sql::Span span = {}) const
    {
        value = replaced(value, [&](const ExpressionPtr& part) -> ExpressionPtr {
            for (size_t i = 0; i < keys.size(); ++i) {
                if (sameExpression(part, keys[i]))
                    return keyColumns[i];
            }
            return nullptr;
        });
        Status status;
        replaced(value, [&](const ExpressionPtr& part) {
            if (status.ok() && part->isColumn() && !available.contains(part->column))
                status = sql::failAt(span, "Column {} {}", part->name, complaint);
            return nullptr;
        });
        return status;
    }
};

Status regroupOutputs(const Regrouper& regroup, Clauses& clauses)
{
    for (size_t i = 0; i < clauses.items.entries.size(); ++i)
        ARROW_RETURN_NOT_OK(regroup(clauses.items.entries[i].value, clauses.itemSpans[i]));
    for (Ordering& key : clauses.order)
        ARROW_RETURN_NOT_OK(regroup(key.value));
    return Status::OK();
}

Status regroupAll(const Expressions& keys, const Expressions& keyColumns, const Node& groups,
                  Clauses& clauses, std::vector<WindowStep>& windows)
{
    Regrouper regroup{keys, keyColumns, columnsOf(groups.columns),
                      "is neither in GROUP BY nor inside an aggregate. Add it to GROUP BY, or use "
                      "an aggregate such as max()."};
    for (ExpressionPtr& condition : clauses.having)
        ARROW_RETURN_NOT_OK(regroup(condition));
    for (WindowStep& window : windows) {
        for (Expressions* values : {&window.partitionBy, &window.arguments}) {
            for (ExpressionPtr& value : *values)
                ARROW_RETURN_NOT_OK(regroup(value));
        }
        for (Ordering& key : window.orderBy)
            ARROW_RETURN_NOT_OK(regroup(key.value));
        regroup.available.insert(window.made->column);
    }
    return regroupOutputs(regroup, clauses);
}

Expressions valuesOf(const Scope& items)
{
    Expressions values;
    for (const Scope::Entry& item : items.entries)
        values.push_back(item.value);
    return values;
}

} // namespace

Expressions Binder::addGroups(Node& node, AggregateStep step, const Expressions& callColumns)
{
    Expressions keyColumns;
    for (const ExpressionPtr& key : step.keys)
        keyColumns.push_back(
            m_columns.make(key->isColumn() ? key->name : describe(key), key->type));
    Expressions columns = keyColumns;
    columns.insert(columns.end(), callColumns.begin(), callColumns.end());
    node.add(std::move(step), std::move(columns));
    return keyColumns;
}

Result<Node> Binder::bindSelect(const sql::Select& select, const sql::Query& query, Relation input)
{
    Node& node = input.node;
    if (select.where) {
        const ExpressionBinder binder{input.scope, m_circumstances, "WHERE"};
        ARROW_ASSIGN_OR_RAISE(Expressions conditions, binder.bindCondition(*select.where));
        node.addFilter(std::move(conditions));
    }
    std::vector<sql::SelectItem> items = select.items;
    if (items.size() == 1 && makesRows(items[0].expr)) {
        const std::string view = "the exploded rows";
        ARROW_RETURN_NOT_OK(addLateralView(input, {false, items[0].expr, view, items[0].aliases}));
        items = {{{.kind = Kind::Star, .text = view}}};
    }

    Clauses clauses;
    CollectedCalls calls{m_columns};
    ARROW_RETURN_NOT_OK(
        bindItems(items, {input.scope, m_circumstances, "SELECT", &calls}, clauses));
    ARROW_ASSIGN_OR_RAISE(const Expressions keys, bindGroupKeys(select.groupBy, input.scope,
                                                                clauses.items, m_circumstances));
    if (select.having) {
        const ExpressionBinder binder{input.scope, m_circumstances, "HAVING", &calls,
                                      &clauses.items};
        ARROW_ASSIGN_OR_RAISE(clauses.having, binder.bindCondition(*select.having));
    }
    ARROW_RETURN_NOT_OK(bindOrder(
        query, {input.scope, m_circumstances, "ORDER BY", &calls, &clauses.items}, clauses));

    const bool tidyOrder = m_depth == 1 && clauses.order.empty();
    if (!keys.empty() || !calls.aggregates.empty() || select.having) {
        const Expressions keyColumns = addGroups(
            node, {keys, std::move(calls.aggregates), false, tidyOrder}, calls.aggregateColumns);
        ARROW_RETURN_NOT_OK(regroupAll(keys, keyColumns, node, clauses, calls.windows));
        node.addFilter(std::move(clauses.having));
    }
    for (WindowStep& window : calls.windows) {
        Expressions columns = node.columns;
        columns.push_back(window.made);
        node.add(std::move(window), std::move(columns));
    }
    if (select.distinct) {
        const Expressions values = valuesOf(clauses.items);
        const Expressions columns = addGroups(node, {values, {}, false, tidyOrder}, {});
        ARROW_RETURN_NOT_OK(regroupOutputs({values, columns, columnsOf(columns),
                                            "is not in SELECT DISTINCT, so it cannot order it"},
                                           clauses));
    }

    // Sort keys are computed beside the items, so that a rand() in both is one number.
    Expressions values = valuesOf(clauses.items);
    std::vector<std::string> names;
    names.reserve(clauses.items.entries.size());
    for (const Scope::Entry& item : clauses.items.entries)
        names.push_back(item.name);
    const auto itemCount = std::ssize(values);
    std::vector<size_t> keyPositions;
    for (const Ordering& key : clauses.order) {
        const auto same = std::ranges::find_if(
            values, [&](const ExpressionPtr& value) { return sameExpression(value, key.value); });
        keyPositions.push_back(same - values.begin());
        if (same == values.end()) {
            values.push_back(key.value);
            names.push_back(key.value->isColumn() ? key.value->name : describe(key.value));
        }
    }
    project(node, std::move(values), names);
    if (!clauses.order.empty()) {
        for (size_t i = 0; i < keyPositions.size(); ++i)
            clauses.order[i].value = node.columns[keyPositions[i]];
        const bool hasEnd = query.limit && *query.limit <= INT64_MAX - query.offset;
        node.add(
            SortStep{std::move(clauses.order), hasEnd ? *query.limit + query.offset : INT64_MAX},
            {node.columns.begin(), node.columns.begin() + itemCount});
    }
    if (query.limit || query.offset > 0)
        node.add(LimitStep{query.limit.value_or(INT64_MAX), query.offset});
    return std::move(node);
}

} // namespace bucketscope

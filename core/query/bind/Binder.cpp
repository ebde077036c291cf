#include "core/query/bind/Binder.h"

#include "core/base/Text.h"
#include "core/query/bind/ExpressionBinder.h"
#include "core/query/expression/Cast.h"
#include "core/query/functions/FunctionTable.h"

namespace bucketscope {
namespace {

std::vector<std::string> namesOf(const Node& node)
{
    std::vector<std::string> names;
    for (const ExpressionPtr& column : node.columns)
        names.push_back(column->name);
    return names;
}

Status widen(std::vector<Type>& types, const Expressions& values)
{
    for (size_t i = 0; i < types.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(types[i], about(fmt::format("Column {}", i + 1),
                                              commonType(types[i], values[i]->type)));
    }
    return Status::OK();
}

/// Hive passes VALUES through text, so a number bound for a text column stays as it was typed.
sql::Expr cellFor(const sql::Expr& cell, const Type& column)
{
    const bool isNegated =
        cell.kind == sql::Expr::Kind::Call && cell.text == "negative" && cell.arguments.size() == 1;
    const sql::Expr& size = isNegated ? cell.arguments[0] : cell;
    const bool isNumber = size.kind == sql::Expr::Kind::Literal && size.type.isNumber();
    return isNumber && column.isText() ? sql::Expr::string((isNegated ? "-" : "") + size.text)
                                       : cell;
}

} // namespace

Binder::Binder(const QueryContext& context)
    : m_context(context), m_circumstances{context.database, *makeCall("current_timestamp", {})}
{
}

Result<Node> Binder::bind(const sql::Query& query, const std::vector<Type>& types)
{
    const auto* values = std::get_if<sql::Values>(&query.body);
    ARROW_ASSIGN_OR_RAISE(Node node, values ? bindValues(*values, types) : bindQuery(query));
    if (types.size() == node.columns.size())
        ARROW_RETURN_NOT_OK(castColumns(node, types));
    return node;
}

Result<Node> Binder::bindQuery(const sql::Query& query)
{
    constexpr int deepest = 200;
    if (m_depth == deepest)
        return sql::failAt(query.span, "Queries may be nested at most {} deep", deepest);
    const auto outer = m_named;
    for (const sql::NamedQuery& named : query.with)
        m_named = std::make_shared<const NamedQuery>(named, m_named);
    ++m_depth;
    Result<Node> node = [&]() -> Result<Node> {
        if (const auto* select = std::get_if<sql::Select>(&query.body)) {
            ARROW_ASSIGN_OR_RAISE(Relation input, bindFrom(*select));
            return bindSelect(*select, query, std::move(input));
        }
        const auto* values = std::get_if<sql::Values>(&query.body);
        ARROW_ASSIGN_OR_RAISE(Node rows, values ? bindValues(*values, {})
                                                : bindUnion(std::get<sql::Union>(query.body)));
        return bindSelect({.items = {{sql::Expr::star()}}}, query, relationOf(std::move(rows), ""));
    }();
    --m_depth;
    m_named = outer;
    return sql::at(query.span, std::move(node));
}

Result<Node> Binder::bindUnion(const sql::Union& body)
{
    Node node{UnionStep()};
    for (const sql::QueryPtr& side : {body.left, body.right}) {
        ARROW_ASSIGN_OR_RAISE(node.inputs.emplace_back(), bindQuery(*side));
    }
    const std::vector<std::string> names = namesOf(node.inputs[0]);
    if (const size_t count = node.inputs[1].columns.size(); count != names.size()) {
        return sql::failAt(body.right->span, "The first side of UNION has {}, and this one has {}",
                           counted(std::ssize(names), "column"), count);
    }
    std::vector<Type> types(names.size());
    for (const Node& input : node.inputs)
        ARROW_RETURN_NOT_OK(about("UNION", widen(types, input.columns)));
    for (Node& input : node.inputs)
        ARROW_RETURN_NOT_OK(castColumns(input, types));
    for (size_t i = 0; i < names.size(); ++i)
        node.columns.push_back(m_columns.make(names[i], types[i]));
    if (!body.all)
        addGroups(node, {.keys = node.columns, .tidyOrder = m_depth == 1}, {});
    return node;
}

Result<Node> Binder::bindValues(const sql::Values& values, std::vector<Type> types)
{
    const size_t width = values.rows.front().size();
    const bool typesGiven = types.size() == width;
    if (!typesGiven)
        types.assign(width, {});
    const Scope none;
    const ExpressionBinder binder{none, m_circumstances, "VALUES"};
    ValuesStep step;
    for (const std::vector<sql::Expr>& row : values.rows) {
        if (row.size() != width) {
            return sql::failAt(row.front().span, "This row has {}, and the first has {}",
                               counted(std::ssize(row), "value"), width);
        }
        Expressions& cells = step.rows.emplace_back();
        for (size_t i = 0; i < width; ++i) {
            ARROW_ASSIGN_OR_RAISE(cells.emplace_back(),
                                  binder.bind(typesGiven ? cellFor(row[i], types[i]) : row[i]));
        }
        if (!typesGiven)
            ARROW_RETURN_NOT_OK(widen(types, cells));
    }
    for (size_t row = 0; row < step.rows.size(); ++row) {
        for (size_t i = 0; i < width; ++i) {
            ExpressionPtr& cell = step.rows[row][i];
            ARROW_ASSIGN_OR_RAISE(cell,
                                  sql::at(values.rows[row][i].span, makeCast(cell, types[i])));
        }
    }
    Node node{std::move(step)};
    for (size_t i = 0; i < width; ++i)
        node.columns.push_back(m_columns.make(fmt::format("_c{}", i), types[i]));
    return node;
}

Status Binder::castColumns(Node& node, const std::vector<Type>& types)
{
    Expressions values;
    for (size_t i = 0; i < types.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(values.emplace_back(), about(fmt::format("Column {}", i + 1),
                                                           makeCast(node.columns[i], types[i])));
    }
    project(node, std::move(values), namesOf(node));
    return Status::OK();
}

void Binder::project(Node& node, Expressions values, const std::vector<std::string>& names)
{
    Expressions columns;
    for (size_t i = 0; i < values.size(); ++i)
        columns.push_back(m_columns.make(names[i], values[i]->type));
    node.add(ProjectStep{std::move(values)}, std::move(columns));
}

Binder::Relation Binder::relationOf(Node node, const std::string& alias)
{
    Scope scope;
    for (const ExpressionPtr& column : node.columns)
        scope.entries.push_back({alias, column->name, column});
    return {std::move(node), std::move(scope)};
}

} // namespace bucketscope

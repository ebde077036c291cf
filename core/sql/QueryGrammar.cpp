#include "core/sql/Grammar.h"

#include <utility>

namespace bucketscope::sql::grammar {
namespace {

QueryPtr shared(Query query)
{
    return std::make_shared<Query>(std::move(query));
}

std::optional<Expr> star(Cursor& in)
{
    const Span start = in.here();
    Expr result = Expr::star();
    if (in.seesName() && in.word(1) == "." && in.word(2) == "*") {
        result.text = in.name("a table name");
        in.take();
    }
    if (!in.accept("*"))
        return std::nullopt;
    result.span = in.since(start);
    return result;
}

SelectItem selectItem(Cursor& in)
{
    if (auto all = star(in))
        return {std::move(*all)};
    SelectItem item{expression(in)};
    if (in.sees("AS (")) {
        in.take();
        item.aliases = in.listInParentheses(columnName);
    } else if (std::string alias = in.alias(); !alias.empty()) {
        item.aliases.push_back(std::move(alias));
    }
    return item;
}

/// Hive also takes the keys in parentheses, as in GROUP BY (a, b).
std::vector<Expr> groupKeys(Cursor& in)
{
    const auto refuseSets = [&in] {
        in.refuseAny({"GROUPING SETS", "WITH ROLLUP", "WITH CUBE"},
                     "Write one query for each grouping, joined by UNION ALL.");
    };
    refuseSets();
    if (in.sees("ROLLUP (") || in.sees("CUBE ("))
        Cursor::refuse(in.here(), in.word());
    const bool enclosed = in.sees("(") && in.word(2) == ",";
    std::vector<Expr> keys = enclosed ? in.listInParentheses(expression) : in.list(expression);
    refuseSets();
    return keys;
}

Select select(Cursor& in, std::optional<Select> from)
{
    in.expect("SELECT");
    if (in.sees("TRANSFORM ("))
        Cursor::refuse(in.here(), "SELECT TRANSFORM");
    const bool distinct = !in.accept("ALL") && in.accept("DISTINCT");
    std::vector<SelectItem> items = in.list(selectItem);
    Select result = from ? std::move(*from) : in.accept("FROM") ? sources(in) : Select{};
    result.distinct = distinct;
    result.items = std::move(items);
    if (in.accept("WHERE"))
        result.where = expression(in);
    if (in.accept("GROUP BY"))
        result.groupBy = groupKeys(in);
    if (in.accept("HAVING"))
        result.having = expression(in);
    in.refuseAny({"WINDOW"}, "Write the window out after OVER, in parentheses.");
    in.refuseAny({"QUALIFY"}, "Put the query in FROM, and filter it with WHERE.");
    return result;
}

Query unionPart(Cursor& in, std::optional<Select> from)
{
    const Span start = in.here();
    if (!from && in.accept("(")) {
        Query inner = query(in);
        in.expect(")");
        return inner;
    }
    in.refuseAny({"VALUES"}, "It works only in INSERT. Elsewhere, use SELECT ... UNION ALL.");
    if (!from && in.accept("FROM"))
        from = sources(in);
    Query result{.body = select(in, std::move(from))};
    result.span = in.since(start);
    return result;
}

bool hasClauses(const Query& query)
{
    return !query.with.empty() || !query.orderBy.empty() || !query.distributeBy.empty() ||
           !query.sortBy.empty() || query.limit;
}

void ordering(Cursor& in, Query& query)
{
    const Span start = in.here();
    if (in.accept("ORDER BY"))
        query.orderBy = in.list(orderItem);
    if (in.accept("CLUSTER BY")) {
        clusterBy(in, query.distributeBy, query.sortBy);
    } else {
        if (in.accept("DISTRIBUTE BY"))
            query.distributeBy = in.list(expression);
        if (in.accept("SORT BY"))
            query.sortBy = in.list(orderItem);
    }
    if (!query.orderBy.empty() && !query.sortBy.empty())
        Cursor::reject(in.since(start), "ORDER BY cannot go with SORT BY or CLUSTER BY. Keep one.");
}

void limit(Cursor& in, Query& query)
{
    if (!in.accept("LIMIT"))
        return;
    query.limit = in.integer("a number of rows");
    if (in.accept(","))
        query.offset = std::exchange(*query.limit, in.integer("a number of rows"));
    else if (in.accept("OFFSET"))
        query.offset = in.integer("a number of rows");
}

NamedQuery namedQuery(Cursor& in)
{
    NamedQuery named{in.name("a name for the query")};
    if (in.sees("("))
        Cursor::refuse(in.here(), "A column list in WITH", "Name the columns with AS.");
    in.expect("AS (");
    named.query = shared(query(in));
    in.expect(")");
    return named;
}

} // namespace

std::vector<NamedQuery> withClause(Cursor& in)
{
    std::vector<NamedQuery> queries;
    if (in.sees("WITH RECURSIVE") && in.word(2) != "AS")
        Cursor::refuse(in.here(), "WITH RECURSIVE");
    if (!in.accept("WITH"))
        return queries;
    // Each may read the one before it, so they nest.
    const Cursor::Level level(in);
    do {
        queries.push_back(namedQuery(in));
        level.wrap();
    } while (in.accept(","));
    return queries;
}

Query query(Cursor& in)
{
    const Span start = in.here();
    Query result = queryBody(in, withClause(in), std::nullopt);
    result.span = in.since(start);
    return result;
}

Query queryBody(Cursor& in, std::vector<NamedQuery> with, std::optional<Select> from)
{
    const Cursor::Level level(in);
    const Span start = in.here();
    Query body = unionPart(in, std::move(from));
    while (in.accept("UNION")) {
        const bool all = !in.accept("DISTINCT") && in.accept("ALL");
        body = {.body = Union{shared(std::move(body)), shared(unionPart(in, std::nullopt)), all}};
        body.span = in.since(start);
        level.wrap();
    }
    in.refuseAny({"INTERSECT", "EXCEPT", "MINUS"}, "Use a join.");

    Query result{.with = std::move(with)};
    ordering(in, result);
    limit(in, result);
    if (in.sees("UNION"))
        Cursor::reject(in.here(), "Put a query with ORDER BY or LIMIT in parentheses before UNION");
    if (!hasClauses(result))
        return body;
    if (hasClauses(body)) {
        const Source inner{.subquery = shared(std::move(body)), .alias = "_query"};
        result.body = Select{.items = {{Expr::star()}}, .from = inner};
    } else {
        result.body = std::move(body.body);
    }
    result.span = in.since(start);
    return result;
}

} // namespace bucketscope::sql::grammar

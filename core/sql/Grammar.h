#pragma once

#include "core/sql/Cursor.h"
#include "core/sql/Statement.h"

/// The rules of HiveQL, by recursive descent. Each reads its construct at the cursor or throws
/// SyntaxError. Other folders use Parser.h.
namespace bucketscope::sql::grammar {

// TypeGrammar.cpp
Type type(Cursor& in);

// LiteralGrammar.cpp
/// None, with the cursor unmoved, when something else comes next.
std::optional<Expr> literal(Cursor& in);
/// What follows INTERVAL.
Expr interval(Cursor& in);
bool isIntervalUnit(std::string_view word);

// OperandGrammar.cpp
/// What operators apply to: a literal, name, call, CASE, CAST or expression in parentheses.
Expr operand(Cursor& in);

// ExprGrammar.cpp
Expr expression(Cursor& in);
OrderItem orderItem(Cursor& in);
/// CLUSTER BY, as the two clauses that it stands for.
void clusterBy(Cursor& in, std::vector<Expr>& distribute, std::vector<OrderItem>& sort);
void refuseSubquery(const Cursor& in);

// SourceGrammar.cpp
TableRef tableRef(Cursor& in);
std::string columnName(Cursor& in);
/// What follows FROM: a Select with only `from` and `steps`.
Select sources(Cursor& in);

// QueryGrammar.cpp
std::vector<NamedQuery> withClause(Cursor& in);
Query query(Cursor& in);
/// A query after its WITH clause. `from` holds the sources when FROM came first.
Query queryBody(Cursor& in, std::vector<NamedQuery> with, std::optional<Select> from);

// TableGrammar.cpp
Column column(Cursor& in);
Properties properties(Cursor& in);
/// What follows CLUSTERED BY.
void buckets(Cursor& in, TableDefinition& table);
/// What follows CREATE [EXTERNAL] TABLE.
CreateTable createTable(Cursor& in, bool external);

// CatalogGrammar.cpp: each starts after its first word.
Statement create(Cursor& in);
Statement drop(Cursor& in);
Statement alter(Cursor& in);
Statement show(Cursor& in);
Statement describe(Cursor& in);
/// `PARTITION (...)`, or nothing.
PartitionSpec optionalPartition(Cursor& in);

// DeltaGrammar.cpp: each statement starts after its first words.
std::optional<AsOf> optionalAsOf(Cursor& in);
Optimize optimize(Cursor& in);
Vacuum vacuum(Cursor& in);
Restore restore(Cursor& in);
DescribeHistory describeHistory(Cursor& in);

// StatementGrammar.cpp
Statement statement(Cursor& in);

} // namespace bucketscope::sql::grammar

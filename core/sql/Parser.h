#pragma once

#include "core/sql/Statement.h"

namespace bucketscope::sql {

/// How deep a statement's tree may be. Each parenthesis, operator, JOIN and UNION adds a level,
/// but a run of AND, of OR or of || counts once.
constexpr int maxNesting = 500;

/// Each statement of a script, without its semicolon or the blanks and comments around it.
/// Statements are parsed one at a time, so that those before a mistake run, as they do in Hive.
std::vector<Span> splitScript(std::string_view script);

/// Spans in the tree and in errors count from the start of `script`. What Hive has and we lack is
/// refused by name.
Result<Statement> parseStatement(std::string_view script, Span span);

Result<Expr> parseExpression(std::string_view text);
/// "decimal(8,2)", "map<string,int>": the reverse of printType().
Result<Type> parseType(std::string_view text);

} // namespace bucketscope::sql

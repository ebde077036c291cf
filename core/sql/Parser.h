#pragma once

#include "core/sql/Statement.h"

namespace bucketscope::sql {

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

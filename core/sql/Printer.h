#pragma once

#include "core/sql/Statement.h"

namespace bucketscope::sql {

// Each gives HiveQL that parses back to the same tree, here and in Hive. Whatever a name or a
// string holds stays a name or a string.

/// A clause to a line, with no closing semicolon. CREATE TABLE always states `bucketing_version`,
/// because Hive 3 and later assume 2.
std::string print(const Statement& statement);
std::string print(const Expr& expr);
std::string printType(const Type& type);
/// In backticks if it is reserved or holds unusual characters.
std::string printName(std::string_view name);

} // namespace bucketscope::sql

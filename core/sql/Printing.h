#pragma once

#include "core/base/Text.h"
#include "core/sql/Printer.h"
#include "core/sql/Quoting.h"

/// What the printer's files share. Other folders use Printer.h.
namespace bucketscope::sql::printing {

template <typename T, typename Print>
std::string list(const std::vector<T>& items, Print print, std::string_view separator = ", ")
{
    std::vector<std::string> parts;
    parts.reserve(items.size());
    for (const T& item : items)
        parts.push_back(print(item));
    return joined(parts, separator);
}

/// `lead` and `text`, or nothing when the text is empty.
inline std::string clause(std::string_view lead, const std::string& text)
{
    return text.empty() ? text : std::string(lead) + text;
}

/// `lead` and the text as a string, or nothing when the text is empty.
inline std::string stringClause(std::string_view lead, const std::string& text)
{
    return text.empty() ? text : std::string(lead) + printString(text);
}

inline std::string names(const std::vector<std::string>& items)
{
    return list(items, printName);
}

std::string expressions(const std::vector<Expr>& items);
std::string orderItems(const std::vector<OrderItem>& items);
std::string tableName(const TableName& name);
/// "VERSION AS OF 3"
std::string asOf(const AsOf& moment);
/// With its line end, or nothing.
std::string withClause(const Query& query);
/// The query without its WITH clause.
std::string queryBody(const Query& query);
std::string query(const Query& query);
std::string column(const Column& column);
std::string properties(const Properties& properties);
/// CLUSTERED BY on a line of its own, or nothing.
std::string bucketClause(const TableDefinition& table);
std::string createTable(const CreateTable& create);

} // namespace bucketscope::sql::printing

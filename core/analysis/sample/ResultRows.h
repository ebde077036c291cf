#pragma once

#include "core/query/Session.h"

namespace bucketscope {

/// Values as Hive prints them, with none for NULL.
using Texts = std::vector<std::optional<std::string>>;
using Numbers = std::span<const std::optional<double>>;

/// Gives each row's first `textColumns` columns as text, and the rest as numbers.
Status forEachRow(const ResultSet& rows, int textColumns, const Job& job,
                  const std::function<void(const Texts&, Numbers)>& use);

Result<ResultSetPtr> rowsOf(Session& session, const sql::Query& query, const Job& job);
/// The answer of a query that counts.
Result<int64_t> countOf(Session& session, const sql::Query& query, const Job& job);

} // namespace bucketscope

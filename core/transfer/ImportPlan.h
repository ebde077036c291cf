#pragma once

#include "core/transfer/Import.h"

namespace bucketscope::transfer {

/// Which column of the file goes where in the table.
struct ImportPlan {
    /// For a new table, the types are left void: they depend on how much of the file was read.
    TableDefinition table;
    /// For each of the table's allColumns(), the file's column. None is NULL.
    std::vector<std::optional<size_t>> sources;
    /// The types that are not ours to find, by the file's column.
    std::map<size_t, Type> chosen;
    std::vector<std::string> notes;
};

Result<ImportPlan> planNewTable(const ImportRequest& request,
                                const std::vector<std::string>& headings);

/// Matches columns by name, or by position when the file has no header.
Result<ImportPlan> planAppend(const TableDefinition& table,
                              const std::vector<std::string>& headings, bool hasHeader);

} // namespace bucketscope::transfer

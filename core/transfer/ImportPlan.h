#pragma once

#include "core/transfer/Import.h"

namespace bucketscope::transfer {

struct Headings {
    std::vector<std::string> texts; ///< One for each of the file's columns.
    bool areNames = true;           ///< Without names, columns go by position.
};

/// Which column of the file goes where in the table.
struct ImportPlan {
    /// For a new table, the types are left void: they depend on how much of the file was read.
    TableDefinition table;
    /// For each of the table's allColumns(), the file's column. None is NULL.
    std::vector<std::optional<size_t>> sources;
    /// The types that are not ours to find, by the file's column.
    std::map<size_t, Type> chosen;
    std::vector<ImportNote> notes;
    bool cutsTimestamps = false; ///< As in ImportRequest.

    /// A batch for the table, from what `read` gives for a column of the file and its new name.
    Result<Batch>
    arrange(int64_t rows,
            const std::function<Result<ArrayPtr>(size_t, const std::string&)>& read) const;
};

Result<ImportPlan> planNewTable(const ImportRequest& request,
                                const std::vector<std::string>& headings);

/// Matches columns by name, or by position when the file has no header.
Result<ImportPlan> planAppend(const TableDefinition& table, const Headings& headings);

} // namespace bucketscope::transfer

#pragma once

#include "core/warehouse/Trash.h"

#include <span>

namespace bucketscope {

struct Undone {
    TableName table;     ///< Where the rows are now. With no table, for a database.
    std::string summary; ///< For the user.
};

/// The change that Undo means: the newest that is not itself an undo.
std::optional<TrashEntry> lastChange(std::span<const TrashEntry> trash);

/// Brings back what the entry holds, and takes it out of the trash. It never costs later work: if
/// the table has changed since, or its name is taken, the old files become a table of their own.
Result<Undone> undo(const Warehouse& warehouse, const TrashEntry& entry, const Job& job);

} // namespace bucketscope

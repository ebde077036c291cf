#pragma once

#include "core/warehouse/Warehouse.h"

#include <chrono>

namespace bucketscope {

/// What one change took out of the warehouse: a folder in its trash. See docs/storage.md.
struct TrashEntry {
    enum class Kind { Overwrite, Truncate, DropPartition, Rewrite, Undo, DropTable, DropDatabase };
    struct DroppedTable {
        std::string name;
        bool holdsData = true;
        std::string dataFolder; ///< If it has one that goes with it, relative to the warehouse.
    };

    /// The file that holds these members, and without which the folder is no entry.
    static constexpr std::string_view labelName = "change.json";
    /// What that file is called while tables are on their way in or out.
    static constexpr std::string_view unfinishedLabelName = "dropping.json";
    static constexpr std::string_view earlierTableFile = "earlier-table.json";

    Kind kind = Kind::Overwrite;
    TableName name; ///< With no table, for a database.
    int64_t bytes = 0;
    /// stateOf() the table as a change to its files left it.
    std::string stateAfter;
    std::vector<DroppedTable> tables;
    /// It is to be deleted as soon as it is complete.
    bool purge = false;

    // These two come from where it lies.
    std::string folder;
    int64_t time = 0; ///< Nanoseconds since 1970.

    bool isDrop() const { return kind == Kind::DropTable || kind == Kind::DropDatabase; }
    /// "dropping shop.sales"
    std::string text() const;
    /// In local time: "2025-03-01 10:20:30".
    std::string timeText() const;
    std::string homeOf(const DroppedTable& table) const;
    std::string dataOf(const DroppedTable& table) const;

    static Result<TrashEntry> read(Storage& storage, const std::string& label);
    Status write(Storage& storage, const std::string& label) const;
};

/// The oldest entries go until all three hold. The newest stays whatever its size.
struct TrashBound {
    std::chrono::days age{7};
    int entries = 50;
    int64_t bytes = int64_t{2} << 30;

    /// A sentence for users.
    std::string text() const;
};

/// Hive's table property auto.purge.
bool purgesAtOnce(const TableDefinition& table);

/// The newest first.
Result<std::vector<TrashEntry>> listTrash(const Warehouse& warehouse);
/// Deletes what is past the bound, unless someone else is at work there.
void boundTrash(const Warehouse& warehouse, const TrashBound& bound = {});
/// Returns the bytes freed.
Result<int64_t> emptyTrash(const Warehouse& warehouse, const Job& job);

// For the writers of entries. `root` is the warehouse.

/// All that is in the trash, whole or not, the oldest first.
Result<std::vector<Entry>> trashFolders(Storage& storage, const std::string& root);
/// Where the next entry goes. The trash is there afterwards.
Result<std::string> nextTrashFolder(Storage& storage, const std::string& root);
/// `folder` holds its label.
Status moveToTrash(Storage& storage, const std::string& root, const std::string& folder);
Status deleteTrashFolder(Storage& storage, const std::string& folder);

} // namespace bucketscope

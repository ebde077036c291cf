#pragma once

#include "core/base/Storage.h"

#include <optional>

namespace bucketscope {

/// Where a table's definition and its data are. For most tables that is one folder.
struct TablePlace {
    std::string home;
    std::string data;
    std::string root; ///< Of the warehouse.

    /// A path in the hidden folder where a change is prepared.
    std::string staged(std::string_view name = "") const;
};

/// The renames that turn a table into its next generation. Once the journal is on disk the change
/// has happened, and anyone may finish it. Paths are relative to the table's data folder.
struct Journal {
    struct Move {
        std::string from; ///< Relative to the staging folder, if `staged`.
        std::string to;
        bool staged = true;
    };

    std::vector<std::string> newFolders;
    std::vector<std::string> retiredFiles;
    std::vector<Move> moves;
    std::vector<std::string> droppedFolders;

    /// From a staging folder, which may have gone to the trash.
    static Result<std::optional<Journal>> read(Storage& storage, const std::string& staging);
    /// Where the retired file with this index is kept.
    static std::string retiredPath(const std::string& staging, size_t index);
    /// Whether it creates the data folder of a new table with a LOCATION.
    bool makesDataFolder() const;
    /// The commit point.
    Status write(Storage& storage, const TablePlace& place) const;
    /// Takes the journal off the disk, after which the staging folder is only litter.
    static Status withdraw(Storage& storage, const TablePlace& place);
    /// Takes the steps that are still to do, and deletes the staging folder or moves it to the
    /// trash. The caller keeps writers and readers out.
    Status publish(Storage& storage, const TablePlace& place) const;

    /// How the data folder differs from the committed table while publishing is unfinished.
    struct Pending {
        std::vector<std::string> stale;                     ///< Files that no longer count.
        std::vector<std::pair<std::string, Entry>> waiting; ///< Files not yet at their path.
    };
    Result<Pending> pending(Storage& storage, const TablePlace& place) const;
};

} // namespace bucketscope

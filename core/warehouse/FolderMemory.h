#pragma once

#include "core/warehouse/TableSnapshot.h"

#include <span>
#include <unordered_map>

namespace bucketscope {

/// What we have learnt about files that we did not write. It is kept in the user's cache folder,
/// and holds for a file while its path, size and time are unchanged. It is only a shortcut: if it
/// cannot be read or written, the work is done again.
class FolderMemory {
public:
    FolderMemory(Storage& storage, const TableSnapshot& table);

    /// What detectTable() says of a file, as a number for shape().
    std::optional<int> shapeOf(const DataFile& file) const;
    const TableDefinition& shape(int number) const { return m_shapes[number]; }
    /// The number of that shape, which may be new.
    int numberOf(const TableDefinition& shape);
    /// With the count that the footer of a Parquet file states, if that is known.
    void setShape(const DataFile& file, int shape, std::optional<int64_t> footerRows);

    /// Fills in the counts and checks that hold for the table as it is now defined.
    void recall(TableSnapshot& table) const;
    void learn(const TableSnapshot& table);
    /// Forgets the files that the table no longer has.
    void save(Storage& storage, const TableSnapshot& table) const;

private:
    /// Saved as it lies in memory.
    struct Facts {
        uint64_t file = 0; ///< A hash of its path, size and time.
        int64_t shape = -1;
        int64_t rows = -1;
        /// Hashes of the settings under which it was counted, and found to be in order.
        uint64_t countedAs = 0;
        uint64_t checkedAs = 0;
    };

    const Facts* find(const DataFile& file) const;
    Facts& renew(const DataFile& file);

    std::vector<TableDefinition> m_shapes;
    std::unordered_map<uint64_t, Facts> m_files;
};

/// Remembers each file's count, and which files are `verified`. Once a check has set that, queries
/// skip and join by bucket as if we had written them.
void rememberFiles(Storage& storage, const TableSnapshot& table);

/// Changes when any of the files does.
std::string fingerprintOf(std::span<const DataFile> files);

/// Any other result that holds while the table's definition and all its files are unchanged.
std::optional<std::string> recallResult(Storage& storage, const TableSnapshot& table,
                                        std::string_view kind);
void rememberResult(Storage& storage, const TableSnapshot& table, std::string_view kind,
                    const std::string& result);

} // namespace bucketscope

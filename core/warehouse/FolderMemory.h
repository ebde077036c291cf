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
    int setShape(const DataFile& file, const TableDefinition& shape);

    /// Fills in the counts and checks that hold for the table as it is now defined.
    void recall(TableSnapshot& table) const;
    void learn(const TableSnapshot& table);
    /// Forgets the files that the table no longer has.
    void save(Storage& storage, const TableSnapshot& table) const;

private:
    struct Facts {
        int64_t bytes = 0;
        int64_t modified = 0;
        int shape = -1;
        int64_t rows = -1;
        /// Fingerprints of the settings under which it was counted, and found to be in order.
        std::string countedAs;
        std::string checkedAs;
    };

    const Facts* find(const DataFile& file) const;
    Facts& renew(const DataFile& file);

    std::vector<TableDefinition> m_shapes;
    std::unordered_map<std::string, Facts> m_files;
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

#pragma once

#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// A `base_`, `delta_` or `delete_delta_` folder of a Hive transactional table.
struct AcidFolder {
    enum class Kind { Base, Delta, DeleteDelta };
    Kind kind = Kind::Base;
    int64_t first = 0; ///< The write ids that it covers.
    int64_t last = 0;
    int statement = -1;
    /// Tells apart two compactions of the same writes.
    int64_t visibility = 0;

    static std::optional<AcidFolder> parse(std::string_view name);
    /// Of the folder that a file of the table is in. None for a file from before it was ACID.
    static std::optional<AcidFolder> of(const DataFile& file);
};

/// The user's columns, if these are the columns of a full ACID file.
std::optional<Schema> acidRowColumns(const Schema& fileColumns);

/// Gives the live rows of a Hive 2 or 3 transactional table. With no metastore to ask, every write
/// is taken to have committed. Thread-safe.
class AcidTable {
public:
    /// Takes superseded files and delete deltas out of the table, whose files are in partition
    /// order. Null when it is no ACID table.
    static std::shared_ptr<const AcidTable> select(TableSnapshot& table);

    /// Changes when anything that decides which rows are live does.
    const std::string& fingerprint() const { return m_fingerprint; }
    Result<std::shared_ptr<FileReader>> open(const StoragePtr& storage, const TableSnapshot& table,
                                             size_t index) const;

    struct History;

private:
    std::string m_fingerprint;
    std::vector<std::shared_ptr<History>> m_partitions;
};

} // namespace bucketscope

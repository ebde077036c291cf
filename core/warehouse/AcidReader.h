#pragma once

#include "core/warehouse/Acid.h"

namespace bucketscope {

/// What happened to the rows of one partition after they were inserted.
struct AcidTable::History {
    /// The transaction that inserted a row, its bucket as stored, and its number there.
    using RowId = std::tuple<int64_t, int32_t, int64_t>;
    struct Change {
        int64_t transaction = -1;
        int statement = -1;
        /// The delta that holds the row's new values. Null after a delete.
        const DataFile* updatedIn = nullptr;
    };

    std::vector<DataFile> deltas;
    std::vector<DataFile> originals;

    std::mutex mutex; ///< Guards the loading of what follows, which never changes afterwards.
    bool isLoaded = false;
    std::map<RowId, Change> latest;
    /// The number of each original file's first row, by its path.
    std::map<std::string, int64_t> firstRows;
};

/// The columns of a full ACID file whose user's columns are the fields of `row`.
Schema eventColumns(Type row);

/// Reads one ORC file of an ACID table as the table's columns, without its dead rows.
Result<std::shared_ptr<FileReader>>
openLiveRows(const StoragePtr& storage, const DataFile& file,
             const std::shared_ptr<const TableDefinition>& table,
             std::shared_ptr<AcidTable::History> history);

} // namespace bucketscope

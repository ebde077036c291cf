#pragma once

#include "core/warehouse/FolderMemory.h"
#include "core/warehouse/Warehouse.h"

namespace bucketscope {

/// Asks the files that are not remembered for their format and columns, and notes in each of the
/// table's files its columns or its problem. Returns the shape of each, and whether any was new.
struct FileShapes {
    std::vector<std::optional<int>> shapes;
    bool learntAny = false;
};
Result<FileShapes> surveyFiles(const StoragePtr& storage, TableSnapshot& table,
                               FolderMemory& memory, Survey survey, const Job& job);

/// The format and data columns that fit the most files. Columns that only some files have are NULL
/// in the others, and a file of another format gets that as its problem.
Result<TableDefinition> inferDefinition(const StoragePtr& storage, TableSnapshot& table,
                                        const FileShapes& files, const FolderMemory& memory,
                                        const Job& job);

} // namespace bucketscope

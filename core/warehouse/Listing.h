#pragma once

#include "core/base/Storage.h"
#include "core/table/Type.h"

namespace bucketscope {

// Each refuses, by name, a table format whose rows are not simply those of its files.

/// Judges one entry of a folder.
Status refuseTableFormat(const Entry& entry);

/// The files in a folder and below it that are not hidden, in name order.
Result<std::vector<Entry>> listAllFiles(Storage& storage, const std::string& folder,
                                        const Job& job);
/// The same for one partition of a table in the catalog, which cannot be an ACID table.
Result<std::vector<Entry>> listDataFiles(Storage& storage, const std::string& folder);

/// The partition folders below `folder` that have one level for each of `columns`.
Result<std::vector<std::string>> listPartitionFolders(Storage& storage, const std::string& folder,
                                                      const Schema& columns, const Job& job);

} // namespace bucketscope

#pragma once

#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// The first CREATE TABLE of a script, such as the output of SHOW CREATE TABLE.
Result<TableDefinition> definitionFromDdl(std::string_view script);

/// A table's folder, with the rows of every file counted. Any folder can be read as `declared`.
/// Without that it must be one of ours.
Result<SnapshotPtr> inspectFolder(const StoragePtr& storage, const std::string& folder,
                                  const std::optional<TableDefinition>& declared, const Job& job);

/// The layout and the files, as one JSON object whose keys are in docs/cli.md.
std::string inspectionJson(const TableSnapshot& table);
/// The same for people: the layout, then a line for each file.
Result<std::string> inspectionText(const TableSnapshot& table);

} // namespace bucketscope

#pragma once

#include "core/sql/Engine.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// The property that marks a cluster's table as lying over our own files.
constexpr std::string_view borrowedFilesKey = "bucketscope.borrowed";

/// What a table here is to be on a cluster.
struct Registration {
    TableName name;
    std::string location; ///< The table's folder as the cluster sees it.

    /// The same name, and the same folder.
    static Registration of(const TableSnapshot& table);
};

/// The DDL of an external table over those very files, so that dropping it deletes none. It has the
/// table's buckets wherever the engine hashes as the table does. Comments on top say the rest.
/// Refuses a table that the engine would read other rows from.
Result<std::string> registrationScript(const TableSnapshot& table, const Registration& registration,
                                       Engine engine);

} // namespace bucketscope

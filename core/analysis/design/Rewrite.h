#pragma once

#include "core/analysis/design/Design.h"
#include "core/warehouse/Warehouse.h"

namespace bucketscope {

struct RewriteRequest {
    TableName table;
    Design design;
    /// The new table. None to rewrite in place.
    std::optional<TableName> copy;
    /// Accepts that '' in a partition column becomes NULL.
    bool emptyTextAsNull = false;
};

/// Says why a table can only be copied, if that is so.
Status checkRewritable(const TableSnapshot& table);

/// Writes every row in the design, all or nothing, and says what it did. A copy is made in
/// `destination`, which may be another warehouse.
Result<std::string> rewriteTable(const Warehouse& warehouse, const Warehouse& destination,
                                 const RewriteRequest& request, const Job& job);

} // namespace bucketscope

#pragma once

#include "core/warehouse/Warehouse.h"

namespace bucketscope {

/// Common values of a column, to offer in a condition. It reads only the start of the table.
Result<std::vector<std::string>> suggestValues(const Warehouse& warehouse,
                                               const TableSnapshot& table,
                                               const std::string& column, const Job& job);

} // namespace bucketscope

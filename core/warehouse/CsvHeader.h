#pragma once

#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// Looks at the first rows of a text table's files. If each starts with a header, gives the
/// definition's columns its names, and has it skipped. Files that neither Hive nor Spark named are
/// read with the quoting that other programs use.
Status takeHeader(const StoragePtr& storage, const TableSnapshot& table,
                  TableDefinition& definition, const Job& job);

} // namespace bucketscope

#pragma once

#include "core/table/TableDefinition.h"

namespace bucketscope {

/// What a clause such as SORTED BY names must be data columns of primitive types, each once.
Status checkKeyColumns(const TableDefinition& table, std::string_view clause,
                       const std::vector<std::string>& names);

} // namespace bucketscope

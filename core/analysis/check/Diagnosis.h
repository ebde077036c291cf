#pragma once

#include "core/analysis/check/TableCheck.h"

namespace bucketscope {

/// The findings of a check whose other parts are filled in, the gravest first.
std::vector<Finding> diagnose(const TableCheck& check);

/// Why buckets are uneven, beyond what chance gives that many keys. In SkewCauses.cpp.
std::vector<Finding> findSkewCauses(const TableCheck& check);

} // namespace bucketscope

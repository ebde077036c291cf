#pragma once

#include "core/formats/Formats.h"

namespace bucketscope {

/// Describes something in the file that its table reads in part or not at all, or is empty:
/// an undeclared column or field, a repeated map key, or a value that is cut, rounded or
/// rolled over to fit its type. Values that read as NULL are left to the readers' tally.
Result<std::string> findUnread(const SourceFile& file, const Job& job);

} // namespace bucketscope

#pragma once

#include "core/lessons/Subject.h"

namespace bucketscope::lessons {

/// The functions that may follow `let name:`.
std::vector<std::string> measureNames();

/// A value as one short line. With no function, `argument` is a query of one column, and several
/// rows become "a, b and c". `draw` settles one_of(), where 0 takes the first.
Result<std::string> measure(const Subject& subject, const std::string& function,
                            std::string_view argument, uint32_t draw);

/// Whether a HiveQL condition on constants is true.
Result<bool> holds(const Subject& subject, std::string_view condition);

} // namespace bucketscope::lessons

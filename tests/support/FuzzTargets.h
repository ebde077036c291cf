#pragma once

#include "core/base/Errors.h"

#include <map>

namespace bucketscope::testing {

/// Gives any bytes to one of our parsers. Refusing them is fine: a failure here means that a
/// promise was broken.
using FuzzTarget = Status (*)(std::string_view bytes);

/// By the name of their folder of inputs in tests/data/fuzz.
const std::map<std::string, FuzzTarget>& fuzzTargets();

} // namespace bucketscope::testing

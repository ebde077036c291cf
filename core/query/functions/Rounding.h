#pragma once

#include "core/query/expression/Decimals.h"

namespace bucketscope::functions {

/// Rounds the digits that the value prints with, as Hive does, so 1.005 goes up to 1.01.
double roundDouble(double value, int places,
                   decimals::Rounding rounding = decimals::Rounding::HalfUp);

} // namespace bucketscope::functions

#pragma once

#include "core/query/expression/Rows.h"

namespace bucketscope {

bool isCastable(const Type& from, const Type& to);
/// The work of a CAST between castable types.
Result<ArrayPtr> convert(const ArrayPtr& values, const Type& from, const Type& to, Tally& tally);

/// Whether the text is a date or timestamp that needs no rolling over, as February 30 would.
bool namesRealMoment(std::string_view text);
/// Nothing outside the years 0 to 9999.
std::optional<Timestamp> timestampAt(Int128 micros);
std::optional<Date> dateAt(Int128 days);
Date dateOf(Timestamp moment);

/// As Java narrows a double: toward zero, to the nearest end of the range, and 0 for NaN.
template <typename T>
T saturated(double value)
{
    using Limits = std::numeric_limits<T>;
    if (value >= static_cast<double>(Limits::max()))
        return Limits::max();
    if (value > static_cast<double>(Limits::min()))
        return static_cast<T>(value);
    return value < 0 ? Limits::min() : 0;
}

} // namespace bucketscope

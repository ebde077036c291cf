#pragma once

#include "core/hash/Digits.h"
#include "core/table/Type.h"

/// Arithmetic on the unscaled values of decimals. Nothing means that the result does not fit.
namespace bucketscope::decimals {

using digits::Int128;

enum class Rounding { HalfUp, HalfEven, Down, Floor, Ceiling };

inline std::optional<Int128> fitted(Int128 value, int precision)
{
    const Int128 limit = digits::powersOfTen[precision];
    return value < limit && value > -limit ? std::optional(value) : std::nullopt;
}

/// `divisor` is not zero.
Int128 divide(Int128 value, Int128 divisor, Rounding rounding = Rounding::HalfUp);

/// A value that has `scale` places, as a decimal of type `to`.
inline std::optional<Int128> rescaled(Int128 value, int scale, const Type& to,
                                      Rounding rounding = Rounding::HalfUp)
{
    if (to.scale < scale)
        return fitted(divide(value, digits::powersOfTen[scale - to.scale], rounding), to.precision);
    if (!fitted(value, to.precision - (to.scale - scale)))
        return std::nullopt;
    return value * digits::powersOfTen[to.scale - scale];
}

/// The nearest double.
double toDouble(Int128 value, int scale);

enum class Operation { Add, Subtract, Multiply, Divide, Remainder, PositiveRemainder };

/// Hive's type for the result.
Type resultType(Operation operation, const Type& a, const Type& b);

/// Exact for any operands, by way of 256 bits, and so not quick. Nothing for a division by zero.
std::optional<Int128> calculate(Operation operation, Int128 a, int aScale, Int128 b, int bScale,
                                const Type& result);

/// The smallest decimal type that holds an integer type or a decimal type.
Type holding(const Type& exact);

} // namespace bucketscope::decimals

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// The arithmetic that hashing, parsing and printing share.
namespace bucketscope::digits {

using Int128 = __int128_t;
using UInt128 = __uint128_t;

constexpr int64_t microsPerSecond = 1'000'000;
constexpr int64_t secondsPerDay = 86'400;
constexpr int64_t microsPerDay = microsPerSecond * secondsPerDay;

/// 10^0 to 10^38.
inline constexpr auto powersOfTen = [] {
    std::array<Int128, 39> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i)
        powers[i] = powers[i - 1] * 10;
    return powers;
}();

/// Rounds down, for a positive divisor.
constexpr int64_t floorDivide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Never negative, for a positive divisor.
constexpr int64_t floorModulo(int64_t value, int64_t divisor)
{
    return value % divisor + (value % divisor < 0 ? divisor : 0);
}

constexpr UInt128 magnitude(Int128 value)
{
    return value < 0 ? -static_cast<UInt128>(value) : static_cast<UInt128>(value);
}

} // namespace bucketscope::digits

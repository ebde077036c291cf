#include "core/formats/PrintValue.h"

#include <arrow/util/base64.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstring>

namespace bucketscope::print {
namespace {

char* append(char* out, std::string_view text)
{
    return std::ranges::copy(text, out).out;
}

constexpr uint64_t zeroDigits = 0x3030303030303030;
constexpr uint64_t wordLimit = 100'000'000;

/// The eight digits of a value below `wordLimit`, the first in the lowest byte. A loop would take
/// a branch that depends on their number, which the CPU cannot predict.
inline uint64_t digitsOf(uint64_t value)
{
    const auto small = static_cast<uint32_t>(value);
    const uint64_t fours = small / 10'000 | uint64_t{small % 10'000} << 32;
    const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007F0000007F;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

/// Writes all eight digits, of which the first `count` are wanted.
inline char* writeDigits(char* out, uint64_t digits, int count)
{
    digits += zeroDigits;
    std::memcpy(out, &digits, sizeof digits);
    return out + count;
}

/// Exactly `count` digits, with leading zeros.
inline char* padded(char* out, uint64_t value, int count)
{
    if (count > 8)
        return writeDigits(padded(out, value / wordLimit, count - 8), digitsOf(value % wordLimit),
                           8);
    return writeDigits(out, digitsOf(value) >> 8 * (8 - count), count);
}

inline char* withoutLeadingZeros(char* out, uint64_t value)
{
    const uint64_t digits = digitsOf(value);
    const int zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
    return writeDigits(out, digits >> 8 * zeros, 8 - zeros);
}

char* natural(char* out, uint64_t value)
{
    return value < wordLimit ? withoutLeadingZeros(out, value)
                             : padded(natural(out, value / wordLimit), value % wordLimit, 8);
}

template <typename T>
char* scientific(char* out, T size)
{
    std::array<char, maxBytes> buffer;
    char* first = buffer.data();
    char* last = std::to_chars(first, first + maxBytes, size, std::chars_format::scientific).ptr;
    // Java prints at least two digits, and takes the nearest two: 4.9E-324, not 5.0E-324.
    if (first[1] == 'e')
        last = std::to_chars(first, first + maxBytes, size, std::chars_format::scientific, 1).ptr;
    char* mark = std::find(first, last, 'e');
    out = append(std::copy(first, mark, out), mark[1] == '-' ? "E-" : "E");
    return std::copy(mark + (mark[2] == '0' ? 3 : 2), last, out);
}

/// Prices and the like, without a search for the shortest digits. Null for any other value.
char* withFewPlaces(char* out, double size)
{
    constexpr int64_t unit = 10'000;
    const auto scaled = static_cast<int64_t>(size * unit * 2 + 1) / 2;
    if (static_cast<double>(scaled) / unit != size)
        return nullptr;
    out = withoutLeadingZeros(out, scaled / unit);
    *out++ = '.';
    const uint64_t places = digitsOf(scaled % unit * unit);
    return writeDigits(out, places, 8 - std::countl_zero(places | 1) / 8);
}

template <typename T>
char* floating(char* out, T value)
{
    if (std::isnan(value))
        return append(out, "NaN");
    if (std::signbit(value))
        *out++ = '-';
    const T size = std::abs(value);
    if (std::isinf(size))
        return append(out, "Infinity");
    if (size != 0 && (size < T(1e-3) || size >= T(1e7)))
        return scientific(out, size);
    if (char* end = std::is_same_v<T, double> ? withFewPlaces(out, size) : nullptr)
        return end;
    char* end = std::to_chars(out, out + maxBytes - 3, size, std::chars_format::fixed).ptr;
    return std::find(out, end, '.') == end ? append(end, ".0") : end;
}

} // namespace

char* integer(char* out, int64_t value)
{
    *out = '-';
    const auto bits = static_cast<uint64_t>(value);
    return natural(out + (value < 0 ? 1 : 0), value < 0 ? -bits : bits);
}

char* boolean(char* out, bool value)
{
    return append(out, value ? "true" : "false");
}

char* float64(char* out, double value)
{
    return floating(out, value);
}

char* float32(char* out, float value)
{
    return floating(out, value);
}

char* decimal(char* out, digits::Int128 unscaled, int scale)
{
    if (unscaled < 0)
        *out++ = '-';
    const digits::UInt128 size = digits::magnitude(unscaled);
    if (size >> 63 == 0 && scale <= 18) {
        const auto small = static_cast<uint64_t>(size);
        const auto unit = static_cast<uint64_t>(digits::powersOfTen[scale]);
        out = integer(out, static_cast<int64_t>(small / unit));
        return scale == 0 ? out : padded(append(out, "."), small % unit, scale);
    }
    const std::string all = fmt::format("{:0{}}", size, scale + 1);
    const auto point = all.end() - scale;
    out = std::copy(all.begin(), point, out);
    return scale == 0 ? out : std::copy(point, all.end(), append(out, "."));
}

char* date(char* out, int32_t days)
{
    const std::chrono::year_month_day civil{std::chrono::sys_days(std::chrono::days(days))};
    const int year = static_cast<int>(civil.year());
    if (year < 0)
        *out++ = '-';
    if (std::abs(year) > 9999)
        out = integer(out, std::abs(year) / 10'000);
    const uint64_t digits =
        digitsOf(std::abs(year) % 10'000 * 10'000 + static_cast<unsigned>(civil.month()) * 100 +
                 static_cast<unsigned>(civil.day()));
    out = writeDigits(out, digits, 4);
    *out++ = '-';
    out = writeDigits(out, digits >> 32, 2);
    *out++ = '-';
    return writeDigits(out, digits >> 48, 2);
}

char* timestamp(char* out, int64_t micros)
{
    out = date(out, static_cast<int32_t>(digits::floorDivide(micros, digits::microsPerDay)));
    const int64_t ofDay = digits::floorModulo(micros, digits::microsPerDay);
    const int64_t seconds = ofDay / digits::microsPerSecond;
    *out++ = ' ';
    out = padded(out, seconds / 3600, 2);
    *out++ = ':';
    out = padded(out, seconds / 60 % 60, 2);
    *out++ = ':';
    out = padded(out, seconds % 60, 2);
    const int64_t fraction = ofDay % digits::microsPerSecond;
    if (fraction == 0)
        return out;
    *out++ = '.';
    out = padded(out, fraction, 6);
    while (out[-1] == '0')
        --out;
    return out;
}

std::string base64(std::string_view bytes)
{
    return arrow::util::base64_encode(bytes);
}

} // namespace bucketscope::print

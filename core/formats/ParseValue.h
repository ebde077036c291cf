#pragma once

#include "core/hash/Digits.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>

/// Single values, read as Hive's text format reads them. Nothing means that the text is no such
/// value. The common forms are inline, because readers call these for every field.
namespace bucketscope::parse {

namespace detail {
std::optional<int64_t> anyInteger(std::string_view text);
std::optional<double> anyDouble(std::string_view text);
std::optional<digits::Int128> anyDecimal(std::string_view text, int precision, int scale);

/// A number such as `-12.50`, with at most 18 digits.
struct Plain {
    uint64_t digits = 0;
    int scale = 0;
    bool negative = false;
};

inline const char* addDigits(const char* at, const char* end, uint64_t& value)
{
    for (; at != end && static_cast<unsigned char>(*at - '0') <= 9; ++at)
        value = value * 10 + static_cast<unsigned char>(*at - '0');
    return at;
}

inline bool readPlain(std::string_view text, Plain& number)
{
    if (text.empty() || text.size() > 18)
        return false;
    number.negative = text.front() == '-';
    const char* start = text.data() + (number.negative ? 1 : 0);
    const char* end = text.data() + text.size();
    const char* point = addDigits(start, end, number.digits);
    if (point == start || point == end)
        return point != start;
    number.scale = static_cast<int>(end - point - 1);
    return *point == '.' && addDigits(point + 1, end, number.digits) == end;
}
} // namespace detail

/// A sign and digits. A fraction is cut off; blanks, exponents and overflow are refused.
template <typename T = int64_t>
inline std::optional<T> integer(std::string_view text)
{
    detail::Plain number;
    int64_t value = 0;
    if (detail::readPlain(text, number) && number.scale == 0) {
        value = static_cast<int64_t>(number.negative ? -number.digits : number.digits);
    } else if (const auto other = detail::anyInteger(text)) {
        value = *other;
    } else {
        return std::nullopt;
    }
    return std::in_range<T>(value) ? std::optional<T>(static_cast<T>(value)) : std::nullopt;
}

/// Java's syntax: exponents, `NaN`, `Infinity`, a closing `d` or `f`, and surrounding blanks.
inline std::optional<double> float64(std::string_view text)
{
    detail::Plain number;
    if (!detail::readPlain(text, number) || number.digits >> 53 != 0)
        return detail::anyDouble(text);
    // Both sides are exact, so the one rounding of the division is the right one.
    const double value =
        static_cast<double>(static_cast<int64_t>(number.digits)) /
        static_cast<double>(static_cast<int64_t>(digits::powersOfTen[number.scale]));
    return number.negative ? -value : value;
}

std::optional<float> float32(std::string_view text);

/// The unscaled value, rounded half up. Exponents pass; blanks and too many digits do not.
inline std::optional<digits::Int128> decimal(std::string_view text, int precision, int scale)
{
    detail::Plain number;
    if (!detail::readPlain(text, number) || number.scale > scale || scale > 20)
        return detail::anyDecimal(text, precision, scale);
    const digits::Int128 value = number.digits * digits::powersOfTen[scale - number.scale];
    if (value >= digits::powersOfTen[precision])
        return std::nullopt;
    return number.negative ? -value : value;
}

/// `true` or `false`, in any case.
std::optional<bool> boolean(std::string_view text);

/// What becomes of February 30 or of 25 o'clock. Hive rolls them over into the next month or day.
enum class Overflow { RollOver, Refuse };

/// `yyyy-m-d`, as days since 1970.
std::optional<int32_t> date(std::string_view text, Overflow overflow = Overflow::RollOver);

struct Timestamp {
    int64_t micros = 0;
    bool cut = false; ///< It had digits finer than a microsecond.
};
/// `yyyy-m-d h:m:s[.fffffffff]`. Surrounding blanks pass.
std::optional<Timestamp> timestamp(std::string_view text, Overflow overflow = Overflow::RollOver);

/// Either alphabet, padded or not. Blanks are skipped, and any other stray byte is refused.
std::optional<std::string> base64(std::string_view text);

struct Prefix {
    std::string_view text;
    int codePoints = 0;
};
/// At most `codePoints` characters from the start of UTF-8 text.
Prefix prefix(std::string_view text, int codePoints);

} // namespace bucketscope::parse

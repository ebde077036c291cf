#pragma once

#include "core/hash/Digits.h"

#include <bit>
#include <cstring>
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

/// Four to eight bytes with no sign, all at once in one word. A loop would take a branch that
/// depends on their number, which the CPU cannot predict.
[[gnu::always_inline]] inline bool readWord(std::string_view text, Plain& number)
{
    constexpr uint64_t eachByte = 0x0101010101010101;
    uint32_t first = 0;
    uint32_t last = 0;
    std::memcpy(&first, text.data(), 4);
    std::memcpy(&last, text.data() + text.size() - 4, 4);
    // The last character goes in the highest byte, and zeros lead.
    const size_t lead = 64 - 8 * text.size();
    uint64_t word = uint64_t{first ^ 0x30303030U} << lead | uint64_t{last ^ 0x30303030U} << 32;
    if (const uint64_t others = ((word + 0x76 * eachByte) | word) & 0x80 * eachByte; others != 0) {
        const int shift = std::countr_zero(others) - 7;
        if ((others & (others - 1)) != 0 || (word >> shift & 0xFF) != ('.' ^ '0'))
            return false;
        word = (word >> shift >> 8 << shift | (word & ((uint64_t{1} << shift) - 1))) << 8;
        number.scale = 7 - shift / 8;
    }
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    number.digits = (word * 10'000 + (word >> 32)) & 0xFFFFFFFF;
    return true;
}

[[gnu::always_inline]] inline bool readPlain(std::string_view text, Plain& number)
{
    if (text.empty() || text.size() > 18)
        return false;
    number.negative = text.front() == '-';
    text.remove_prefix(number.negative ? 1 : 0);
    if (text.size() >= 4 && text.size() <= 8)
        return readWord(text, number);
    const char* end = text.data() + text.size();
    const char* point = addDigits(text.data(), end, number.digits);
    if (point == text.data() || point == end)
        return point != text.data();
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

namespace detail {
constexpr int32_t noDate = INT32_MIN;
int32_t daysOf(std::string_view text, Overflow overflow);
} // namespace detail

/// `yyyy-m-d`, as days since 1970.
inline std::optional<int32_t> date(std::string_view text, Overflow overflow = Overflow::RollOver)
{
    const int32_t days = detail::daysOf(text, overflow);
    return days == detail::noDate ? std::nullopt : std::optional(days);
}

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

#include "core/formats/ParseValue.h"

#include "core/base/Text.h"

#include <algorithm>
#include <chrono>
#include <limits>

namespace bucketscope::parse {
namespace {

using digits::Int128;

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

/// Java's String.trim().
std::string_view withoutBlanks(std::string_view text)
{
    while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ')
        text.remove_prefix(1);
    while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ')
        text.remove_suffix(1);
    return text;
}

bool take(std::string_view& text, char expected)
{
    if (!text.starts_with(expected))
        return false;
    text.remove_prefix(1);
    return true;
}

/// True for a minus.
bool takeSign(std::string_view& text)
{
    return !take(text, '+') && take(text, '-');
}

std::string_view takeDigits(std::string_view& text)
{
    const std::string_view run(text.begin(), std::ranges::find_if_not(text, isDigit));
    text.remove_prefix(run.size());
    return run;
}

/// -1 unless the run of digits has between `least` and `most` of them.
inline int takeNumber(std::string_view& text, ptrdiff_t least, ptrdiff_t most)
{
    uint64_t value = 0;
    const ptrdiff_t count =
        detail::addDigits(text.data(), text.data() + text.size(), value) - text.data();
    text.remove_prefix(count);
    return count >= least && count <= most ? static_cast<int>(value) : -1;
}

/// The parts of `-12.50e3`.
struct Numeral {
    bool negative = false;
    std::string_view whole;
    std::string_view fraction;
    std::optional<int> exponent;
};

std::optional<Numeral> splitNumeral(std::string_view text)
{
    Numeral numeral{.negative = takeSign(text), .whole = takeDigits(text)};
    if (take(text, '.'))
        numeral.fraction = takeDigits(text);
    if (numeral.whole.empty() && numeral.fraction.empty())
        return std::nullopt;
    if (take(text, 'e') || take(text, 'E')) {
        const bool negative = takeSign(text);
        const int exponent = takeNumber(text, 1, 9);
        if (exponent < 0)
            return std::nullopt;
        numeral.exponent = negative ? -exponent : exponent;
    }
    return text.empty() ? std::optional(numeral) : std::nullopt;
}

template <typename T>
std::optional<T> floating(std::string_view text)
{
    text = withoutBlanks(text);
    const T sign = takeSign(text) ? -1 : 1;
    if (text == "NaN")
        return std::numeric_limits<T>::quiet_NaN();
    if (text == "Infinity")
        return sign * std::numeric_limits<T>::infinity();
    if (text.empty() || !(isDigit(text.front()) || text.front() == '.'))
        return std::nullopt;
    if (std::string_view("dDfF").find(text.back()) != std::string_view::npos)
        text.remove_suffix(1);
    T value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc::invalid_argument || end != text.data() + text.size())
        return std::nullopt;
    if (error == std::errc::result_out_of_range) {
        const auto numeral = splitNumeral(text);
        if (!numeral)
            return std::nullopt;
        const bool tiny = std::ssize(numeral->whole) + numeral->exponent.value_or(0) <= 1;
        value = tiny ? 0 : std::numeric_limits<T>::infinity();
    }
    return sign * value;
}

struct DateParts {
    int year;
    int month;
    int day;
};

[[gnu::always_inline]] inline DateParts takeDateParts(std::string_view& text)
{
    // Nearly every date has all ten characters, and is then read with no loop.
    if (text.size() == 10 || (text.size() > 10 && text[10] == ' ')) {
        constexpr uint64_t eachByte = 0x0101010101010101;
        uint32_t year = 0;
        uint16_t month = 0;
        uint16_t day = 0;
        std::memcpy(&year, text.data(), sizeof year);
        std::memcpy(&month, text.data() + 5, sizeof month);
        std::memcpy(&day, text.data() + 8, sizeof day);
        const uint64_t word = (year | uint64_t{month} << 32 | uint64_t{day} << 48) ^ '0' * eachByte;
        if ((((word + 0x76 * eachByte) | word) & 0x80 * eachByte) == 0 && text[4] == '-' &&
            text[7] == '-') {
            const uint64_t pairs = word * 10 + (word >> 8);
            const auto pair = [pairs](int i) { return static_cast<int>(pairs >> 16 * i & 0xFF); };
            text.remove_prefix(10);
            return {pair(0) * 100 + pair(1), pair(2), pair(3)};
        }
    }
    return {takeNumber(text, 4, 4), take(text, '-') ? takeNumber(text, 1, 2) : -1,
            take(text, '-') ? takeNumber(text, 1, 2) : -1};
}

[[gnu::always_inline]] inline std::optional<int32_t> takeDate(std::string_view& text,
                                                              Overflow overflow)
{
    const auto [year, month, day] = takeDateParts(text);
    if (year < 0 || month < 1 || month > 12 || day < 1 || day > 31)
        return std::nullopt;
    const auto civil = std::chrono::year(year) / month / day;
    if (overflow == Overflow::Refuse && !civil.ok())
        return std::nullopt;
    return static_cast<int32_t>(std::chrono::sys_days(civil).time_since_epoch().count());
}

int base64Digit(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (isDigit(c))
        return c - '0' + 52;
    if (c == '+' || c == '-')
        return 62;
    return c == '/' || c == '_' ? 63 : -1;
}

} // namespace

std::optional<int64_t> detail::anyInteger(std::string_view text)
{
    const auto numeral = splitNumeral(text);
    if (!numeral || numeral->exponent)
        return std::nullopt;
    const auto size = numeral->whole.empty() ? 0 : toNumber<uint64_t>(numeral->whole);
    const uint64_t largest = (uint64_t{1} << 63) - (numeral->negative ? 0 : 1);
    if (!size || *size > largest)
        return std::nullopt;
    return static_cast<int64_t>(numeral->negative ? -*size : *size);
}

std::optional<double> detail::anyDouble(std::string_view text)
{
    return floating<double>(text);
}

std::optional<float> float32(std::string_view text)
{
    return floating<float>(text);
}

std::optional<Int128> detail::anyDecimal(std::string_view text, int precision, int scale)
{
    const auto numeral = splitNumeral(text);
    if (!numeral)
        return std::nullopt;
    const int64_t wholeDigits = std::ssize(numeral->whole);
    const int64_t written = wholeDigits + std::ssize(numeral->fraction);
    const auto digitAt = [&](int64_t i) {
        if (i < 0 || i >= written)
            return 0;
        return (i < wholeDigits ? numeral->whole[i] : numeral->fraction[i - wholeDigits]) - '0';
    };
    const int64_t kept = wholeDigits + numeral->exponent.value_or(0) + scale;
    Int128 value = 0;
    for (int64_t i = 0; i < kept && (i < written || value != 0); ++i) {
        if (value >= digits::powersOfTen[precision - 1])
            return std::nullopt;
        value = value * 10 + digitAt(i);
    }
    if (digitAt(kept) >= 5 && ++value == digits::powersOfTen[precision])
        return std::nullopt;
    return numeral->negative ? -value : value;
}

std::optional<bool> boolean(std::string_view text)
{
    const auto spells = [text](std::string_view word) {
        return std::ranges::equal(text, word, [](char a, char b) { return (a | 0x20) == b; });
    };
    if (spells("true"))
        return true;
    return spells("false") ? std::optional(false) : std::nullopt;
}

int32_t detail::daysOf(std::string_view text, Overflow overflow)
{
    const auto days = takeDate(text, overflow);
    return text.empty() ? days.value_or(noDate) : noDate;
}

std::optional<Timestamp> timestamp(std::string_view text, Overflow overflow)
{
    text = withoutBlanks(text);
    const auto days = takeDate(text, overflow);
    const int64_t hour = take(text, ' ') ? takeNumber(text, 1, 4) : -1;
    const int64_t minute = take(text, ':') ? takeNumber(text, 1, 4) : -1;
    const int64_t second = take(text, ':') ? takeNumber(text, 1, 4) : -1;
    int64_t nanos = 0;
    if (take(text, '.')) {
        const size_t places = text.size();
        nanos = takeNumber(text, 1, 9);
        if (nanos < 0 || !text.empty())
            return std::nullopt;
        nanos *= static_cast<int64_t>(digits::powersOfTen[9 - places]);
    }
    if (!days || hour < 0 || minute < 0 || second < 0 || !text.empty())
        return std::nullopt;
    if (overflow == Overflow::Refuse && (hour > 23 || minute > 59 || second > 59))
        return std::nullopt;
    const int64_t seconds = *days * digits::secondsPerDay + hour * 3600 + minute * 60 + second;
    return Timestamp{seconds * digits::microsPerSecond + nanos / 1000, nanos % 1000 != 0};
}

std::optional<std::string> base64(std::string_view text)
{
    std::string bytes;
    uint32_t pending = 0;
    int bits = 0;
    bool ended = false;
    for (const char c : text) {
        const int digit = base64Digit(c);
        if (digit < 0) {
            ended = ended || c == '=';
            if (std::string_view("= \t\r\n").find(c) == std::string_view::npos)
                return std::nullopt;
        } else if (!ended) {
            pending = pending << 6 | digit;
            bits += 6;
            if (bits >= 8) {
                bits -= 8;
                bytes += static_cast<char>(pending >> bits);
            }
        }
    }
    return bytes;
}

Prefix prefix(std::string_view text, int codePoints)
{
    int seen = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        if ((text[i] & 0xC0) == 0x80)
            continue;
        if (seen == codePoints)
            return {text.substr(0, i), seen};
        ++seen;
    }
    return {text, seen};
}

} // namespace bucketscope::parse

#include "core/transfer/Numeral.h"

#include "core/base/Text.h"
#include "core/sql/Keywords.h"
#include "core/table/Type.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bucketscope::transfer {
namespace {

/// Any decimal of this many digits survives a trip through a double.
constexpr int safeDoubleDigits = 15;

bool take(std::string_view& text, std::string_view expected)
{
    if (!text.starts_with(expected))
        return false;
    text.remove_prefix(expected.size());
    return true;
}

/// Takes the marks off `(3.10)` or `3.10-`, as accounts write a negative number.
bool takeLedgerSign(std::string_view& text)
{
    const bool isBracketed = text.starts_with('(') && text.ends_with(')');
    if (!isBracketed && !text.ends_with('-'))
        return false;
    text.remove_prefix(isBracketed ? 1 : 0);
    text.remove_suffix(1);
    return true;
}

/// Reads a numeral's parts from left to right.
struct Scanner {
    std::string_view text;
    Numeral& numeral;
    std::string* plain;

    void note(std::string_view part) const
    {
        if (plain)
            plain->append(part);
    }

    /// Returns how many there were.
    int digitRun(bool isFraction)
    {
        size_t count = 0;
        for (; count < text.size() && text[count] >= '0' && text[count] <= '9'; ++count) {
            if (isFraction)
                ++numeral.scale;
            else if (numeral.wholeDigits > 0 || text[count] != '0')
                ++numeral.wholeDigits;
            if (numeral.wholeDigits + numeral.scale <= Type::maxPrecision)
                numeral.unscaled = numeral.unscaled * 10 + (text[count] - '0');
        }
        note(text.substr(0, count));
        text.remove_prefix(count);
        return static_cast<int>(count);
    }

    /// Groups have three digits. In India, all but the last have two.
    bool thousands(int leading, char mark)
    {
        const std::string_view otherMark = mark == '.' ? "," : ".";
        for (const std::string_view separator : std::initializer_list<std::string_view>{
                 otherMark, " ", "\u00A0", "\u202F", "'", "’"}) {
            if (!text.starts_with(separator))
                continue;
            if (leading > 3 || numeral.wholeDigits < leading || leading == 0)
                return false;
            numeral.marked = separator == otherMark;
            int groups = 0;
            int pairs = 0;
            int last = 0;
            for (; take(text, separator); ++groups) {
                last = digitRun(false);
                pairs += last == 2 ? 1 : 0;
                if (last != 2 && last != 3)
                    return false;
            }
            const bool indian = separator == "," && leading < 3 && pairs == groups - 1;
            return last == 3 && (pairs == 0 || indian);
        }
        return true;
    }

    bool exponent()
    {
        const bool capital = text[0] == 'E';
        if (!capital && text[0] != 'e')
            return false;
        note(text);
        text.remove_prefix(1);
        const bool negative = take(text, "-");
        const bool hasSign = negative || take(text, "+");
        const auto size = toNumber<uint16_t>(text);
        numeral.exponent = negative ? -size.value_or(0) : size.value_or(0);
        numeral.floating = true;
        numeral.code = numeral.code || (capital && !hasSign && numeral.scale == 0);
        return size.has_value();
    }
};

bool isIpAddress(std::string_view text, const Numeral& numeral)
{
    if (numeral.scale > 0 || std::ranges::count(text, '.') != 3)
        return false;
    auto rest = numeral.unscaled;
    while (rest > 0 && rest % 1000 <= 255)
        rest /= 1000;
    return rest == 0;
}

std::string plainText(std::string_view text, char mark)
{
    std::string plain;
    Numeral numeral;
    readAnyNumeral(text, mark, numeral, &plain);
    return plain;
}

/// Without the zeros at either end.
std::string significantDigits(std::string_view plain)
{
    std::string digits(plain.substr(0, plain.find_first_of("eE")));
    std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
    digits.erase(digits.find_last_not_of('0') + 1);
    return digits.erase(0, digits.find_first_not_of('0'));
}

} // namespace

bool readAnyNumeral(std::string_view text, char mark, Numeral& numeral, std::string* plain)
{
    constexpr size_t longest = 400;
    Scanner scanner{text, numeral, plain};
    std::string_view& rest = scanner.text;
    // `(0.05)` may as well be a standard error, so only the user can call it a number.
    numeral.code = takeLedgerSign(rest);
    numeral.negative = numeral.code || take(rest, "-") || take(rest, "−");
    numeral.plus = !numeral.negative && take(rest, "+");
    scanner.note(numeral.negative ? "-" : "");
    if (rest.empty() || rest.size() > longest)
        return false;
    if (rest[0] > '9') {
        scanner.note(rest);
        numeral.floating = true;
        numeral.exponent = INT16_MAX; // No decimal holds these.
        return sql::isAmong(rest, "NaN nan inf Inf Infinity");
    }
    const int leading = scanner.digitRun(false);
    numeral.code = numeral.code || (leading > 1 && numeral.wholeDigits < leading);
    if (!rest.empty() && rest[0] != mark && !scanner.thousands(leading, mark))
        return false;
    if (take(rest, {&mark, 1})) {
        scanner.note(".");
        numeral.marked = true;
        if (scanner.digitRun(true) == 0)
            return false;
    } else if (leading == 0) {
        return false;
    }
    numeral.code = numeral.code || isIpAddress(text, numeral);
    return rest.empty() || scanner.exponent();
}

std::optional<double> nearestDouble(std::string_view text, char mark, const Numeral& numeral)
{
    if (const auto value = mark == '.' && !numeral.plus ? toNumber<double>(text) : std::nullopt)
        return value;
    return toNumber<double>(plainText(text, mark));
}

bool fitsDouble(std::string_view text, char mark, const Numeral& numeral)
{
    if (numeral.wholeDigits + numeral.scale <= safeDoubleDigits && std::abs(numeral.exponent) < 290)
        return true;
    const auto value = nearestDouble(text, mark, numeral);
    if (!value || !std::isfinite(*value))
        return value.has_value();
    // Programs print a double in its shortest form, or to a fixed number of digits.
    const std::string written = significantDigits(text);
    return written == significantDigits(fmt::format("{}", *value)) ||
           written == significantDigits(fmt::format("{:.{}e}", *value, std::ssize(written) - 1));
}

std::optional<digits::Int128> exactDecimal(const Numeral& numeral, int precision, int scale)
{
    const int shift = scale - numeral.scale + numeral.exponent;
    if (numeral.wholeDigits + numeral.scale > Type::maxPrecision ||
        std::abs(shift) > Type::maxPrecision)
        return std::nullopt;
    const digits::Int128 factor = digits::powersOfTen[std::abs(shift)];
    if (shift >= 0) {
        const bool fits = numeral.unscaled < digits::powersOfTen[std::max(precision - shift, 0)];
        return fits ? std::optional(numeral.value() * factor) : std::nullopt;
    }
    const bool fits = numeral.unscaled % factor == 0 &&
                      numeral.unscaled / factor < digits::powersOfTen[precision];
    return fits ? std::optional(numeral.value() / factor) : std::nullopt;
}

} // namespace bucketscope::transfer

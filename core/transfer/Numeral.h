#pragma once

#include "core/formats/ParseValue.h"

namespace bucketscope::transfer {

/// A number as people write it: `-1,234.50`, `1 234,5`, `6.02E+23`, `NaN`.
struct Numeral {
    /// All the digits, without the sign or the mark. Only when there are at most 38.
    digits::Int128 unscaled = 0;
    int wholeDigits = 0; ///< Without zeros at the start.
    int scale = 0;
    int exponent = 0;
    bool negative = false;
    bool plus = false;
    bool marked = false;   ///< It has a point or a comma, so it depends on the decimal mark.
    bool floating = false; ///< It has an exponent, or is NaN or infinite.
    bool code = false;     ///< As a number it would lose something: `007`, `12E3`, `(5)`.

    bool isPlainInteger() const { return scale == 0 && !floating; }
    digits::Int128 value() const { return negative ? -unscaled : unscaled; }
};

/// Appends the number as from_chars() reads it to `plain`, if that is given.
bool readAnyNumeral(std::string_view text, char mark, Numeral& numeral,
                    std::string* plain = nullptr);

/// `mark` is the decimal mark, '.' or ','. `numeral` starts out as Numeral{}.
inline bool readNumeral(std::string_view text, char mark, Numeral& numeral)
{
    parse::detail::Plain number;
    if (!parse::detail::readPlain(text, number) || (number.scale > 0 && mark != '.') ||
        text.back() == '.')
        return readAnyNumeral(text, mark, numeral);
    const int sign = number.negative ? 1 : 0;
    const int whole =
        static_cast<int>(text.size()) - sign - number.scale - (number.scale > 0 ? 1 : 0);
    if (text[sign] == '0' && whole > 1)
        return readAnyNumeral(text, mark, numeral);
    numeral.unscaled = number.digits;
    numeral.wholeDigits = text[sign] == '0' ? 0 : whole;
    numeral.scale = number.scale;
    numeral.negative = number.negative;
    numeral.marked = number.scale > 0;
    return true;
}

/// The nearest double of a text that readNumeral() took. None when it is out of range.
std::optional<double> nearestDouble(std::string_view text, char mark, const Numeral& numeral);

/// Whether a double gives back every digit of such a text.
bool fitsDouble(std::string_view text, char mark, const Numeral& numeral);

/// The unscaled value of a decimal, if the number fits one with no rounding.
std::optional<digits::Int128> exactDecimal(const Numeral& numeral, int precision, int scale);

} // namespace bucketscope::transfer

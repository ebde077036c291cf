#pragma once

#include "core/hash/Digits.h"

#include <string>
#include <string_view>

/// Single values, as Hive prints them. Each function writes at `out`, which must have room for
/// `maxBytes`, and returns the end of the text.
namespace bucketscope::print {

constexpr int maxBytes = 48;

char* integer(char* out, int64_t value);
char* boolean(char* out, bool value);
/// Java's form, with the fewest digits that read back the same: `1.0`, `1.0E7`, `NaN`.
char* float64(char* out, double value);
char* float32(char* out, float value);
/// With exactly `scale` places.
char* decimal(char* out, digits::Int128 unscaled, int scale);
char* date(char* out, int32_t days);
/// The fraction has no trailing zeros, and is left out when it is zero.
char* timestamp(char* out, int64_t micros);

/// Padded, on one line.
std::string base64(std::string_view bytes);

/// What one of the functions above prints: `print::text(print::float64, 1.5)`.
template <typename Printer, typename... Values>
std::string text(Printer printer, Values... values)
{
    std::array<char, maxBytes> buffer;
    return {buffer.data(), printer(buffer.data(), values...)};
}

} // namespace bucketscope::print

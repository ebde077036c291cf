#include "core/formats/PrintValue.h"
#include "core/query/functions/Definitions.h"
#include "core/query/functions/Printf.h"

#include <unicode/decimfmt.h>

#include <cmath>

namespace bucketscope::functions {
namespace {

constexpr int mostPlaces = 340;

/// Formats numbers, given as exact digits, by a pattern of Java's DecimalFormat.
class NumberPattern {
public:
    Result<std::string> operator()(Text number, Text pattern)
    {
        UErrorCode error = U_ZERO_ERROR;
        if (!m_format || pattern != m_pattern) {
            m_pattern = pattern;
            const icu::DecimalFormatSymbols symbols(icu::Locale::getUS(), error);
            m_format = std::make_shared<icu::DecimalFormat>(icu::UnicodeString::fromUTF8(pattern),
                                                            symbols, error);
        }
        icu::UnicodeString formatted;
        m_format->format(number, formatted, nullptr, error);
        if (U_FAILURE(error))
            return fail("format_number: '{}' is not a pattern such as #,##0.00", pattern);
        std::string text;
        return formatted.toUTF8String(text);
    }

private:
    std::string m_pattern;
    std::shared_ptr<icu::DecimalFormat> m_format;
};

/// Java settles a tie by a double's exact value, but shows no digits that it does not print with.
std::string exactDigits(double value)
{
    return std::abs(value) < 1e15 ? fmt::format("{:.32e}", value)
                                  : print::text(print::float64, value);
}

Result<std::string> patternWithPlaces(int64_t places)
{
    if (places < 0 || places > mostPlaces)
        return fail("format_number takes from 0 to {} places, not {}", mostPlaces, places);
    return places == 0 ? "#,##0" : "#,##0." + std::string(places, '0');
}

Result<ExpressionPtr> bindFormatNumber(Call& call)
{
    ARROW_ASSIGN_OR_RAISE(const Type type, numberType(call, 0));
    if (type.isFloating()) {
        Call number{"exact_digits", {call.arguments[0]}};
        ARROW_ASSIGN_OR_RAISE(call.arguments[0], byRow(exactDigits)(number));
    }
    if (!call.type(1).isText()) {
        Call places{"number_pattern", {call.arguments[1]}};
        ARROW_ASSIGN_OR_RAISE(call.arguments[1], byRow(patternWithPlaces)(places));
    }
    return byRow(NumberPattern())(call);
}

} // namespace

Definitions formatting()
{
    return {
        {"format_number", "number, places",
         "The number with commas and so many places, or by a pattern such as '#,##0.0'.",
         bindFormatNumber},
        {"printf", "format[, value, ...]",
         "The values written into a format with %s, %d, %f, %e, %x, %o and %b, as in Java.",
         bindPrintf},
    };
}

} // namespace bucketscope::functions

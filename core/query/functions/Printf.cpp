#include "core/query/functions/Printf.h"

#include "core/base/Text.h"
#include "core/query/functions/Characters.h"
#include "core/query/functions/Rounding.h"

#include <climits>
#include <cmath>

namespace bucketscope::functions {
namespace {

/// Enough for every digit of the smallest double.
constexpr int mostDigits = 340;

/// One `%[argument$][flags][width][.precision]letter` of Java's Formatter.
struct Directive {
    std::optional<int> argument;
    Text flags;
    int width = 0;
    std::optional<int> precision;
    char letter = 0;

    bool has(char flag) const { return flags.find(flag) != Text::npos; }
};

Text takeRun(Text& text, Text letters)
{
    const Text run = text.substr(0, text.find_first_not_of(letters));
    text.remove_prefix(run.size());
    return run;
}

/// `format` starts after the percent sign.
Directive takeDirective(Text& format)
{
    const auto takeNumber = [](Text& text) {
        const Text run = takeRun(text, "0123456789");
        return run.empty() ? 0 : toNumber<int>(run).value_or(INT_MAX);
    };
    Directive directive;
    Text ahead = format;
    if (const int number = takeNumber(ahead); ahead.starts_with('$')) {
        directive.argument = number;
        format = ahead.substr(1);
    }
    directive.flags = takeRun(format, "-+ 0,");
    directive.width = takeNumber(format);
    if (!takeRun(format, ".").empty())
        directive.precision = takeNumber(format);
    directive.letter = format.empty() ? '?' : format[0];
    format.remove_prefix(format.empty() ? 0 : 1);
    return directive;
}

/// Adds the commas, sign and zeros that the flags ask for.
std::string decorated(std::string number, const Directive& directive)
{
    if (number[0] != '-' && (directive.has('+') || directive.has(' ')))
        number.insert(0, directive.has('+') ? "+" : " ");
    const size_t start = number.find_first_not_of("+- ");
    for (size_t at = std::min(number.find('.'), number.size());
         directive.has(',') && at > start + 3;)
        number.insert(at -= 3, ",");
    if (directive.has('0') && directive.width > std::ssize(number))
        number.insert(start, directive.width - number.size(), '0');
    return number;
}

std::string fixedPoint(double value, int places)
{
    std::array<char, 2 * mostDigits> buffer{};
    const double rounded = std::copysign(roundDouble(value, places), value);
    std::string text(
        buffer.data(),
        std::to_chars(buffer.begin(), buffer.end(), rounded, std::chars_format::fixed).ptr);
    if (places > 0 && text.find('.') == Text::npos)
        text += '.';
    if (places > 0)
        text.resize(text.find('.') + 1 + places, '0');
    return text;
}

std::string scientific(double value, int places)
{
    const std::string unrounded = fmt::format("{:.17e}", value);
    const int exponent = std::stoi(unrounded.substr(unrounded.find('e') + 1));
    const double rounded = std::copysign(roundDouble(value, places - exponent), value);
    return fmt::format("{:.{}e}", std::isfinite(rounded) ? rounded : value, places);
}

/// `printed` is the value as Hive prints it.
Result<std::string> formatValue(const Directive& directive, std::optional<Text> printed,
                                const Type& type)
{
    const char letter = lowerCase({&directive.letter, 1})[0];
    if (letter == 'b')
        return !printed || (type.is(TypeKind::Boolean) && printed == "false") ? "false" : "true";
    if (letter == 's' || !printed) {
        const Text text = printed.value_or("null");
        return std::string(
            text.substr(0, skipCharacters(text, directive.precision.value_or(INT_MAX))));
    }
    if (letter == 'd' && type.isInteger())
        return decorated(std::string(*printed), directive);
    if ((letter == 'x' || letter == 'o') && type.isInteger()) {
        const int unused = 64 - type.toArrow()->bit_width();
        const auto bits = static_cast<uint64_t>(*toNumber<int64_t>(*printed)) << unused >> unused;
        return decorated(letter == 'x' ? fmt::format("{:x}", bits) : fmt::format("{:o}", bits),
                         directive);
    }
    if ((letter != 'f' && letter != 'e') || !type.isNumber())
        return fail("printf cannot write a value of type {} as %{}. It has %s, %d, %f, %e, %x, %o "
                    "and %b",
                    type.name(), directive.letter);
    const double value =
        type.is(TypeKind::Float) ? *toNumber<float>(*printed) : *toNumber<double>(*printed);
    if (!std::isfinite(value))
        return std::string(*printed);
    const int places = std::min(directive.precision.value_or(6), mostDigits);
    return decorated(letter == 'f' ? fixedPoint(value, places) : scientific(value, places),
                     directive);
}

Result<std::optional<std::string>> formatRow(const Rows& rows, const std::vector<Type>& types,
                                             int64_t row)
{
    if (rows.isNull(0, row))
        return std::nullopt;
    Text format = rows.reader<Text>(0)[row];
    std::string out;
    int next = 1;
    for (size_t at = format.find('%'); at != Text::npos; at = format.find('%')) {
        out += format.substr(0, at);
        format.remove_prefix(at + 1);
        const Directive directive = takeDirective(format);
        ARROW_RETURN_NOT_OK(
            checkTextSize("printf", static_cast<double>(out.size()) + directive.width));
        if (directive.letter == '%' || directive.letter == 'n') {
            out += directive.letter == '%' ? '%' : '\n';
            continue;
        }
        const int i = directive.argument ? *directive.argument : next++;
        if (i < 1 || i >= std::ssize(types))
            return fail("printf has no value for a %{}. For the sign itself, write %%",
                        directive.letter);
        const auto printed =
            rows.isNull(i, row) ? std::nullopt : std::optional(rows.reader<Text>(i)[row]);
        ARROW_ASSIGN_OR_RAISE(std::string text, formatValue(directive, printed, types[i]));
        if (directive.letter < 'a')
            text = toUpper(text);
        const std::string padding(std::max(directive.width - countCharacters(text), 0), ' ');
        out += directive.has('-') ? text + padding : padding + text;
    }
    return out.append(format);
}

} // namespace

Result<ExpressionPtr> bindPrintf(Call& call)
{
    std::vector<Type> types;
    for (size_t i = 0; i < call.size(); ++i) {
        types.push_back(call.type(i));
        ARROW_RETURN_NOT_OK(call.convert(i, stringType));
    }
    return call.finish(stringType,
                       [types](const Datums& values, const CallContext& context) -> Result<Datum> {
                           ARROW_ASSIGN_OR_RAISE(
                               const Rows rows, Rows::of(values, context.rows, Rows::Nulls::Visit));
                           return mapRows(rows, arrow::utf8(),
                                          [&](int64_t row) { return formatRow(rows, types, row); });
                       });
}

} // namespace bucketscope::functions

#include "core/base/Text.h"
#include "core/sql/Grammar.h"
#include "core/sql/Keywords.h"

#include <algorithm>

namespace bucketscope::sql::grammar {
namespace {

using Kind = Token::Kind;

/// With just the digits that were written. None past 38 of them.
std::optional<Expr> decimalLiteral(std::string_view digits)
{
    const size_t point = std::min(digits.find('.'), digits.size());
    const size_t zeros = std::min(digits.find_first_not_of('0'), point);
    const std::string whole(digits.substr(zeros, point - zeros));
    const std::string fraction(digits.substr(std::min(point + 1, digits.size())));
    const size_t precision = std::max<size_t>(whole.size() + fraction.size(), 1);
    if (precision > Type::maxPrecision || digits.find('E') != std::string_view::npos)
        return std::nullopt;
    return Expr::literal(Type::decimal(static_cast<int>(precision), std::ssize(fraction)),
                         (whole.empty() ? "0" : whole) + (fraction.empty() ? "" : "." + fraction));
}

template <typename T>
std::optional<Expr> integerLiteral(std::string_view digits, TypeKind kind)
{
    const auto value = toNumber<T>(digits);
    return value ? std::optional(Expr::literal({kind}, std::to_string(*value))) : std::nullopt;
}

std::optional<Expr> typedNumber(std::string_view digits, std::string_view suffix)
{
    if (suffix == "Y")
        return integerLiteral<int8_t>(digits, TypeKind::TinyInt);
    if (suffix == "S")
        return integerLiteral<int16_t>(digits, TypeKind::SmallInt);
    if (suffix == "L")
        return integerLiteral<int64_t>(digits, TypeKind::BigInt);
    if (suffix == "BD")
        return decimalLiteral(digits);
    if (suffix.empty()) {
        if (const auto value = toNumber<int64_t>(digits))
            return Expr::integer(*value);
        if (auto decimal = decimalLiteral(digits))
            return decimal;
    }
    return Expr::literal({TypeKind::Double}, std::string(digits));
}

Expr number(Cursor& in)
{
    const Span span = in.here();
    const std::string text = upperCase(in.take());
    const size_t end = text.find_last_of("0123456789.") + 1;
    auto value = typedNumber(text.substr(0, end), text.substr(end));
    if (!value)
        Cursor::reject(span, fmt::format("{} does not fit the type that its suffix names", text));
    // VALUES puts 007 in a text column as it was typed.
    if (text[0] == '0' && text.find_first_not_of("0123456789") > 1 && end > 1)
        value->text = text.substr(0, end);
    return std::move(*value);
}

std::optional<Expr> unplacedLiteral(Cursor& in)
{
    if (in.sees(Kind::Number))
        return number(in);
    if (in.sees(Kind::String))
        return Expr::string(in.string("text"));
    if (in.sees("TRUE") || in.sees("FALSE"))
        return Expr::literal({TypeKind::Boolean}, lowerCase(in.take()));
    if (in.sees("NULL")) {
        in.take();
        return Expr{};
    }
    if ((in.sees("DATE") || in.sees("TIMESTAMP")) && in.sees(Kind::String, 1)) {
        const Type temporal{*kindNamed(lowerCase(in.take()))};
        return Expr::literal(temporal, in.string("a date"));
    }
    return std::nullopt;
}

Expr intervalAmount(Cursor& in)
{
    const Span start = in.here();
    if (in.accept("-"))
        return Expr::integer(-in.integer("a whole number"));
    Expr amount = operand(in);
    if (amount.kind == Expr::Kind::Literal && amount.type.isText()) {
        if (const auto value = toNumber<int64_t>(trimmed(amount.text)))
            amount = Expr::integer(*value);
    }
    amount.span = in.since(start);
    return amount;
}

} // namespace

std::optional<Expr> literal(Cursor& in)
{
    const Span start = in.here();
    auto value = unplacedLiteral(in);
    if (value)
        value->span = in.since(start);
    return value;
}

bool isIntervalUnit(std::string_view word)
{
    if (word.ends_with('S'))
        word.remove_suffix(1);
    return isAmong(word, "YEAR MONTH DAY HOUR MINUTE SECOND");
}

Expr interval(Cursor& in)
{
    const Cursor::Level level(in);
    const Span start = in.here();
    Expr amount = intervalAmount(in);
    if (!isIntervalUnit(in.word()))
        in.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND");
    if (in.word(1) == "TO") {
        Cursor::refuse(in.here(), fmt::format("INTERVAL ... {} TO {}", in.word(), in.word(2)),
                       "Add one interval for each unit.");
    }
    std::string unit = lowerCase(in.take());
    if (unit.ends_with('s'))
        unit.pop_back();
    Expr call = Expr::call("interval_" + unit, {std::move(amount)});
    call.span = in.since(start);
    return call;
}

} // namespace bucketscope::sql::grammar

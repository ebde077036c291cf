#include "core/analysis/RangeAxis.h"

#include "core/base/Text.h"
#include "core/delta/StatisticsReader.h"
#include "core/formats/PrintValue.h"

#include <arrow/scalar.h>
#include <arrow/util/utf8.h>
#include <arrow/visit_scalar_inline.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>

namespace bucketscope {
namespace {

using Value = RangeAxis::Value;

constexpr size_t textDigits = 3;

std::string_view withoutMark(std::string_view text)
{
    return text.substr(0, text.find(beyondAnyText));
}

std::wstring lettersOf(const Value& text)
{
    return arrow::util::UTF8ToWideString(withoutMark(std::get<std::string>(text))).ValueOr(L"");
}

/// The least of 1, 2, 5, 10, 20... times a power of ten that is not below `least`.
long double roundStep(long double least)
{
    const long double power = std::pow(10.0L, std::floor(std::log10(least)));
    for (const int factor : {1, 2, 5}) {
        if (factor * power >= least)
            return factor * power;
    }
    return 10 * power;
}

long double timeStep(long double least)
{
    constexpr long double second = digits::microsPerSecond;
    for (const int seconds : {1, 10, 60, 600, 3600, 6 * 3600}) {
        if (seconds * second >= least)
            return seconds * second;
    }
    return std::ceil(least / digits::microsPerDay) * digits::microsPerDay;
}

/// The first days of every so many months or years, from day `first` to day `last`.
std::vector<int> calendarTicks(int first, int last, long double leastDays)
{
    namespace chrono = std::chrono;
    constexpr long double daysPerMonth = 30.4;
    const long double least = leastDays / daysPerMonth;
    int step = 12 * static_cast<int>(roundStep(std::max(least / 12, 1.0L)));
    for (const int months : {6, 3, 1})
        step = months >= least ? months : step;
    const chrono::year_month_day start{chrono::sys_days(chrono::days(first))};
    std::vector<int> days;
    for (int month = 12 * static_cast<int>(start.year()) / step * step;; month += step) {
        const chrono::sys_days date((chrono::year(0) / 1 + chrono::months(month)) / 1);
        const auto day = static_cast<int>(date.time_since_epoch().count());
        if (day > last)
            return days;
        if (day >= first)
            days.push_back(day);
    }
}

struct ValueReader {
    std::optional<Value> value;

    template <typename Scalar>
    Status Visit(const Scalar& scalar) // NOLINT(readability-identifier-naming): Arrow's name
    {
        if constexpr (std::is_same_v<Scalar, arrow::StringScalar>) {
            value = std::string(scalar.view());
        } else if constexpr (std::is_same_v<Scalar, arrow::Decimal128Scalar>) {
            value = std::ldexp(static_cast<long double>(scalar.value.high_bits()), 64) +
                    scalar.value.low_bits();
        } else if constexpr (requires { requires std::is_arithmetic_v<decltype(scalar.value)>; }) {
            if (const auto number = static_cast<long double>(scalar.value); std::isfinite(number))
                value = number;
        }
        return Status::OK();
    }
};

} // namespace

bool RangeAxis::takes(const Type& type)
{
    return !type.isNested() && !type.is(TypeKind::Binary) && !type.is(TypeKind::Char);
}

std::optional<Value> RangeAxis::valueOf(const ScalarPtr& scalar)
{
    ValueReader reader;
    const bool isRead =
        scalar && scalar->is_valid && arrow::VisitScalarInline(*scalar, &reader).ok();
    return isRead ? reader.value : std::nullopt;
}

RangeAxis::RangeAxis(Column column, const std::vector<Value>& values) : m_column(std::move(column))
{
    if (values.empty())
        return;
    const auto [least, most] = std::ranges::minmax_element(values);
    if (m_column.type.isText()) {
        m_prefix = lettersOf(*least);
        const std::wstring last = lettersOf(*most);
        m_prefix.erase(std::ranges::mismatch(m_prefix, last).in1, m_prefix.end());
        std::set<wchar_t> seen;
        for (const Value& value : values) {
            const std::wstring letters = lettersOf(value);
            for (size_t i = m_prefix.size();
                 i < std::min(letters.size(), m_prefix.size() + textDigits); ++i)
                seen.insert(letters[i]);
        }
        m_alphabet.assign(seen.begin(), seen.end());
    }
    m_first = numberOf(*least);
    m_length = numberOf(*most) - m_first + (m_column.type.isFloating() ? 0 : 1);
    if (m_length <= 0) {
        m_length = std::max(std::abs(m_first), 1.0L);
        m_first -= m_length / 2;
    }
}

long double RangeAxis::numberOf(const Value& value) const
{
    if (const auto* number = std::get_if<long double>(&value))
        return *number;
    const std::wstring letters = lettersOf(value);
    if (!letters.starts_with(m_prefix))
        return letters < m_prefix ? -HUGE_VALL : HUGE_VALL;
    const long double base = std::max<size_t>(m_alphabet.size(), 1);
    long double number = 0;
    for (size_t i = m_prefix.size(); i < m_prefix.size() + textDigits; ++i) {
        const auto digit = i < letters.size() ? std::ranges::lower_bound(m_alphabet, letters[i])
                                              : m_alphabet.begin();
        number = number * base + static_cast<long double>(digit - m_alphabet.begin());
    }
    return number;
}

Value RangeAxis::fromNumber(long double number) const
{
    if (!m_column.type.isText())
        return number;
    std::wstring letters;
    auto rest = static_cast<size_t>(std::max(number, 0.0L));
    for (size_t i = 0; i < textDigits && !m_alphabet.empty(); ++i, rest /= m_alphabet.size())
        letters.insert(letters.begin(), m_alphabet[rest % m_alphabet.size()]);
    return arrow::util::WideStringToUTF8(m_prefix + letters).ValueOr("");
}

double RangeAxis::positionOf(long double number) const
{
    return static_cast<double>(std::clamp((number - m_first) / m_length, 0.0L, 1.0L));
}

double RangeAxis::startOf(const Value& value) const
{
    return positionOf(numberOf(value));
}

double RangeAxis::endOf(const Value& value) const
{
    return positionOf(numberOf(value) + (m_column.type.isFloating() ? 0 : 1));
}

Value RangeAxis::valueAt(double position) const
{
    // No finer than a pointer can aim, so that the numbers in a query stay short.
    constexpr int steps = 2000;
    const long double exact = m_first + std::clamp(position, 0.0, 1.0) * m_length;
    long double step = std::pow(10.0L, std::floor(std::log10(m_length / steps)));
    if (m_column.type.isFloating())
        return static_cast<long double>(static_cast<double>(std::round(exact / step) * step));
    step = m_column.type.isText() || m_column.type.is(TypeKind::Date) ? 1 : std::max(step, 1.0L);
    const long double last = m_first + m_length - 1;
    return fromNumber(position >= 1 ? last
                                    : std::clamp(std::floor(exact / step) * step, m_first, last));
}

std::vector<Value> RangeAxis::ticks(int most) const
{
    const Type& type = m_column.type;
    const long double least = m_length / std::max(most, 1);
    const long double step = type.is(TypeKind::Timestamp)
                                 ? timeStep(least)
                                 : roundStep(type.isFloating() ? least : std::max(least, 1.0L));
    const long double last = m_first + m_length - (type.isFloating() ? 0 : 1);
    std::vector<Value> values;
    if (type.is(TypeKind::Date) || type.is(TypeKind::Timestamp)) {
        const long double day = type.is(TypeKind::Date) ? 1 : digits::microsPerDay;
        constexpr int mostDaysWithoutMonths = 20;
        constexpr int calendarDays = 4'000'000; // From 1970, and well within std::chrono's years.
        if (least > mostDaysWithoutMonths * day && std::max(-m_first, last) < calendarDays * day) {
            for (const int tick :
                 calendarTicks(static_cast<int>(std::ceil(m_first / day)),
                               static_cast<int>(std::floor(last / day)), least / day))
                values.emplace_back(tick * day);
            return values;
        }
    }
    const long double first = std::ceil(m_first / step);
    for (int i = 0; i <= most && (first + i) * step <= last; ++i)
        values.push_back(fromNumber((first + i) * step));
    return values;
}

std::string RangeAxis::textOf(const Value& value) const
{
    if (const auto* text = std::get_if<std::string>(&value))
        return std::string(withoutMark(*text));
    const long double number = std::get<long double>(value);
    const Type& type = m_column.type;
    if (type.isFloating())
        return fmt::format("{}", static_cast<double>(number));
    const auto whole = static_cast<digits::Int128>(number);
    if (type.is(TypeKind::Boolean))
        return print::text(print::boolean, whole != 0);
    if (type.is(TypeKind::Date))
        return print::text(print::date, static_cast<int32_t>(whole));
    if (type.is(TypeKind::Timestamp))
        return print::text(print::timestamp, static_cast<int64_t>(whole));
    return print::text(print::decimal, whole, type.scale);
}

std::string RangeAxis::labelOf(const Value& value) const
{
    const Type& type = m_column.type;
    std::string text = textOf(value);
    if (type.isFloating())
        return fmt::format("{:.10g}", static_cast<double>(std::get<long double>(value)));
    if (constexpr std::string_view midnight = " 00:00:00";
        type.is(TypeKind::Timestamp) && text.ends_with(midnight))
        text.resize(text.size() - midnight.size());
    constexpr size_t mostDigits = 12;
    if ((type.isInteger() || type.is(TypeKind::Decimal)) && text.size() > mostDigits) {
        const long double unit = std::pow(10.0L, type.scale);
        const long double exact = std::get<long double>(value);
        std::string brief = fmt::format("{:g}", static_cast<double>(exact / unit));
        constexpr int unseenShare = 10'000;
        if (std::abs(toNumber<double>(brief).value_or(0) * unit - exact) < m_length / unseenShare)
            return brief;
    }
    return type.isInteger() ? formatCount(static_cast<int64_t>(std::get<long double>(value)))
                            : text;
}

sql::Expr RangeAxis::literalOf(const Value& value) const
{
    const Type& type = m_column.type;
    if (type.isInteger())
        return sql::Expr::integer(static_cast<int64_t>(std::get<long double>(value)));
    if (type.isText())
        return sql::Expr::string(textOf(value));
    return sql::Expr::literal(type.isFloating() ? Type{TypeKind::Double} : type, textOf(value));
}

} // namespace bucketscope

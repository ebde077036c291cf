#include "core/base/Text.h"
#include "core/formats/ParseValue.h"
#include "core/formats/PrintValue.h"
#include "core/query/expression/Convert.h"
#include "core/query/functions/Definitions.h"
#include "core/query/functions/Rounding.h"

#include <algorithm>
#include <chrono>

namespace bucketscope::functions {
namespace {

namespace chrono = std::chrono;
using digits::floorDivide;
using digits::floorModulo;
using digits::microsPerDay;
using digits::microsPerSecond;

struct Civil {
    int32_t year;
    int32_t month;
    int32_t day;
};

Civil civil(Date date)
{
    const chrono::year_month_day parts{chrono::sys_days(chrono::days(date.days))};
    return {static_cast<int>(parts.year()),
            static_cast<int32_t>(static_cast<unsigned>(parts.month())),
            static_cast<int32_t>(static_cast<unsigned>(parts.day()))};
}

int64_t monthIndex(const Civil& date)
{
    return int64_t{date.year} * 12 + date.month - 1;
}

int32_t firstDayOf(int64_t monthIndex)
{
    const auto year = chrono::year(static_cast<int>(floorDivide(monthIndex, 12)));
    const auto month = chrono::month(floorModulo(monthIndex, 12) + 1);
    return static_cast<int32_t>(chrono::sys_days(year / month / 1).time_since_epoch().count());
}

/// The first day of the period of so many months that the date is in.
Date startOfPeriod(Date date, int months)
{
    return {firstDayOf(floorDivide(monthIndex(civil(date)), months) * months)};
}

Date lastDayOfMonth(Date date)
{
    return {firstDayOf(monthIndex(civil(date)) + 1) - 1};
}

bool endsMonth(Date date)
{
    return lastDayOfMonth(date).days == date.days;
}

int32_t daysSinceMonday(Date date)
{
    return static_cast<int32_t>(floorModulo(date.days + int64_t{3}, 7));
}

/// A week belongs to the year that its Thursday is in.
int32_t isoWeek(Date date)
{
    const Date thursday{date.days - daysSinceMonday(date) + 3};
    return (thursday.days - startOfPeriod(thursday, 12).days) / 7 + 1;
}

/// Hive gives the results of several date functions as text.
std::optional<std::string> asText(std::optional<Date> date)
{
    return date ? std::optional(print::text(print::date, date->days)) : std::nullopt;
}

std::optional<std::string> addMonthsKeepingEnd(Date date, int64_t months)
{
    const std::optional<Date> moved = addMonths(date, months);
    return asText(moved && endsMonth(date) ? lastDayOfMonth(*moved) : moved);
}

std::optional<std::string> nextDay(Date date, Text name)
{
    constexpr std::array<Text, 7> days = {"monday", "tuesday",  "wednesday", "thursday",
                                          "friday", "saturday", "sunday"};
    const std::string wanted = lowerCase(name);
    const auto* found = std::ranges::find_if(days, [&](Text day) {
        return wanted == day || wanted == day.substr(0, 2) || wanted == day.substr(0, 3);
    });
    if (found == days.end())
        return std::nullopt;
    return asText(
        dateAt(date.days + floorModulo(found - days.begin() - daysSinceMonday(date) - 1, 7) + 1));
}

std::optional<std::string> startOfUnit(Date date, Text unit)
{
    const int months = unit == "MONTH" || unit == "MON" || unit == "MM"   ? 1
                       : unit == "QUARTER" || unit == "Q"                 ? 3
                       : unit == "YEAR" || unit == "YYYY" || unit == "YY" ? 12
                                                                          : 0;
    return months == 0 ? std::nullopt : asText(startOfPeriod(date, months));
}

double monthsBetween(Timestamp a, Timestamp b)
{
    const Civil first = civil(dateOf(a));
    const Civil second = civil(dateOf(b));
    const auto months = static_cast<double>(monthIndex(first) - monthIndex(second));
    if (first.day == second.day || (endsMonth(dateOf(a)) && endsMonth(dateOf(b))))
        return months;
    const int64_t seconds = (first.day - second.day) * digits::secondsPerDay +
                            floorModulo(a.micros, microsPerDay) / microsPerSecond -
                            floorModulo(b.micros, microsPerDay) / microsPerSecond;
    return roundDouble(months + static_cast<double>(seconds) / (31 * digits::secondsPerDay), 8);
}

Binder datePart(int32_t (*part)(Date))
{
    return byRow(part);
}

/// The hour, minute or second of a timestamp, or of text that holds a time.
Binder timePart(int64_t seconds, int count)
{
    const auto part = [=](Timestamp moment) {
        return static_cast<int32_t>(
            floorModulo(floorDivide(moment.micros, seconds * microsPerSecond), count));
    };
    const auto partOfText = [=](Text text) {
        auto moment = parse::timestamp(text);
        if (!moment)
            moment = parse::timestamp("1970-01-01 " + std::string(text));
        return moment ? std::optional(part({moment->micros})) : std::nullopt;
    };
    return [=](Call& call) {
        return call.type(0).is(TypeKind::Timestamp) ? byRow(part)(call) : byRow(partOfText)(call);
    };
}

Binder floorToSeconds(int64_t seconds, int64_t originDay = 0)
{
    return byRow([=](Timestamp moment) {
        return Timestamp{moment.micros - floorModulo(moment.micros - originDay * microsPerDay,
                                                     seconds * microsPerSecond)};
    });
}

Binder floorToMonths(int months)
{
    return byRow(
        [=](Date date) { return Timestamp{startOfPeriod(date, months).days * microsPerDay}; });
}

Binder addingDays(int sign)
{
    return byRow([=](Date date, int64_t days) { return dateAt(date.days + Int128{days} * sign); });
}

Binder present(TypeKind kind)
{
    return [kind](Call&) { return makeCast(now(), {kind}); };
}

} // namespace

std::optional<Date> addMonths(Date date, int64_t months)
{
    constexpr int64_t allMonths = 10'000 * 12;
    const Civil from = civil(date);
    const int64_t target = monthIndex(from) + std::clamp(months, -allMonths, allMonths);
    return dateAt(std::min(firstDayOf(target) + from.day, firstDayOf(target + 1)) - 1);
}

ExpressionPtr now()
{
    const Type type{TypeKind::Timestamp};
    const chrono::microseconds since =
        chrono::floor<chrono::milliseconds>(chrono::system_clock::now().time_since_epoch());
    return makeConstant(std::make_shared<arrow::TimestampScalar>(since.count(), type.toArrow()),
                        type);
}

Definitions dates()
{
    constexpr int64_t aMonday = 4;
    return {
        {"current_date", "", "Today's date in UTC.", present(TypeKind::Date)},
        {"current_timestamp", "", "The time now in UTC.", present(TypeKind::Timestamp)},
        {"to_date", "date", "The date of a timestamp, or the date that a text starts with.",
         byRow([](Date date) { return date; })},
        {"year", "date", "The year.", datePart([](Date date) { return civil(date).year; })},
        {"quarter", "date", "The quarter, from 1 to 4.",
         datePart([](Date date) { return (civil(date).month + 2) / 3; })},
        {"month", "date", "The month, from 1 to 12.",
         datePart([](Date date) { return civil(date).month; })},
        {"day dayofmonth", "date", "The day of the month.",
         datePart([](Date date) { return civil(date).day; })},
        {"dayofweek", "date", "The day of the week, from 1 for Sunday.",
         datePart([](Date date) { return (daysSinceMonday(date) + 1) % 7 + 1; })},
        {"weekofyear", "date", "The ISO week number.", datePart(isoWeek)},
        {"hour", "time", "The hour, from 0 to 23.", timePart(3600, 24)},
        {"minute", "time", "The minute.", timePart(60, 60)},
        {"second", "time", "The whole second.", timePart(1, 60)},
        {"date_add", "date, days", "The date so many days later.", addingDays(1)},
        {"date_sub", "date, days", "The date so many days earlier.", addingDays(-1)},
        {"datediff", "end, start", "The days from start to end.",
         byRow([](Date end, Date start) { return end.days - start.days; })},
        {"add_months", "date, months",
         "The date so many months later; a last day stays a last day.", byRow(addMonthsKeepingEnd)},
        {"months_between", "end, start", "The months from start to end, with a fraction in 31sts.",
         byRow(monthsBetween)},
        {"last_day", "date", "The last day of the month.",
         byRow([](Date date) { return asText(lastDayOfMonth(date)); })},
        {"next_day", "date, weekday", "The first later date that is a weekday such as 'MON'.",
         byRow(nextDay)},
        {"trunc", "date, unit", "The first day of the 'MONTH', 'QUARTER' or 'YEAR'.",
         byRow(startOfUnit)},
        {"floor_year", "time", "The start of the year.", floorToMonths(12)},
        {"floor_quarter", "time", "The start of the quarter.", floorToMonths(3)},
        {"floor_month", "time", "The start of the month.", floorToMonths(1)},
        {"floor_week", "time", "The start of the week, on Monday.",
         floorToSeconds(7 * digits::secondsPerDay, aMonday)},
        {"floor_day", "time", "The start of the day.", floorToSeconds(digits::secondsPerDay)},
        {"floor_hour", "time", "The start of the hour.", floorToSeconds(3600)},
        {"floor_minute", "time", "The start of the minute.", floorToSeconds(60)},
        {"floor_second", "time", "The start of the second.", floorToSeconds(1)},
    };
}

} // namespace bucketscope::functions

#include "core/transfer/Moment.h"

#include "core/base/Text.h"
#include "core/hash/Digits.h"
#include "core/sql/Keywords.h"

#include <array>
#include <chrono>

namespace bucketscope::transfer {
namespace {

/// A run of digits, or the name of a month.
struct Part {
    int value = 0;
    int digits = 0;

    bool isMonthName() const { return digits == 0 && value > 0; }
    bool isShort() const { return digits == 1 || digits == 2; }
};

inline bool take(std::string_view& text, char expected)
{
    if (!text.starts_with(expected))
        return false;
    text.remove_prefix(1);
    return true;
}

inline Part takeNumber(std::string_view& text)
{
    Part part;
    for (; !text.empty() && text[0] >= '0' && text[0] <= '9' && part.digits < 9; ++part.digits) {
        part.value = part.value * 10 + (text[0] - '0');
        text.remove_prefix(1);
    }
    return part;
}

Part takeMonthName(std::string_view& text)
{
    constexpr std::array<std::string_view, 12> months = {
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    const std::string word = lowerCase(text.substr(0, text.find_first_of(" -/.,")));
    for (size_t i = 0; i < months.size(); ++i) {
        if (word == months[i] || word == months[i].substr(0, 3) || (i == 8 && word == "sept")) {
            text.remove_prefix(word.size());
            return {static_cast<int>(i) + 1};
        }
    }
    return {};
}

inline Part takePart(std::string_view& text)
{
    return !text.empty() && text[0] > '9' ? takeMonthName(text) : takeNumber(text);
}

/// The mark between two parts, or 0. One that a space follows counts as a space.
inline char takeMark(std::string_view& text)
{
    const char mark = text.empty() ? '\0' : text[0];
    if (mark != '-' && mark != '/' && mark != '.' && mark != ' ' && mark != ',')
        return 0;
    text.remove_prefix(1);
    return take(text, ' ') ? ' ' : mark;
}

bool takeDate(std::string_view& text, DateOrder order, Moment& moment)
{
    Part day = takePart(text);
    const char mark = takeMark(text);
    Part month = takePart(text);
    const char secondMark = takeMark(text);
    Part year = takeNumber(text);
    const bool named = day.isMonthName() || month.isMonthName();
    if (mark == 0 || secondMark == 0 ||
        (!named && (mark != secondMark || mark == ' ' || mark == ',')))
        return false;
    if (day.digits == 4) {
        std::swap(day, year);
    } else if (day.isMonthName()) {
        std::swap(day, month);
    } else if (!named) {
        moment.ordered = day.value != month.value;
        moment.dotted = mark == '.';
        if (order == DateOrder::MonthFirst)
            std::swap(day, month);
    }
    moment.shortYear = year.digits == 2;
    if (moment.shortYear)
        year.value += year.value < 69 ? 2000 : 1900;
    if (!day.isShort() || month.digits > 2 || (year.digits != 4 && !moment.shortYear))
        return false;
    const auto civil = std::chrono::year(year.value) / month.value / day.value;
    moment.days = static_cast<int32_t>(std::chrono::sys_days(civil).time_since_epoch().count());
    return civil.ok() && year.value > 0;
}

/// Applies AM or PM to `hour`, or passes a mark of UTC.
bool readEnding(std::string_view text, int& hour)
{
    take(text, ' ');
    const std::string ending = upperCase(text);
    if (ending != "AM" && ending != "PM")
        return sql::isAmong(ending, "Z UTC +00 +0000 +00:00");
    const bool onTheDial = hour >= 1 && hour <= 12;
    hour = hour % 12 + (ending == "PM" ? 12 : 0);
    return onTheDial;
}

bool readTime(std::string_view text, Moment& moment)
{
    Part hour = takeNumber(text);
    const Part minute = take(text, ':') ? takeNumber(text) : Part{};
    const bool hasSeconds = take(text, ':');
    const Part second = hasSeconds ? takeNumber(text) : Part{0, 2};
    const Part fraction =
        hasSeconds && (take(text, '.') || take(text, ',')) ? takeNumber(text) : Part{0, 1};
    const auto nanos =
        fraction.value * static_cast<int64_t>(digits::powersOfTen[9 - fraction.digits]);
    if (!text.empty() && !readEnding(text, hour.value))
        return false;
    if (!hour.isShort() || hour.value > 23 || minute.digits != 2 || minute.value > 59 ||
        second.digits != 2 || second.value > 59 || fraction.digits == 0 || nanos % 1000 != 0)
        return false;
    const int64_t seconds = (hour.value * 60 + minute.value) * 60 + second.value;
    moment.micros = seconds * digits::microsPerSecond + nanos / 1000;
    moment.hasTime = true;
    return true;
}

} // namespace

std::optional<Moment> readMoment(std::string_view text, DateOrder order)
{
    Moment moment;
    if (!takeDate(text, order, moment))
        return std::nullopt;
    if (text.empty())
        return moment;
    take(text, ',');
    const bool valid = (take(text, ' ') || take(text, 'T')) && readTime(text, moment);
    return valid ? std::optional(moment) : std::nullopt;
}

} // namespace bucketscope::transfer

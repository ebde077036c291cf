#include "core/formats/ParseValue.h"
#include "core/formats/PrintValue.h"
#include "core/query/expression/Convert.h"
#include "core/query/functions/Definitions.h"

#include <unicode/gregocal.h>
#include <unicode/smpdtfmt.h>

#include <unordered_map>

namespace bucketscope::functions {
namespace {

using digits::floorDivide;
using digits::floorModulo;
using digits::microsPerSecond;

constexpr Text standardPattern = "yyyy-MM-dd HH:mm:ss";

/// A pattern of Java's SimpleDateFormat, in UTC and in English. It is compiled only when it differs
/// from the one before. Each call gives nothing for a pattern that Java refuses.
class TimePattern {
public:
    std::optional<std::string> format(Timestamp moment, Text pattern)
    {
        if (pattern == standardPattern)
            return print::text(print::timestamp,
                               moment.micros - floorModulo(moment.micros, microsPerSecond));
        if (!compile(pattern, true))
            return std::nullopt;
        if (m_showsTime)
            return printInIcu(moment);
        // ICU is slow, and a batch has few distinct days.
        const auto [known, isNew] = m_days.try_emplace(dateOf(moment).days);
        if (isNew)
            known->second = printInIcu(moment);
        return known->second;
    }

    /// Seconds since 1970. What follows the pattern's last field is ignored.
    std::optional<int64_t> parse(Text text, Text pattern)
    {
        if (pattern == standardPattern) {
            if (const auto moment = parse::timestamp(text))
                return floorDivide(moment->micros, microsPerSecond);
        }
        if (!compile(pattern, false))
            return std::nullopt;
        icu::ParsePosition position;
        const UDate millis = m_format->parse(icu::UnicodeString::fromUTF8(text), position);
        return position.getIndex() == 0 ? std::nullopt
                                        : std::optional(saturated<int64_t>(millis / 1000));
    }

private:
    static constexpr char placeholder = '\1';

    std::string printInIcu(Timestamp moment) const
    {
        const int64_t millis = floorDivide(moment.micros, 1000);
        icu::UnicodeString formatted;
        std::string text;
        m_format->format(static_cast<UDate>(millis), formatted).toUTF8String(text);
        for (const auto& [letter, width] : m_ownFields) {
            const int64_t value = letter == 'S' ? floorModulo(millis, 1000)
                                                : floorModulo(dateOf(moment).days + 3, 7) + 1;
            text.replace(text.find(placeholder), 1, fmt::format("{:0{}}", value, width));
        }
        return text;
    }

    /// ICU gives `u` and `S` other meanings than Java does, so we print those ourselves.
    std::optional<std::string> inIcuSyntax(Text pattern, bool forPrinting)
    {
        std::string translated;
        bool quoted = false;
        while (!pattern.empty()) {
            const char letter = pattern[0];
            const Text run =
                pattern.substr(0, letter == '\'' ? 1 : pattern.find_first_not_of(letter));
            pattern.remove_prefix(run.size());
            quoted ^= letter == '\'';
            const bool isField = !quoted && (letter | ' ') >= 'a' && (letter | ' ') <= 'z';
            if (isField && Text("GyYMLwWDdFEuaHkKhmsSzZX").find(letter) == Text::npos)
                return std::nullopt;
            if (isField && forPrinting && (letter == 'u' || letter == 'S')) {
                m_ownFields.emplace_back(letter, run.size());
                translated += placeholder;
            } else if (isField && Text("GMLEazZ").find(letter) != Text::npos) {
                // In ICU, longer runs ask for other forms.
                translated += run.substr(0, Text("GaZ").find(letter) == Text::npos ? 4 : 1);
            } else {
                translated += run;
            }
        }
        return quoted ? std::nullopt : std::optional(translated);
    }

    bool compile(Text pattern, bool forPrinting)
    {
        if (m_pattern == pattern)
            return m_format != nullptr;
        m_pattern = pattern;
        m_format = nullptr;
        m_ownFields.clear();
        m_days.clear();
        m_showsTime = pattern.find_first_of("aHkKhmsS") != Text::npos;
        const std::optional<std::string> translated = inIcuSyntax(pattern, forPrinting);
        if (!translated)
            return false;
        UErrorCode error = U_ZERO_ERROR;
        const icu::Locale& english = icu::Locale::getUS();
        icu::GregorianCalendar calendar(icu::TimeZone::createTimeZone("UTC"), english, error);
        calendar.setGregorianChange(-std::numeric_limits<UDate>::max(), error);
        m_format = std::make_shared<icu::SimpleDateFormat>(
            icu::UnicodeString::fromUTF8(*translated), english, error);
        m_format->setCalendar(calendar);
        m_format->setBooleanAttribute(UDAT_PARSE_ALLOW_WHITESPACE, false, error);
        m_format->setBooleanAttribute(UDAT_PARSE_PARTIAL_LITERAL_MATCH, false, error);
        if (U_FAILURE(error))
            m_format = nullptr;
        return m_format != nullptr;
    }

    std::optional<std::string> m_pattern;
    std::shared_ptr<icu::SimpleDateFormat> m_format;
    std::vector<std::pair<char, size_t>> m_ownFields;
    bool m_showsTime = false;
    std::unordered_map<int32_t, std::string> m_days;
};

Result<ExpressionPtr> bindDateFormat(Call& call)
{
    if (call.type(0).isTemporal())
        return byRow([format = TimePattern()](Timestamp moment, Text pattern) mutable {
            return format.format(moment, pattern);
        })(call);
    return byRow([format = TimePattern()](Text text, Text pattern) mutable {
        if (const auto moment = parse::timestamp(text))
            return format.format({moment->micros}, pattern);
        const std::optional<Date> date = leadingDate(text);
        return date ? format.format({date->days * digits::microsPerDay}, pattern) : std::nullopt;
    })(call);
}

Binder fromUnixTime()
{
    const auto print = [format = TimePattern()](int64_t seconds, Text pattern) mutable {
        const std::optional<Timestamp> moment = timestampAt(Int128{seconds} * microsPerSecond);
        return moment ? format.format(*moment, pattern) : std::nullopt;
    };
    return byRow(print, {standardPattern});
}

Result<ExpressionPtr> bindUnixTimestamp(Call& call)
{
    if (call.size() == 0)
        call.arguments.push_back(now());
    if (call.type(0).isTemporal())
        return byRow([](Timestamp moment) { return floorDivide(moment.micros, 1000) / 1000; })(
            call);
    const auto read = [format = TimePattern()](Text text, Text pattern) mutable {
        return format.parse(text, pattern);
    };
    return byRow(read, {standardPattern})(call);
}

class ZoneShift {
public:
    explicit ZoneShift(bool toUtc) : m_toUtc(toUtc) {}

    Result<std::optional<Timestamp>> operator()(Timestamp moment, Text name)
    {
        if (!m_zone || name != m_name) {
            m_name = name;
            m_zone.reset(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(name)));
            if (*m_zone == icu::TimeZone::getUnknown())
                return fail("There is no time zone '{}'. Use a name such as 'Asia/Kolkata', or an "
                            "offset such as 'GMT+05:30'",
                            name);
        }
        int32_t standard = 0;
        int32_t summer = 0;
        UErrorCode error = U_ZERO_ERROR;
        m_zone->getOffset(static_cast<UDate>(floorDivide(moment.micros, 1000)), m_toUtc, standard,
                          summer, error);
        return timestampAt(moment.micros + int64_t{standard + summer} * (m_toUtc ? -1000 : 1000));
    }

private:
    bool m_toUtc;
    Text m_name;
    std::shared_ptr<icu::TimeZone> m_zone;
};

} // namespace

Definitions timeFormats()
{
    return {
        {"date_format", "time, pattern", "The time as text, by a pattern such as 'dd MMM yyyy'.",
         bindDateFormat},
        {"from_unixtime", "seconds[, pattern]", "The time so many seconds after 1970, as text.",
         fromUnixTime()},
        {"unix_timestamp to_unix_timestamp", "[time[, pattern]]",
         "The seconds from 1970 to now, to a timestamp, or to a text read by the pattern.",
         bindUnixTimestamp},
        {"from_utc_timestamp", "time, zone", "What clocks in the zone show at that time in UTC.",
         byRow(ZoneShift(false))},
        {"to_utc_timestamp", "time, zone",
         "The time in UTC when clocks in the zone show that time.", byRow(ZoneShift(true))},
    };
}

} // namespace bucketscope::functions

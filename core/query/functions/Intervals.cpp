#include "core/query/expression/Convert.h"
#include "core/query/functions/Definitions.h"

#include <algorithm>

namespace bucketscope::functions {
namespace {

/// Counted either in months or in seconds.
struct Unit {
    Text function;
    int months;
    int seconds;
    Text syntax;
};

constexpr Unit units[] = {
    {"interval_year", 12, 0, "INTERVAL n YEAR"},     {"interval_month", 1, 0, "INTERVAL n MONTH"},
    {"interval_day", 0, 86'400, "INTERVAL n DAY"},   {"interval_hour", 0, 3600, "INTERVAL n HOUR"},
    {"interval_minute", 0, 60, "INTERVAL n MINUTE"}, {"interval_second", 0, 1, "INTERVAL n SECOND"},
};

const Unit* unitOf(Text function)
{
    const Unit* found = std::ranges::find(units, function, &Unit::function);
    return found == std::end(units) ? nullptr : found;
}

/// The expression only carries the amount to the `+` or `-` around it, and so is never folded.
Result<ExpressionPtr> bindInterval(Call& call)
{
    ARROW_RETURN_NOT_OK(numberType(call, 0));
    ARROW_RETURN_NOT_OK(
        call.convert(0, unitOf(call.name)->months > 0 ? intType : Type::decimal(24, 6)));
    const Expression& amount = *call.arguments[0];
    if (amount.nullified > 0)
        return fail("An INTERVAL takes a number, as in INTERVAL '3' DAY");
    return std::make_shared<const Expression>(
        Expression{.kind = Expression::Kind::Call,
                   .name = call.name,
                   .arguments = call.arguments,
                   .kernel = [](const Datums&, const CallContext&) { return misplacedInterval(); },
                   .deterministic = amount.deterministic});
}

} // namespace

bool isInterval(const Expression& expression)
{
    return expression.kind == Expression::Kind::Call && unitOf(expression.name) != nullptr;
}

Status misplacedInterval()
{
    return fail("An INTERVAL can only be added to a date or timestamp, or taken from one");
}

Result<ExpressionPtr> bindShiftedMoment(Call& call)
{
    if (call.name == "+" && isInterval(*call.arguments[0]))
        std::swap(call.arguments[0], call.arguments[1]);
    const Type& type = call.type(0);
    if ((call.name != "+" && call.name != "-") || (!type.isTemporal() && !type.isText()))
        return misplacedInterval();
    const Expression& interval = *call.arguments[1];
    const Unit& unit = *unitOf(interval.name);
    const int64_t sign = call.name == "+" ? 1 : -1;
    Call shift{call.name + interval.name, {call.arguments[0], interval.arguments[0]}};
    const int64_t months = unit.months * sign;
    if (months != 0 && type.is(TypeKind::Date))
        return byRow([=](Date date, int32_t n) { return addMonths(date, n * months); })(shift);
    const Type timestampType{TypeKind::Timestamp};
    ARROW_RETURN_NOT_OK(shift.convert(0, timestampType));
    if (months == 0)
        return shift.finishByRow(timestampType,
                                 [each = unit.seconds * sign](Timestamp moment, Int128 millionths) {
                                     return timestampAt(moment.micros + millionths * each);
                                 });
    return shift.finishByRow(timestampType, [=](Timestamp moment, int32_t n) {
        const Date date = dateOf(moment);
        const std::optional<Date> moved = addMonths(date, n * months);
        return moved ? timestampAt(moment.micros + (moved->days - date.days) * digits::microsPerDay)
                     : std::nullopt;
    });
}

Definitions intervals()
{
    Definitions all;
    for (const Unit& unit : units) {
        const Text summary = unit.months > 0
                                 ? "For adding to a date or timestamp, or taking from one."
                                 : "For adding or taking away; the result is a timestamp.";
        all.push_back({unit.function, "n", summary, bindInterval, unit.syntax});
    }
    return all;
}

} // namespace bucketscope::functions

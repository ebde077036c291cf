#include "core/query/expression/Convert.h"

#include "core/base/Text.h"
#include "core/formats/ParseValue.h"
#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"
#include "core/query/expression/Decimals.h"

#include <arrow/compute/cast.h>

#include <algorithm>

namespace bucketscope {
namespace {

using Text = std::string_view;

const Type bigintType{TypeKind::BigInt};
const Type doubleType{TypeKind::Double};
const Type secondsType = Type::decimal(19, 6);

template <typename Function>
Result<ArrayPtr> each(const ArrayPtr& values, const Type& to, Function function)
{
    ARROW_ASSIGN_OR_RAISE(const Datum results, mapValues({values}, values->length(), function, to));
    return results.make_array();
}

/// Integers wrap, as Java's do.
Result<ArrayPtr> castInArrow(const ArrayPtr& values, const Type& to)
{
    return arrow::compute::Cast(*values, to.toArrow(), arrow::compute::CastOptions::Unsafe());
}

Text withoutTrailing(Text text, char letter)
{
    return text.substr(0, text.find_last_not_of(letter) + 1);
}

Result<ArrayPtr> toText(const ArrayPtr& values, const Type& from)
{
    const Type to{TypeKind::String};
    if (from.is(TypeKind::Char))
        return each(values, to, [](Text text) { return withoutTrailing(text, ' '); });
    if (from.isText() || from.is(TypeKind::Binary))
        return values->View(arrow::utf8());
    if (from.is(TypeKind::Boolean))
        return each(values, to, [](bool value) { return Text(value ? "TRUE" : "FALSE"); });
    ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, formatValues(values, from));
    if (from.scale == 0)
        return texts;
    return each(texts, to,
                [](Text text) { return withoutTrailing(withoutTrailing(text, '0'), '.'); });
}

Result<ArrayPtr> fromText(const ArrayPtr& texts, const Type& to, Tally& tally)
{
    int64_t lost = 0;
    const auto counting = [&lost](Text text, auto value) {
        lost += !value && !text.empty() ? 1 : 0;
        return value;
    };
    Result<ArrayPtr> values;
    if (to.is(TypeKind::Binary)) {
        values = texts->View(arrow::binary());
    } else if (to.is(TypeKind::Boolean)) {
        values = each(texts, to, [](Text text) {
            return !text.empty() && text != "0" && parse::boolean(text).value_or(true);
        });
    } else if (to.is(TypeKind::Decimal)) {
        values = each(texts, to, [&](Text text) {
            return counting(text, parse::decimal(trimmed(text), to.precision, to.scale));
        });
    } else if (to.is(TypeKind::Date)) {
        values = each(texts, to, [&](Text text) {
            const Text bare = trimmed(text);
            return counting(text, parse::date(bare.substr(0, bare.find(' '))));
        });
    } else if (to.is(TypeKind::Timestamp)) {
        values = each(texts, to, [&](Text text) -> std::optional<int64_t> {
            if (const auto days = parse::date(trimmed(text)))
                return *days * digits::microsPerDay;
            const auto moment = counting(text, parse::timestamp(text));
            if (moment && moment->cut)
                ++tally.cutTimestamps;
            return moment ? std::optional(moment->micros) : std::nullopt;
        });
    } else {
        values = parseValues(texts, to, tally);
    }
    tally.nullified += lost;
    return values;
}

Result<ArrayPtr> fromDecimal(const ArrayPtr& values, int scale, const Type& to)
{
    if (to.is(TypeKind::Decimal))
        return each(values, to, [&](Int128 value) { return decimals::rescaled(value, scale, to); });
    if (to.is(TypeKind::Timestamp))
        return each(values, to, [&](Int128 value) {
            const auto micros = decimals::rescaled(value, scale, secondsType);
            return micros ? timestampAt(*micros) : std::nullopt;
        });
    ArrayPtr wide;
    if (to.isInteger()) {
        const Int128 limit = Int128{1} << (to.toArrow()->bit_width() - 1);
        const auto whole = [&](Int128 value) {
            value /= digits::powersOfTen[scale];
            return value >= -limit && value < limit ? std::optional<int64_t>(value) : std::nullopt;
        };
        ARROW_ASSIGN_OR_RAISE(wide, each(values, bigintType, whole));
    } else {
        const auto nearest = [&](Int128 value) { return decimals::toDouble(value, scale); };
        ARROW_ASSIGN_OR_RAISE(wide, each(values, doubleType, nearest));
    }
    return castInArrow(wide, to);
}

Result<ArrayPtr> fromInteger(const ArrayPtr& values, const Type& to)
{
    if (!to.is(TypeKind::Decimal) && !to.is(TypeKind::Timestamp))
        return castInArrow(values, to);
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr wide, castInArrow(values, bigintType));
    if (to.is(TypeKind::Decimal))
        return each(wide, to, [&](int64_t value) { return decimals::rescaled(value, 0, to); });
    return each(wide, to, [](int64_t millis) { return timestampAt(Int128{millis} * 1000); });
}

Result<ArrayPtr> fromFloating(const ArrayPtr& values, const Type& from, const Type& to)
{
    if (to.isFloating() || to.is(TypeKind::Boolean))
        return castInArrow(values, to);
    if (to.isInteger()) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr wide, castInArrow(values, doubleType));
        if (to.is(TypeKind::BigInt))
            return each(wide, to, saturated<int64_t>);
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr ints, each(wide, {TypeKind::Int}, saturated<int32_t>));
        return castInArrow(ints, to);
    }
    // Hive goes by the digits that the value prints with, so 1.005 rounds up.
    const Type& decimal = to.is(TypeKind::Decimal) ? to : secondsType;
    Tally countedByCaller;
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, formatValues(values, from));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr exact, parseValues(texts, decimal, countedByCaller));
    return to.is(TypeKind::Decimal) ? exact : fromDecimal(exact, decimal.scale, to);
}

Result<ArrayPtr> fromTimestamp(const ArrayPtr& values, const Type& to)
{
    if (to.is(TypeKind::Date))
        return each(values, to, dateOf);
    if (to.isInteger()) {
        const auto seconds = [](int64_t micros) {
            return digits::floorDivide(micros, digits::microsPerSecond);
        };
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr wide, each(values, bigintType, seconds));
        return castInArrow(wide, to);
    }
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr exact,
                          each(values, secondsType, [](int64_t micros) { return Int128{micros}; }));
    return fromDecimal(exact, secondsType.scale, to);
}

/// Between booleans, numbers, dates and timestamps.
Result<ArrayPtr> convertFixed(const ArrayPtr& values, const Type& from, const Type& to)
{
    if (from.is(TypeKind::Decimal))
        return fromDecimal(values, from.scale, to);
    if (from.isFloating())
        return fromFloating(values, from, to);
    if (from.is(TypeKind::Timestamp))
        return fromTimestamp(values, to);
    if (!from.is(TypeKind::Date))
        return fromInteger(values, to);
    if (!to.is(TypeKind::Timestamp))
        return arrow::MakeArrayOfNull(to.toArrow(), values->length());
    return each(values, to,
                [](Date date) { return timestampAt(Int128{date.days} * digits::microsPerDay); });
}

Result<ArrayPtr> convertNested(const ArrayPtr& values, const Type& from, const Type& to,
                               Tally& tally)
{
    const auto data = values->data()->Copy();
    data->type = to.toArrow();
    arrow::ArrayData* parent = data.get();
    if (to.is(TypeKind::Map)) {
        data->child_data[0] = data->child_data[0]->Copy();
        parent = data->child_data[0].get();
        parent->type = data->type->field(0)->type();
    }
    for (size_t i = 0; i < to.children.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr part,
                              convert(arrow::MakeArray(parent->child_data[i]), from.children[i],
                                      to.children[i], tally));
        parent->child_data[i] = part->data();
    }
    if (to.is(TypeKind::Map) && parent->child_data[0]->GetNullCount() > 0)
        return fail("A key of a {} does not fit {}, and a key cannot be NULL", from.name(),
                    to.children[0].name());
    return arrow::MakeArray(data);
}

} // namespace

bool isCastable(const Type& from, const Type& to)
{
    if (from == to || from.is(TypeKind::Void))
        return true;
    if (from.isNested() || to.isNested())
        return from.kind == to.kind && std::ranges::equal(from.children, to.children, isCastable);
    if (from.isText() || to.isText())
        return !to.is(TypeKind::Void);
    if (to.is(TypeKind::Date))
        return from.isTemporal();
    return !from.is(TypeKind::Binary) && !to.is(TypeKind::Binary) && !to.is(TypeKind::Void);
}

Result<ArrayPtr> convert(const ArrayPtr& values, const Type& from, const Type& to, Tally& tally)
{
    if (from == to)
        return values;
    if (from.is(TypeKind::Void))
        return arrow::MakeArrayOfNull(to.toArrow(), values->length());
    if (from.isNested())
        return convertNested(values, from, to, tally);
    if (from.isText() || to.isText()) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, toText(values, from));
        return to.isText() ? fitTexts(texts, to) : fromText(texts, to, tally);
    }
    ARROW_ASSIGN_OR_RAISE(ArrayPtr converted, convertFixed(values, from, to));
    tally.nullified += converted->null_count() - values->null_count();
    return converted;
}

bool namesRealMoment(std::string_view text)
{
    return parse::date(trimmed(text), parse::Overflow::Refuse) ||
           parse::timestamp(text, parse::Overflow::Refuse);
}

constexpr int32_t firstDay = -719'528;
constexpr int32_t lastDay = 2'932'896;

std::optional<Timestamp> timestampAt(Int128 micros)
{
    if (micros < firstDay * digits::microsPerDay || micros >= (lastDay + 1) * digits::microsPerDay)
        return std::nullopt;
    return Timestamp{static_cast<int64_t>(micros)};
}

std::optional<Date> dateAt(Int128 days)
{
    if (days < firstDay || days > lastDay)
        return std::nullopt;
    return Date{static_cast<int32_t>(days)};
}

Date dateOf(Timestamp moment)
{
    return {static_cast<int32_t>(digits::floorDivide(moment.micros, digits::microsPerDay))};
}

} // namespace bucketscope

#include "core/delta/StatisticsReader.h"

#include "core/delta/DeltaSchema.h"
#include "core/delta/LogJson.h"
#include "core/formats/ParseValue.h"

#include <arrow/scalar.h>

#include <cmath>

namespace bucketscope {
namespace {

using logjson::json;

/// Which way is safe: -1 for the smallest value, and 1 for the largest.
using Outward = int;

template <typename Value>
ScalarPtr scalarOf(const Type& type, Value value)
{
    return arrow::MakeScalar(type.toArrow(), std::move(value)).ValueOr(nullptr);
}

std::optional<int64_t> integerOf(const json& value)
{
    const bool isTooLarge = value.is_number_unsigned() && value.get<uint64_t>() > INT64_MAX;
    return value.is_number_integer() && !isTooLarge ? std::optional(value.get<int64_t>())
                                                    : std::nullopt;
}

ScalarPtr integerBound(const json& value, const Type& type)
{
    const auto number = integerOf(value);
    const int unusedBits = 64 - type.toArrow()->bit_width();
    const bool fits = number && *number << unusedBits >> unusedBits == *number;
    return fits ? scalarOf(type, *number) : nullptr;
}

ScalarPtr floatingBound(double value, const Type& type, Outward outward)
{
    // Writers differ on whether -0.0 is below 0.0.
    if (value == 0)
        value = std::copysign(0.0, outward);
    if (type.is(TypeKind::Double))
        return scalarOf(type, value);
    auto narrow = static_cast<float>(value);
    if ((value - narrow) * outward > 0)
        narrow = std::nextafter(narrow, INFINITY * static_cast<float>(outward));
    return scalarOf(type, narrow);
}

/// It has been a double, in delta-rs or in our JSON parser, and so has about 15 good digits.
ScalarPtr decimalBound(double value, const Type& type, Outward outward)
{
    // Where delta-rs stops counting, in a decimal with no fraction.
    if (std::abs(value) == 0x1p63)
        return nullptr;
    const double unscaled = std::round(value * std::pow(10.0, type.scale));
    const double widened = unscaled + outward * std::floor(std::abs(unscaled) * 1e-14);
    const auto bound = arrow::Decimal128::FromReal(widened, type.precision, 0);
    return bound.ok() ? scalarOf(type, *bound) : nullptr;
}

ScalarPtr boundFromText(std::string text, const Type& type, bool mayBeCut)
{
    if (type.is(TypeKind::Date)) {
        const auto days = parse::date(text, parse::Overflow::Refuse);
        return days ? scalarOf(type, *days) : nullptr;
    }
    if (type.is(TypeKind::Timestamp)) {
        const auto micros = parseLoggedTime(text);
        return micros ? scalarOf(type, *micros + (mayBeCut ? 999 : 0)) : nullptr;
    }
    // Padding changes the order of a CHAR.
    if (!type.isText() || type.is(TypeKind::Char))
        return nullptr;
    if (mayBeCut)
        text += beyondAnyText;
    return arrow::MakeScalar(std::move(text));
}

ScalarPtr boundOf(const json& value, const Type& type, Outward outward, bool isTrue)
{
    if (value.is_string())
        return boundFromText(value.get<std::string>(), type, outward > 0 && !isTrue);
    if (type.isInteger())
        return integerBound(value, type);
    if (value.is_number() && type.isFloating())
        return floatingBound(value.get<double>(), type, outward);
    if (value.is_number() && type.is(TypeKind::Decimal))
        return decimalBound(value.get<double>(), type, outward);
    return value.is_boolean() && type.is(TypeKind::Boolean) ? scalarOf(type, value.get<bool>())
                                                            : nullptr;
}

const json& memberOf(const json& object, const std::string& key)
{
    static const json none;
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
}

std::optional<int64_t> countOf(const json& value)
{
    const auto count = integerOf(value);
    constexpr int64_t mostRows = int64_t{1} << 40;
    return count >= 0 && count <= mostRows ? count : std::nullopt;
}

} // namespace

LoggedStatistics readLoggedStatistics(const DeltaFile& file, const Schema& columns)
{
    const json all = json::parse(file.statistics, nullptr, false);
    LoggedStatistics result{countOf(memberOf(all, "numRecords"))};
    result.columns.reserve(columns.size());
    for (const Column& column : columns) {
        const auto stated = [&](const char* kind) -> const json& {
            return memberOf(memberOf(all, kind), column.name);
        };
        result.columns.push_back({boundOf(stated("minValues"), column.type, -1, file.hasTrueBounds),
                                  boundOf(stated("maxValues"), column.type, 1, file.hasTrueBounds),
                                  countOf(stated("nullCount"))});
    }
    return result;
}

} // namespace bucketscope

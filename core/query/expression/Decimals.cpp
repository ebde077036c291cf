#include "core/query/expression/Decimals.h"

#include "core/base/Text.h"
#include "core/formats/PrintValue.h"

#include <arrow/util/basic_decimal.h>

#include <algorithm>

namespace bucketscope::decimals {
namespace {

using Wide = arrow::BasicDecimal256;

Wide widened(Int128 value, int extraPlaces)
{
    const arrow::BasicDecimal128 narrow(static_cast<int64_t>(value >> 64),
                                        static_cast<uint64_t>(value));
    return Wide(narrow).IncreaseScaleBy(extraPlaces);
}

std::optional<Int128> narrowed(Wide value, int scale, const Type& to)
{
    value = value.ReduceScaleBy(scale - to.scale);
    if (!value.FitsInPrecision(to.precision))
        return std::nullopt;
    const auto words = value.little_endian_array();
    return static_cast<Int128>(digits::UInt128{words[1]} << 64 | words[0]);
}

Wide remainderOf(const Wide& value, const Wide& divisor)
{
    return value + -(value / divisor * divisor);
}

std::optional<Int128> quotient(Int128 a, int aScale, Int128 b, int bScale, const Type& result)
{
    const int places = result.scale - aScale + bScale;
    if (places >= 0 && places < Type::maxPrecision && fitted(a, Type::maxPrecision - places))
        return fitted(divide(a * digits::powersOfTen[places], b), result.precision);
    // A dividend too long for 256 bits has a quotient too long for any decimal.
    if (places > Type::maxPrecision && !fitted(a, Wide::kMaxPrecision - places))
        return std::nullopt;
    const Wide dividend = widened(a, std::max(places, 0));
    const Wide divisor = widened(b, std::max(-places, 0));
    const Wide whole = dividend / divisor;
    const bool roundsAway = Wide::Abs(remainderOf(dividend, divisor)) * 2 >= Wide::Abs(divisor);
    const int away = (a < 0) == (b < 0) ? 1 : -1;
    return narrowed(whole + (roundsAway ? away : 0), result.scale, result);
}

/// Past 38 digits, places give way to whole digits, but not below six.
Type bounded(int wholeDigits, int scale)
{
    constexpr int keptPlaces = 6;
    if (wholeDigits + scale <= Type::maxPrecision)
        return Type::decimal(std::max(wholeDigits + scale, 1), scale);
    return Type::decimal(Type::maxPrecision,
                         std::max(Type::maxPrecision - wholeDigits, std::min(scale, keptPlaces)));
}

} // namespace

Int128 divide(Int128 value, Int128 divisor, Rounding rounding)
{
    const Int128 whole = value / divisor;
    const digits::UInt128 left = digits::magnitude(value - whole * divisor);
    const digits::UInt128 missing = digits::magnitude(divisor) - left;
    const int away = (value < 0) == (divisor < 0) ? 1 : -1;
    switch (rounding) {
    case Rounding::HalfUp:
        return whole + (left >= missing ? away : 0);
    case Rounding::HalfEven:
        return whole + (left > missing || (left == missing && whole % 2 != 0) ? away : 0);
    case Rounding::Floor:
        return whole - (left != 0 && away < 0 ? 1 : 0);
    case Rounding::Ceiling:
        return whole + (left != 0 && away > 0 ? 1 : 0);
    case Rounding::Down:
        break;
    }
    return whole;
}

double toDouble(Int128 value, int scale)
{
    // When both sides are exact as doubles, the division rounds only once.
    if (digits::magnitude(value) >> 53 == 0 && scale <= 18)
        return static_cast<double>(static_cast<int64_t>(value)) /
               static_cast<double>(static_cast<int64_t>(digits::powersOfTen[scale]));
    return *toNumber<double>(print::text(print::decimal, value, scale));
}

Type resultType(Operation operation, const Type& a, const Type& b)
{
    const int aWhole = a.precision - a.scale;
    const int bWhole = b.precision - b.scale;
    const int scale = std::max(a.scale, b.scale);
    switch (operation) {
    case Operation::Add:
    case Operation::Subtract:
        return bounded(std::max(aWhole, bWhole) + 1, scale);
    case Operation::Multiply:
        return bounded(aWhole + bWhole + 1, a.scale + b.scale);
    case Operation::Divide:
        return bounded(aWhole + b.scale, std::max(6, a.scale + b.precision + 1));
    case Operation::Remainder:
        return bounded(std::min(aWhole, bWhole), scale);
    case Operation::PositiveRemainder:
        break;
    }
    return bounded(std::max(aWhole, bWhole), scale);
}

std::optional<Int128> calculate(Operation operation, Int128 a, int aScale, Int128 b, int bScale,
                                const Type& result)
{
    if (operation == Operation::Multiply)
        return narrowed(widened(a, 0) * widened(b, 0), aScale + bScale, result);
    if (b == 0 && operation >= Operation::Divide)
        return std::nullopt;
    if (operation == Operation::Divide)
        return quotient(a, aScale, b, bScale, result);
    const int scale = std::max(aScale, bScale);
    const Wide left = widened(a, scale - aScale);
    const Wide right = widened(operation == Operation::Subtract ? -b : b, scale - bScale);
    if (operation == Operation::Remainder)
        return narrowed(remainderOf(left, right), scale, result);
    if (operation == Operation::PositiveRemainder)
        return narrowed(remainderOf(remainderOf(left, right) + right, right), scale, result);
    return narrowed(left + right, scale, result);
}

Type holding(const Type& exact)
{
    switch (exact.kind) {
    case TypeKind::TinyInt:
        return Type::decimal(3, 0);
    case TypeKind::SmallInt:
        return Type::decimal(5, 0);
    case TypeKind::Int:
        return Type::decimal(10, 0);
    case TypeKind::BigInt:
        return Type::decimal(19, 0);
    default:
        return exact;
    }
}

} // namespace bucketscope::decimals

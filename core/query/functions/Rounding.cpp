#include "core/query/functions/Rounding.h"

#include "core/base/Text.h"
#include "core/query/expression/Convert.h"
#include "core/query/functions/Definitions.h"

#include <algorithm>
#include <cmath>

namespace bucketscope::functions {
namespace {

using decimals::Rounding;

/// Sets the last `count` digits to zero.
Int128 roundOff(Int128 value, int count, Rounding rounding)
{
    if (count <= 0 || count > Type::maxPrecision)
        return count <= 0 ? value : 0;
    return decimals::divide(value, digits::powersOfTen[count], rounding) *
           digits::powersOfTen[count];
}

Result<ExpressionPtr> roundDecimal(const Call& call, int places, Rounding rounding)
{
    const Type& from = call.type(0);
    const int whole = from.precision - from.scale + (places < from.scale ? 1 : 0);
    const int scale = std::clamp(places, 0, std::max(Type::maxPrecision - whole, from.scale));
    const Type type = Type::decimal(std::clamp(whole + scale, 1, Type::maxPrecision), scale);
    return call.finishByRow(type, [=, had = from.scale](Int128 value) {
        if (places < 0)
            value = roundOff(value, had - places, rounding);
        return decimals::rescaled(value, had, type, rounding);
    });
}

Binder rounding(Rounding mode)
{
    return [mode](Call& call) -> Result<ExpressionPtr> {
        constexpr int64_t mostPlaces = 400;
        ARROW_ASSIGN_OR_RAISE(const Type type, numberType(call, 0));
        ARROW_RETURN_NOT_OK(call.setDefault(1, intType, "0"));
        ARROW_ASSIGN_OR_RAISE(const int64_t asked, call.constantInteger(1, "number of places"));
        const int places = static_cast<int>(std::clamp(asked, -mostPlaces, mostPlaces));
        if (type.is(TypeKind::Decimal))
            return roundDecimal(call, places, mode);
        const auto integer = [=](int64_t value) {
            return static_cast<int64_t>(roundOff(value, -places, mode));
        };
        const auto floating = [=](double value) { return roundDouble(value, places, mode); };
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr wide,
                              (type.isInteger() ? byRow(integer) : byRow(floating))(call));
        return makeCast(wide, type);
    };
}

Binder toWhole(Rounding mode)
{
    return [mode](Call& call) -> Result<ExpressionPtr> {
        ARROW_ASSIGN_OR_RAISE(const Type type, numberType(call, 0));
        if (type.isInteger())
            return makeCast(call.arguments[0], bigintType);
        if (type.is(TypeKind::Decimal)) {
            const Type whole =
                Type::decimal(std::min(type.precision - type.scale + 1, Type::maxPrecision), 0);
            return call.finishByRow(whole, [=](Int128 value) {
                return decimals::rescaled(value, type.scale, whole, mode);
            });
        }
        return byRow([mode](double value) {
            return saturated<int64_t>(mode == Rounding::Floor ? std::floor(value)
                                                              : std::ceil(value));
        })(call);
    };
}

} // namespace

double roundDouble(double value, int places, Rounding rounding)
{
    if (!std::isfinite(value))
        return value;
    // Far from a tie, the small error of scaling cannot change the answer.
    if (places >= 0 && places <= 18) {
        const auto factor = static_cast<double>(static_cast<int64_t>(digits::powersOfTen[places]));
        const double nearest = std::rint(value * factor);
        if (std::abs(nearest) < 1e12 && std::abs(value * factor - nearest) < 0.499)
            return nearest / factor + 0.0;
    }
    std::array<char, 32> buffer{};
    const char* end =
        std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr;
    const Text printed(buffer.data(), end);
    std::string figures(printed.substr(0, printed.find('e')));
    std::erase(figures, '.');
    const int exponent = std::stoi(std::string(printed.substr(printed.find('e') + 1)));
    const int scale = static_cast<int>(figures.size()) - (figures[0] == '-' ? 2 : 1) - exponent;
    const Int128 rounded = roundOff(*toNumber<int64_t>(figures), scale - places, rounding);
    return toNumber<double>(fmt::format("{}e{}", rounded, -scale)).value_or(value * INFINITY);
}

Definitions roundings()
{
    return {
        {"round", "number[, places]", "The number rounded, with halves going away from zero.",
         rounding(Rounding::HalfUp)},
        {"bround", "number[, places]", "The number rounded, with halves going to the even digit.",
         rounding(Rounding::HalfEven)},
        {"floor", "number", "The largest whole number that is not greater.",
         toWhole(Rounding::Floor)},
        {"ceil ceiling", "number", "The smallest whole number that is not less.",
         toWhole(Rounding::Ceiling)},
    };
}

} // namespace bucketscope::functions

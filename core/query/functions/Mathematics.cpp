#include "core/query/functions/Definitions.h"

#include <cmath>
#include <numbers>

namespace bucketscope::functions {
namespace {

using std::numbers::pi;
using Curve = double (*)(double);

Binder inArrow(const char* function, size_t argumentCount = 1)
{
    return withSignature(std::vector(argumentCount, TypeKind::Double), TypeKind::Double,
                         arrowKernel(function));
}

Binder curve(Curve function)
{
    return byRow(function);
}

Binder constant(double value)
{
    return [value](Call&) { return makeConstant(arrow::MakeScalar(value), doubleType); };
}

Binder logarithm(Curve function)
{
    return byRow([=](double x) { return x <= 0 ? std::nullopt : std::optional(function(x)); });
}

Result<ExpressionPtr> bindLog(Call& call)
{
    if (call.size() == 1)
        return logarithm(std::log)(call);
    return byRow([](double base, double x) {
        return base <= 1 || x <= 0 ? std::nullopt : std::optional(std::log(x) / std::log(base));
    })(call);
}

Result<ExpressionPtr> bindAbs(Call& call)
{
    ARROW_ASSIGN_OR_RAISE(Type type, numberType(call, 0));
    if (type.kind < TypeKind::Int || type.isFloating())
        type = type.isFloating() ? doubleType : intType;
    ARROW_RETURN_NOT_OK(call.convert(0, type));
    return call.finish(type, arrowKernel("abs"));
}

Result<ExpressionPtr> bindSign(Call& call)
{
    const bool isDecimal = call.type(0).is(TypeKind::Decimal);
    const Curve sign = [](double x) { return x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0; };
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr signs, curve(sign)(call));
    return makeCast(signs, isDecimal ? intType : doubleType);
}

std::optional<int64_t> factorial(int64_t n)
{
    if (n < 0 || n > 20)
        return std::nullopt;
    int64_t product = 1;
    for (; n > 1; --n)
        product *= n;
    return product;
}

/// In long double, because the C library's root of a double misses exact cubes such as 27.
double cubeRoot(double x)
{
    return static_cast<double>(std::cbrt(static_cast<long double>(x)));
}

} // namespace

Definitions mathematics()
{
    return {
        {"abs", "number", "The number without its sign.", bindAbs},
        {"sign", "number", "1, 0 or -1.", bindSign},
        {"sqrt", "x", "The square root; NULL below 0.",
         byRow([](double x) { return x < 0 ? std::nullopt : std::optional(std::sqrt(x)); })},
        {"cbrt", "x", "The cube root.", curve(cubeRoot)},
        {"pow power", "x, y", "x to the power of y.", inArrow("power", 2)},
        {"exp", "x", "e to the power of x.", inArrow("exp")},
        {"ln", "x", "The natural logarithm; NULL unless x is above 0.", logarithm(std::log)},
        {"log", "a[, x]", "The logarithm of x to base a, or else the natural logarithm of a.",
         bindLog},
        {"log2", "x", "The logarithm to base 2.",
         logarithm([](double x) { return std::log(x) / std::numbers::ln2; })},
        {"log10", "x", "The logarithm to base 10.", logarithm(std::log10)},
        {"sin", "radians", "The sine.", inArrow("sin")},
        {"cos", "radians", "The cosine.", inArrow("cos")},
        {"tan", "radians", "The tangent.", inArrow("tan")},
        {"asin", "x", "The angle, in radians, whose sine is x.", inArrow("asin")},
        {"acos", "x", "The angle, in radians, whose cosine is x.", inArrow("acos")},
        {"atan", "x", "The angle, in radians, whose tangent is x.", inArrow("atan")},
        {"degrees", "radians", "The angle in degrees.",
         curve([](double x) { return x * 180 / pi; })},
        {"radians", "degrees", "The angle in radians.",
         curve([](double x) { return x / 180 * pi; })},
        {"pi", "", "The number pi.", constant(pi)},
        {"e", "", "The number e.", constant(std::numbers::e)},
        {"factorial", "n", "The product of 1 to n; NULL unless n is from 0 to 20.",
         byRow(factorial)},
    };
}

} // namespace bucketscope::functions

#include "core/query/expression/Decimals.h"
#include "core/query/functions/Definitions.h"

#include <cmath>

namespace bucketscope::functions {
namespace {

using decimals::Operation;

/// Casts an exact operand to a decimal. As in Hive, a constant takes only the digits that its
/// value needs.
Status toDecimal(Call& call, size_t argument)
{
    ARROW_RETURN_NOT_OK(call.convert(argument, decimals::holding(call.type(argument))));
    const Expression& operand = *call.arguments[argument];
    if (!operand.isConstant() || !operand.value->is_valid)
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr one, toArray(operand.value, 1));
    Int128 value = Reader<Int128>(*one->data())[0];
    int scale = operand.type.scale;
    for (; scale > 0 && value % 10 == 0; --scale)
        value /= 10;
    int precision = std::max(scale, 1);
    while (precision < Type::maxPrecision && !decimals::fitted(value, precision))
        ++precision;
    return call.convert(argument, Type::decimal(precision, scale));
}

Result<ExpressionPtr> bindDecimal(Call& call, Operation operation)
{
    ARROW_RETURN_NOT_OK(toDecimal(call, 0));
    ARROW_RETURN_NOT_OK(toDecimal(call, 1));
    const int aScale = call.type(0).scale;
    const int bScale = call.type(1).scale;
    const Type type = decimals::resultType(operation, call.type(0), call.type(1));
    // Below the greatest precision nothing was rounded away, and nothing can overflow.
    if (type.precision < Type::maxPrecision && operation == Operation::Multiply)
        return call.finishByRow(type, [](Int128 a, Int128 b) { return a * b; });
    if (type.precision < Type::maxPrecision && operation <= Operation::Subtract) {
        const Int128 aFactor = digits::powersOfTen[type.scale - aScale];
        const Int128 bFactor =
            digits::powersOfTen[type.scale - bScale] * (operation == Operation::Add ? 1 : -1);
        return call.finishByRow(type,
                                [=](Int128 a, Int128 b) { return a * aFactor + b * bFactor; });
    }
    return call.finishByRow(type, [=](Int128 a, Int128 b) {
        return decimals::calculate(operation, a, aScale, b, bScale, type);
    });
}

/// `divisor` is not zero.
template <typename T>
T remainderOf(T value, T divisor)
{
    if constexpr (std::is_floating_point_v<T>)
        return std::fmod(value, divisor);
    else
        return divisor == -1 ? 0 : value % divisor;
}

template <typename T>
Result<ExpressionPtr> bindRemainder(Call& call, bool positive)
{
    ARROW_RETURN_NOT_OK(call.convertAll({kindOf<T>}));
    return call.finishByRow({kindOf<T>}, [positive](T value, T divisor) -> std::optional<T> {
        if (divisor == 0)
            return std::nullopt;
        T left = remainderOf(value, divisor);
        if (!positive)
            return left;
        if constexpr (std::is_floating_point_v<T>)
            left += divisor;
        else
            __builtin_add_overflow(left, divisor, &left); // It wraps, as Hive's does.
        return remainderOf(left, divisor);
    });
}

Result<ExpressionPtr> bindRemainder(Call& call, const Type& type, bool positive)
{
    if (type.is(TypeKind::Double))
        return bindRemainder<double>(call, positive);
    if (type.is(TypeKind::Float))
        return bindRemainder<float>(call, positive);
    if (type.is(TypeKind::BigInt))
        return bindRemainder<int64_t>(call, positive);
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr left, bindRemainder<int32_t>(call, positive));
    return makeCast(left, type);
}

Result<ExpressionPtr> bindOperation(Call& call, Operation operation)
{
    ARROW_ASSIGN_OR_RAISE(const Type a, numberType(call, 0));
    ARROW_ASSIGN_OR_RAISE(const Type b, numberType(call, 1));
    const Type type{std::max(a.kind, b.kind)};
    if (type.is(TypeKind::Decimal))
        return bindDecimal(call, operation);
    if (operation == Operation::Divide) {
        return byRow([](double value, double divisor) {
            return divisor == 0 ? std::nullopt : std::optional(value / divisor);
        })(call);
    }
    if (operation >= Operation::Remainder)
        return bindRemainder(call, type, operation == Operation::PositiveRemainder);
    ARROW_RETURN_NOT_OK(call.convertAll(type));
    return call.finish(type, arrowKernel(operation == Operation::Add        ? "add"
                                         : operation == Operation::Subtract ? "subtract"
                                                                            : "multiply"));
}

Binder calculating(Operation operation)
{
    return [operation](Call& call) { return bindOperation(call, operation); };
}

Binder signing(const char* arrowFunction)
{
    return [arrowFunction](Call& call) -> Result<ExpressionPtr> {
        ARROW_ASSIGN_OR_RAISE(const Type type, numberType(call, 0));
        ARROW_RETURN_NOT_OK(call.convert(0, type));
        return arrowFunction ? call.finish(type, arrowKernel(arrowFunction)) : call.arguments[0];
    };
}

/// The widest of the arguments' types, which must be integers.
Result<Type> integerType(const Call& call)
{
    TypeKind widest = TypeKind::TinyInt;
    for (const ExpressionPtr& argument : call.arguments) {
        if (!argument->type.isInteger() && !argument->type.is(TypeKind::Void))
            return call.refuse("integers");
        widest = std::max(widest, argument->type.kind);
    }
    return Type{widest};
}

Binder bitwise(const char* arrowFunction)
{
    return [arrowFunction](Call& call) -> Result<ExpressionPtr> {
        ARROW_ASSIGN_OR_RAISE(const Type type, integerType(call));
        ARROW_RETURN_NOT_OK(call.convertAll(type));
        return call.finish(type, arrowKernel(arrowFunction));
    };
}

Result<ExpressionPtr> bindDiv(Call& call)
{
    ARROW_RETURN_NOT_OK(integerType(call));
    return byRow([](int64_t value, int64_t divisor) -> std::optional<int64_t> {
        if (divisor == 0)
            return std::nullopt;
        return divisor == -1 ? static_cast<int64_t>(-static_cast<uint64_t>(value))
                             : value / divisor;
    })(call);
}

enum class Shift { Left, Right, RightUnsigned };

template <typename T>
Binder shiftingAs(Shift shift)
{
    return byRow([shift](T value, int32_t count) {
        const auto bits = static_cast<std::make_unsigned_t<T>>(value);
        count &= std::numeric_limits<T>::digits;
        return shift == Shift::Right
                   ? value >> count
                   : static_cast<T>(shift == Shift::Left ? bits << count : bits >> count);
    });
}

Binder shifting(Shift shift)
{
    return [shift](Call& call) -> Result<ExpressionPtr> {
        ARROW_RETURN_NOT_OK(integerType(call));
        return call.type(0).is(TypeKind::BigInt) ? shiftingAs<int64_t>(shift)(call)
                                                 : shiftingAs<int32_t>(shift)(call);
    };
}

} // namespace

Definitions arithmetic()
{
    return {
        {"+", "a, b", "The sum; integers wrap around. Also adds an INTERVAL to a date.",
         calculating(Operation::Add), "a + b"},
        {"-", "a, b", "The difference. Also takes an INTERVAL from a date.",
         calculating(Operation::Subtract), "a - b"},
        {"*", "a, b", "The product.", calculating(Operation::Multiply), "a * b"},
        {"/", "a, b", "The quotient, a double for integers; NULL if b is 0.",
         calculating(Operation::Divide), "a / b"},
        {"%", "a, b", "The remainder, with the sign of a; NULL if b is 0.",
         calculating(Operation::Remainder), "a % b"},
        {"div", "a, b", "The whole part of the quotient of integers.", bindDiv, "a DIV b"},
        {"&", "a, b", "The bits set in both.", bitwise("bit_wise_and"), "a & b"},
        {"|", "a, b", "The bits set in either.", bitwise("bit_wise_or"), "a | b"},
        {"^", "a, b", "The bits set in just one.", bitwise("bit_wise_xor"), "a ^ b"},
        {"~", "a", "Every bit flipped.", bitwise("bit_wise_not"), "~a"},
        {"negative", "number", "The number with its sign changed, as is -number.",
         signing("negate")},
        {"positive", "number", "The number as it is.", signing(nullptr)},
        {"mod", "a, b", "The same as a % b.", calculating(Operation::Remainder)},
        {"pmod", "a, b", "The remainder, with the sign of b.",
         calculating(Operation::PositiveRemainder)},
        {"shiftleft", "integer, count", "The bits moved left.", shifting(Shift::Left)},
        {"shiftright", "integer, count", "The bits moved right, keeping the sign.",
         shifting(Shift::Right)},
        {"shiftrightunsigned", "integer, count", "The bits moved right, with zeros coming in.",
         shifting(Shift::RightUnsigned)},
    };
}

} // namespace bucketscope::functions

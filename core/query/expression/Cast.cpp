#include "core/query/expression/Cast.h"

#include "core/query/expression/Convert.h"
#include "core/query/expression/Decimals.h"

#include <algorithm>

namespace bucketscope {
namespace {

Type widerNumber(const Type& a, const Type& b)
{
    if (std::max(a.kind, b.kind) != TypeKind::Decimal)
        return a.kind > b.kind ? a : b;
    const Type first = decimals::holding(a);
    const Type second = decimals::holding(b);
    const int whole = std::max(first.precision - first.scale, second.precision - second.scale);
    const int scale = std::min(std::max(first.scale, second.scale), Type::maxPrecision - whole);
    return Type::decimal(whole + scale, scale);
}

std::optional<Type> findCommon(const Type& a, const Type& b)
{
    if (a == b || b.is(TypeKind::Void))
        return a;
    if (a.is(TypeKind::Void))
        return b;
    if (a.isNumber() && b.isNumber())
        return widerNumber(a, b);
    if (a.isTemporal() && b.isTemporal())
        return Type{TypeKind::Timestamp};
    if (a.isText() && a.kind == b.kind)
        return a.precision > b.precision ? a : b;
    const auto printable = [](const Type& type) {
        return type.isText() || type.isNumber() || type.isTemporal();
    };
    if ((a.isText() && printable(b)) || (b.isText() && printable(a)))
        return Type{TypeKind::String};
    if (!a.isNested() || a.kind != b.kind || a.children.size() != b.children.size())
        return std::nullopt;
    Type nested = a;
    for (size_t i = 0; i < a.children.size(); ++i) {
        const auto child = findCommon(a.children[i], b.children[i]);
        if (!child)
            return std::nullopt;
        nested.children[i] = *child;
    }
    return nested;
}

} // namespace

Result<ExpressionPtr> makeCast(const ExpressionPtr& value, const Type& type)
{
    const Type& from = value->type;
    if (from == type)
        return value;
    if (!isCastable(from, type))
        return fail("A value of type {} cannot be cast to {}", from.name(), type.name());
    const auto kernel = [from, type](const Datums& arguments,
                                     const CallContext& context) -> Result<Datum> {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, toArray(arguments[0], context.rows));
        return convert(values, from, type, context.tally);
    };
    return completeCall({.type = type,
                         .name = "cast",
                         .arguments = {value},
                         .kernel = kernel,
                         .mayComplain = findCommon(from, type) != type});
}

Result<Type> comparisonType(const Type& a, const Type& b)
{
    const auto& [low, high] = a.kind <= b.kind ? std::tie(a, b) : std::tie(b, a);
    if (high.is(TypeKind::Void))
        return Type{TypeKind::String};
    if (low.isText() && (high.isTemporal() || high.is(TypeKind::Binary)))
        return high;
    const bool lowIsNumeric = low.isNumber() || low.is(TypeKind::Boolean);
    if ((lowIsNumeric && (high.isText() || high.is(TypeKind::Timestamp))) ||
        (low.is(TypeKind::Boolean) && high.isNumber()))
        return Type{TypeKind::Double};
    if (const auto common = findCommon(a, b))
        return *common;
    return fail("A value of type {} cannot be compared with one of type {}. Cast one of them",
                a.name(), b.name());
}

Result<Type> commonType(const Type& a, const Type& b)
{
    if (const auto common = findCommon(a, b))
        return *common;
    return fail("No one type holds both {} and {}. Cast one of them", a.name(), b.name());
}

} // namespace bucketscope

#include "core/sql/Expr.h"

#include <utility>

namespace bucketscope::sql {

Expr Expr::name(std::string name)
{
    return {.kind = Kind::Name, .text = std::move(name)};
}

Expr Expr::star()
{
    return {.kind = Kind::Star};
}

Expr Expr::literal(Type type, std::string text)
{
    return {.kind = Kind::Literal, .text = std::move(text), .type = std::move(type)};
}

Expr Expr::string(std::string text)
{
    return literal({TypeKind::String}, std::move(text));
}

Expr Expr::integer(int64_t value)
{
    return literal({std::in_range<int32_t>(value) ? TypeKind::Int : TypeKind::BigInt},
                   std::to_string(value));
}

Expr Expr::call(std::string name, std::vector<Expr> arguments)
{
    return {.kind = Kind::Call, .text = std::move(name), .arguments = std::move(arguments)};
}

Expr Expr::cast(Expr value, Type type)
{
    Expr cast{.kind = Kind::Cast, .type = std::move(type)};
    cast.arguments.push_back(std::move(value));
    return cast;
}

} // namespace bucketscope::sql

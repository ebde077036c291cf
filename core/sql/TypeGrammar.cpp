#include "core/base/Text.h"
#include "core/sql/Grammar.h"

#include <algorithm>

namespace bucketscope::sql::grammar {
namespace {

TypeKind typeKind(Cursor& in)
{
    static const std::map<std::string_view, TypeKind> synonyms = {
        {"INTEGER", TypeKind::Int},
        {"NUMERIC", TypeKind::Decimal},
        {"LONG", TypeKind::BigInt},
        {"TIMESTAMP_NTZ", TypeKind::Timestamp}};
    in.refuseAny({"UNIONTYPE", "INTERVAL", "TIMESTAMP WITH LOCAL TIME ZONE"});
    if (in.accept("DOUBLE PRECISION"))
        return TypeKind::Double;
    const auto synonym = synonyms.find(in.word());
    const auto kind = synonym == synonyms.end() ? kindNamed(lowerCase(in.word())) : synonym->second;
    if (kind) {
        in.take();
        return *kind;
    }
    if (!in.sees(Token::Kind::Word))
        in.expected("a type such as INT or STRING");
    std::vector<std::string> names;
    for (int i = static_cast<int>(TypeKind::Boolean); i <= static_cast<int>(TypeKind::Struct); ++i)
        names.push_back(upperCase(kindName(static_cast<TypeKind>(i))));
    Cursor::reject(in.here(), fmt::format("Expected a type such as INT or STRING, but found {}.{}",
                                          in.word(), didYouMean(in.word(), names)));
}

int numberBetween(Cursor& in, std::string_view what, int low, int high)
{
    const Span span = in.here();
    const int64_t value = in.integer(fmt::format("the {}", what));
    if (value < low || value > high)
        Cursor::reject(span, fmt::format("The {} must be from {} to {}", what, low, high));
    return static_cast<int>(value);
}

Type decimal(Cursor& in)
{
    Type result = Type::decimal(10, 0);
    if (in.accept("(")) {
        result.precision = numberBetween(in, "precision of a DECIMAL", 1, Type::maxPrecision);
        if (in.accept(","))
            result.scale = numberBetween(in, "scale of this DECIMAL", 0, result.precision);
        in.expect(")");
    }
    return result;
}

Type boundedText(Cursor& in, TypeKind kind)
{
    const std::string name = upperCase(kindName(kind));
    if (!in.accept("("))
        in.expected(fmt::format("a length, as in {}(20)", name));
    const int longest = kind == TypeKind::Char ? 255 : 65535;
    const int length = numberBetween(in, "length of a " + name, 1, longest);
    in.expect(")");
    return {kind, length};
}

void structFields(Cursor& in, Type& result)
{
    do {
        const Span span = in.here();
        std::string name = in.anyName("a field name");
        if (std::ranges::count(result.fieldNames, name) > 0)
            Cursor::reject(span, fmt::format("Field {} is named twice", name));
        result.fieldNames.push_back(std::move(name));
        in.expect(":");
        result.children.push_back(type(in));
        if (in.accept("COMMENT"))
            in.string("a comment");
    } while (in.accept(","));
}

Type nested(Cursor& in, TypeKind kind)
{
    const Cursor::Level level(in);
    Type result{kind};
    in.expect("<");
    const Span first = in.here();
    if (kind == TypeKind::Struct)
        structFields(in, result);
    else
        result.children.push_back(type(in));
    if (kind == TypeKind::Map) {
        if (result.children[0].isNested())
            Cursor::reject(in.since(first), "The key of a MAP cannot be an ARRAY, MAP or STRUCT");
        in.expect(",");
        result.children.push_back(type(in));
    }
    in.expect(">");
    return result;
}

} // namespace

Type type(Cursor& in)
{
    const TypeKind kind = typeKind(in);
    if (kind == TypeKind::Decimal)
        return decimal(in);
    if (kind == TypeKind::Varchar || kind == TypeKind::Char)
        return boundedText(in, kind);
    return Type{kind}.isNested() ? nested(in, kind) : Type{kind};
}

} // namespace bucketscope::sql::grammar

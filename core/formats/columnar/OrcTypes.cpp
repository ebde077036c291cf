#include "core/base/Text.h"
#include "core/formats/columnar/OrcVectors.h"

#include <orc/Type.hh>

#include <algorithm>

namespace bucketscope {
namespace {

struct KindPair {
    TypeKind ours;
    orc::TypeKind theirs;
};

constexpr auto kinds = std::to_array<KindPair>({{TypeKind::Boolean, orc::BOOLEAN},
                                                {TypeKind::TinyInt, orc::BYTE},
                                                {TypeKind::SmallInt, orc::SHORT},
                                                {TypeKind::Int, orc::INT},
                                                {TypeKind::BigInt, orc::LONG},
                                                {TypeKind::Decimal, orc::DECIMAL},
                                                {TypeKind::Float, orc::FLOAT},
                                                {TypeKind::Double, orc::DOUBLE},
                                                {TypeKind::String, orc::STRING},
                                                {TypeKind::Varchar, orc::VARCHAR},
                                                {TypeKind::Char, orc::CHAR},
                                                {TypeKind::Binary, orc::BINARY},
                                                {TypeKind::Date, orc::DATE},
                                                {TypeKind::Timestamp, orc::TIMESTAMP},
                                                {TypeKind::Timestamp, orc::TIMESTAMP_INSTANT},
                                                {TypeKind::Array, orc::LIST},
                                                {TypeKind::Map, orc::MAP},
                                                {TypeKind::Struct, orc::STRUCT}});

} // namespace

Result<Type> hiveTypeOf(const orc::Type& type)
{
    const auto* found = std::ranges::find(kinds, type.getKind(), &KindPair::theirs);
    // Hive 0.11 wrote decimals with no precision, and a scale for each value.
    const bool isOddDecimal =
        type.getKind() == orc::DECIMAL &&
        (type.getPrecision() == 0 || type.getPrecision() > Type::maxPrecision);
    if (found == kinds.end() || isOddDecimal)
        return fail("The ORC type {} is not supported. Declare the table without this column",
                    type.toString());
    Type result{found->ours};
    if (result.is(TypeKind::Decimal))
        result =
            Type::decimal(static_cast<int>(type.getPrecision()), static_cast<int>(type.getScale()));
    if (result.is(TypeKind::Varchar) || result.is(TypeKind::Char))
        result.precision = static_cast<int>(type.getMaximumLength());
    for (uint64_t i = 0; i < type.getSubtypeCount(); ++i) {
        ARROW_ASSIGN_OR_RAISE(result.children.emplace_back(), hiveTypeOf(*type.getSubtype(i)));
        if (result.is(TypeKind::Struct))
            result.fieldNames.push_back(lowerCase(type.getFieldName(i)));
    }
    return result;
}

std::unique_ptr<orc::Type> orcTypeOf(const Type& type)
{
    if (type.is(TypeKind::Decimal))
        return orc::createDecimalType(type.precision, type.scale);
    if (type.is(TypeKind::Array))
        return orc::createListType(orcTypeOf(type.children[0]));
    if (type.is(TypeKind::Map))
        return orc::createMapType(orcTypeOf(type.children[0]), orcTypeOf(type.children[1]));
    if (type.is(TypeKind::Struct)) {
        auto result = orc::createStructType();
        for (size_t i = 0; i < type.children.size(); ++i)
            result->addStructField(type.fieldNames[i], orcTypeOf(type.children[i]));
        return result;
    }
    const auto* found = std::ranges::find(kinds, type.kind, &KindPair::ours);
    const orc::TypeKind kind = found == kinds.end() ? orc::STRING : found->theirs;
    return type.precision > 0 ? orc::createCharType(kind, type.precision)
                              : orc::createPrimitiveType(kind);
}

} // namespace bucketscope

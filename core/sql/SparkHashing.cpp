#include "core/sql/SparkHashing.h"

namespace bucketscope::sql {
namespace {

using Sql = std::string;
using fmt::format;

Sql low32(const Sql& number)
{
    return format("(({}) & 4294967295)", number);
}

/// Each step is an expression of `v`, the result of the one before, which is thus written once.
Sql through(const Sql& value, std::initializer_list<Sql> steps)
{
    Sql list = format("array({})", value);
    for (const Sql& step : steps)
        list = format("transform({}, v -> {})", list, step);
    return list + "[0]";
}

Sql numberOfHex(const Sql& digits)
{
    return format("CAST(conv({}, 16, 10) AS BIGINT)", digits);
}

Sql signedByte(const Sql& digits)
{
    return format("(({} ^ 128) - 128)", numberOfHex(digits));
}

/// `step` is an expression of the hash so far, `h`, and the hex digits `x` of the next `bytes`.
Sql overBytes(const Sql& hex, int bytes, int start, const Sql& step)
{
    return format("aggregate(regexp_extract_all({}, '{}', 0), {}L, (h, x) -> {})", hex,
                  Sql(size_t{2} * bytes, '.'), start, step);
}

/// A signed factor keeps the product within 64 bits.
Sql times(uint32_t factor)
{
    return low32(format("v * {}", static_cast<int32_t>(factor)));
}

Sql rotated(int bits)
{
    return low32(format("shiftleft(v, {}) | shiftright(v, {})", bits, 32 - bits));
}

Sql scrambled(const Sql& block)
{
    return through(block, {times(0xcc9e2d51), rotated(15), times(0x1b873593)});
}

/// As murmur::hive(), of the bytes that `hex` spells.
Sql murmur(const Sql& hex)
{
    const Sql block = numberOfHex("regexp_replace(x, '(..)(..)(..)(..)', '$4$3$2$1')");
    const Sql blocks =
        overBytes("v", 4, 104729,
                  through("h ^ " + scrambled(block), {rotated(13), low32("v * 5 + 3864292196")}));
    const Sql tail = through(
        "rpad(right(v, length(v) % 8), 6, '0')",
        {low32(format("{} ^ shiftleft({}, 8) ^ shiftleft({}, 16)", signedByte("substr(v, 1, 2)"),
                      signedByte("substr(v, 3, 2)"), signedByte("substr(v, 5, 2)")))});
    return through(hex, {format("{} ^ {} ^ (length(v) DIV 2)", blocks, scrambled(tail)),
                         "v ^ shiftright(v, 16)", times(0x85ebca6b), "v ^ shiftright(v, 13)",
                         times(0xc2b2ae35), "v ^ shiftright(v, 16)"});
}

Sql bigEndian(const Sql& number, int bytes)
{
    return format("right(lpad(hex(CAST({} AS BIGINT)), 16, '0'), {})", number, 2 * bytes);
}

Sql bitsOf(const Sql& value, const Type& type)
{
    return format("CAST(reflect({}, CAST({} AS {})) AS BIGINT)",
                  type.is(TypeKind::Float) ? "'java.lang.Float', 'floatToIntBits'"
                                           : "'java.lang.Double', 'doubleToLongBits'",
                  value, type.name());
}

/// `finish` is an expression of `d.digits` and `d.scale`, with no zeros left after the point.
Sql ofTrimmed(const Sql& value, const Type& type, const Sql& finish)
{
    return format("aggregate(array_repeat(0, {1}), named_struct('digits', CAST({0} * 1{2}BD AS "
                  "BIGINT), 'scale', {1}), (d, i) -> IF(d.digits % 10 = 0, named_struct('digits', "
                  "d.digits DIV 10, 'scale', d.scale - 1), d), d -> {3})",
                  value, type.scale, Sql(type.scale, '0'), finish);
}

Sql textBytes(const Sql& value, const Type& type)
{
    return format("hex({})", type.is(TypeKind::Char) ? format("rtrim({})", value) : value);
}

Sql hive1(const Sql& value, const Type& type)
{
    const Sql fold = low32("v ^ shiftright(v, 32)");
    switch (type.kind) {
    case TypeKind::BigInt:
        return through(format("CAST({} AS BIGINT)", value), {fold});
    case TypeKind::Float:
        return bitsOf(value, type);
    case TypeKind::Double:
        return through(bitsOf(value, type), {fold});
    case TypeKind::Date:
        return format("unix_date({})", value);
    case TypeKind::Timestamp:
        return through(format("unix_micros(CAST({} AS TIMESTAMP))", value),
                       {"shiftleft((v - pmod(v, 1000000)) DIV 1000000, 30) | "
                        "(pmod(v, 1000000) * 1000)",
                        fold});
    case TypeKind::Decimal:
        return ofTrimmed(value, type,
                         format("IF(d.digits < 0, -31, 31) * (31 * shiftright(abs(d.digits), 32) + "
                                "{}) + d.scale",
                                low32("abs(d.digits)")));
    default:
        return overBytes(textBytes(value, type), 1, type.is(TypeKind::String) ? 0 : 1,
                         low32("31 * h + " + signedByte("x")));
    }
}

Sql hive2(const Sql& value, const Type& type)
{
    switch (type.kind) {
    case TypeKind::SmallInt:
        return murmur(bigEndian(value, 2));
    case TypeKind::Int:
        return murmur(bigEndian(value, 4));
    case TypeKind::BigInt:
        return murmur(bigEndian(value, 8));
    case TypeKind::Float:
    case TypeKind::Double:
        return murmur(
            bigEndian(bitsOf(bitsOf(value, type), type), type.is(TypeKind::Float) ? 4 : 8));
    case TypeKind::Date:
        return murmur(bigEndian(format("unix_date({})", value), 4));
    case TypeKind::Decimal:
        return murmur(ofTrimmed(value, type,
                                format("regexp_replace({}, '^(00(?=[0-7])|FF(?=[89A-F]))*', '')",
                                       bigEndian("d.digits", 8))));
    default:
        return murmur(textBytes(value, type));
    }
}

} // namespace

Result<std::string> hiveHashInSpark(HashScheme scheme, const std::string& value, const Type& type)
{
    constexpr int longDigits = 18;
    const bool isHive1 = scheme == HashScheme::Hive1;
    if (type.isNested() || type.is(TypeKind::Void) ||
        (type.is(TypeKind::Decimal) && type.precision > longDigits) ||
        (!isHive1 && (type.is(TypeKind::Timestamp) || type.is(TypeKind::Binary)))) {
        return fail("Spark cannot work out the {} hash of a {}, so it would sample other rows. "
                    "Sample on another column.",
                    schemeName(scheme), type.name());
    }
    if (type.is(TypeKind::Boolean))
        return format("IF({}, 1, 0)", value);
    if (type.isInteger() && type.kind <= (isHive1 ? TypeKind::Int : TypeKind::TinyInt))
        return format("coalesce({}, 0)", value);
    return format("IF({} IS NULL, 0, {})", value, (isHive1 ? hive1 : hive2)(value, type));
}

} // namespace bucketscope::sql

#include "core/hash/BucketHash.h"

#include "core/hash/NestedParts.h"
#include "core/hash/ValueHash.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>

#include <bit>

namespace bucketscope {
namespace {

using namespace hashing;
using Hashes = std::vector<int32_t>;

template <typename Key, typename ValueAt>
void addRows(Hashes& hashes, const arrow::Array& column, ValueAt valueAt)
{
    const int64_t rows = column.length();
    int32_t* hash = hashes.data();
    if (column.null_count() == 0) {
        for (int64_t row = 0; row < rows; ++row)
            hash[row] = Key::add(hash[row], valueAt(row));
        return;
    }
    for (int64_t row = 0; row < rows; ++row)
        hash[row] =
            column.IsNull(row) ? Key::addNull(hash[row]) : Key::add(hash[row], valueAt(row));
}

template <typename Key, typename Stored, typename Value = Stored>
void addFixed(Hashes& hashes, const arrow::Array& column)
{
    const auto* values = column.data()->GetValues<Stored>(1);
    addRows<Key>(hashes, column, [values](int64_t row) { return Value{values[row]}; });
}

template <typename Key>
void addColumn(Hashes& hashes, const arrow::Array& column, const Type& type)
{
    switch (type.kind) {
    case TypeKind::Void:
        return addRows<Key>(hashes, column, [](int64_t) { return 0; });
    case TypeKind::Boolean:
        return addRows<Key>(hashes, column, [&](int64_t row) -> int8_t {
            return static_cast<const arrow::BooleanArray&>(column).Value(row) ? 1 : 0;
        });
    case TypeKind::TinyInt:
        return addFixed<Key, int8_t>(hashes, column);
    case TypeKind::SmallInt:
        return addFixed<Key, int16_t>(hashes, column);
    case TypeKind::Int:
    case TypeKind::Date:
        return addFixed<Key, int32_t>(hashes, column);
    case TypeKind::BigInt:
        return addFixed<Key, int64_t>(hashes, column);
    case TypeKind::Float:
        return addFixed<Key, float>(hashes, column);
    case TypeKind::Double:
        return addFixed<Key, double>(hashes, column);
    case TypeKind::Timestamp:
        return addFixed<Key, int64_t, Timestamp>(hashes, column);
    case TypeKind::Decimal:
        return addRows<Key>(hashes, column, [&](int64_t row) {
            Decimal value{0, type.precision, type.scale};
            std::memcpy(&value.unscaled,
                        static_cast<const arrow::FixedSizeBinaryArray&>(column).GetValue(row),
                        sizeof value.unscaled);
            return value;
        });
    default:
        return addRows<Key>(hashes, column, [&](int64_t row) {
            return Bytes{static_cast<const arrow::BinaryArray&>(column).GetView(row), type.kind};
        });
    }
}

template <typename Key>
Hashes hashWith(const std::vector<ArrayPtr>& columns, const std::vector<Type>& types)
{
    Hashes hashes(columns.front()->length(), Key::start);
    for (size_t i = 0; i < columns.size(); ++i)
        addColumn<Key>(hashes, *columns[i], types[i]);
    return hashes;
}

void addNested(Hashes& hashes, const arrow::Array& column, const Type& type)
{
    const NestedParts parts(column, type);
    const bool isMap = type.is(TypeKind::Map);
    const Hashes items = isMap ? hiveHash({parts.children[0]}, {type.children[0]})
                               : hiveHash(parts.children, type.children);
    const Hashes values = isMap ? hiveHash({parts.children[1]}, {type.children[1]}) : Hashes();
    addRows<HiveKey<Hive1>>(hashes, column, [&](int64_t row) {
        uint32_t hash = 0;
        for (int64_t item = parts.begin(row); item < parts.end(row); ++item)
            hash = isMap ? hash + (items[item] ^ values[item]) : 31 * hash + items[item];
        return static_cast<int32_t>(hash);
    });
}

} // namespace

Status checkHashable(HashScheme scheme, const Type& type)
{
    if (type.isNested())
        return fail("The {} hash cannot take a key of type {}. Use a column of a primitive type",
                    schemeName(scheme), type.name());
    if (scheme == HashScheme::Hive2 && type.is(TypeKind::Binary))
        return fail("The hive2 hash cannot take a key of type binary, because Hive's own result "
                    "does not depend on the value alone. Use a string key, or the hive1 hash");
    return Status::OK();
}

Hashes hiveHash(const std::vector<ArrayPtr>& columns, const std::vector<Type>& types)
{
    Hashes hashes(columns.front()->length());
    for (size_t i = 0; i < columns.size(); ++i) {
        if (types[i].isNested())
            addNested(hashes, *columns[i], types[i]);
        else
            addColumn<HiveKey<Hive1>>(hashes, *columns[i], types[i]);
    }
    return hashes;
}

Result<Hashes> hashKeys(HashScheme scheme, const std::vector<ArrayPtr>& columns,
                        const std::vector<Type>& types)
{
    for (const Type& type : types)
        ARROW_RETURN_NOT_OK(checkHashable(scheme, type));
    if (scheme == HashScheme::Hive1)
        return hiveHash(columns, types);
    if (scheme == HashScheme::Hive2)
        return hashWith<HiveKey<Hive2>>(columns, types);
    return hashWith<SparkKey>(columns, types);
}

void toBuckets(HashScheme scheme, int32_t bucketCount, std::span<int32_t> hashes)
{
    // Hive drops the sign bit. Spark keeps it, and lifts a negative remainder.
    const int32_t keptBits = scheme == HashScheme::Spark ? -1 : 0x7fffffff;
    if (std::has_single_bit<uint32_t>(bucketCount)) {
        for (int32_t& hash : hashes)
            hash &= bucketCount - 1;
        return;
    }
    // Two multiplications give the remainder of a division (Lemire, Kaser and Kurz).
    const uint64_t inverse = UINT64_MAX / bucketCount + 1;
    for (int32_t& hash : hashes) {
        const int32_t kept = hash & keptBits;
        const int32_t negative = kept >> 31;
        const uint64_t fraction = inverse * static_cast<uint32_t>(kept ^ negative);
        const auto remainder = static_cast<int32_t>((__uint128_t{fraction} * bucketCount) >> 64);
        hash = (remainder ^ negative) + (bucketCount & negative);
    }
}

Result<Hashes> bucketIds(HashScheme scheme, int32_t bucketCount,
                         const std::vector<ArrayPtr>& columns, const std::vector<Type>& types)
{
    if (bucketCount < 1)
        return fail("The number of buckets must be at least 1, not {}", bucketCount);
    ARROW_ASSIGN_OR_RAISE(Hashes ids, hashKeys(scheme, columns, types));
    toBuckets(scheme, bucketCount, ids);
    return ids;
}

} // namespace bucketscope

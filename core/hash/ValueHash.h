#pragma once

#include "core/hash/Digits.h"
#include "core/hash/Murmur.h"
#include "core/table/Type.h"

#include <cmath>

/// The hash of one value in each scheme. HiveKey and SparkKey say how the hash of a row starts, and
/// how it takes in a value or a NULL.
namespace bucketscope::hashing {

using digits::Int128;

struct Decimal {
    Int128 unscaled;
    int precision;
    int scale;

    /// Without trailing zeros after the point.
    Decimal trimmed() const
    {
        Decimal result = *this;
        for (; result.scale > 0 && result.unscaled % 10 == 0; --result.scale)
            result.unscaled /= 10;
        return result;
    }
};

struct Timestamp {
    int64_t micros;

    int64_t seconds() const { return digits::floorDivide(micros, digits::microsPerSecond); }
    int64_t nanos() const { return digits::floorModulo(micros, digits::microsPerSecond) * 1000; }
};

struct Bytes {
    std::string_view bytes;
    TypeKind kind;

    std::string_view unpadded() const
    {
        return kind == TypeKind::Char ? bytes.substr(0, bytes.find_last_not_of(' ') + 1) : bytes;
    }
};

inline int32_t bitsOf(float value)
{
    return std::isnan(value) ? 0x7fc00000 : std::bit_cast<int32_t>(value);
}

inline int64_t bitsOf(double value)
{
    return std::isnan(value) ? 0x7ff8000000000000 : std::bit_cast<int64_t>(value);
}

template <typename T>
std::string_view littleEndian(const T& value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// The last `count` bytes of the value, highest first.
inline std::string bigEndian(Int128 value, int count)
{
    std::string bytes(count, '\0');
    for (int i = count; i-- > 0; value >>= 8)
        bytes[i] = static_cast<char>(value);
    return bytes;
}

/// Java's BigInteger.toByteArray().
inline std::string shortestBytes(Int128 value)
{
    int count = 1;
    for (Int128 rest = (value < 0 ? ~value : value) >> 7; rest != 0; rest >>= 8)
        ++count;
    return bigEndian(value, count);
}

struct Hive1 {
    static uint32_t of(int32_t value) { return value; }
    static uint32_t of(int64_t value) { return static_cast<uint32_t>(value >> 32 ^ value); }
    static uint32_t of(float value) { return bitsOf(value); }
    static uint32_t of(double value) { return of(bitsOf(value)); }
    static uint32_t of(Timestamp value) { return of(value.seconds() << 30 | value.nanos()); }

    static uint32_t of(Bytes value)
    {
        uint32_t hash = value.kind == TypeKind::String ? 0 : 1;
        for (const char byte : value.unpadded())
            hash = 31 * hash + murmur::signExtended(byte);
        return hash;
    }

    static uint32_t of(Decimal value)
    {
        value = value.trimmed();
        uint32_t hash = 0;
        for (int shift = 96; shift >= 0; shift -= 32)
            hash = 31 * hash + static_cast<uint32_t>(digits::magnitude(value.unscaled) >> shift);
        return 31 * (value.unscaled < 0 ? -hash : hash) + value.scale;
    }
};

struct Hive2 {
    static uint32_t of(int8_t value) { return int32_t{value}; }
    static uint32_t of(int16_t value) { return murmur::hive(bigEndian(value, 2)); }
    static uint32_t of(int32_t value)
    {
        return murmur::hive(littleEndian(__builtin_bswap32(value)));
    }
    static uint32_t of(int64_t value)
    {
        return murmur::hive(littleEndian(__builtin_bswap64(value)));
    }
    // Hive converts the bit pattern, as a number, back to floating point.
    static uint32_t of(float value) { return of(bitsOf(static_cast<float>(bitsOf(value)))); }
    static uint32_t of(double value) { return of(bitsOf(static_cast<double>(bitsOf(value)))); }
    static uint32_t of(Bytes value) { return murmur::hive(value.unpadded()); }
    static uint32_t of(Decimal value)
    {
        return murmur::hive(shortestBytes(value.trimmed().unscaled));
    }

    /// Of the bytes that Hive's TimestampWritable holds.
    static uint32_t of(Timestamp value)
    {
        int64_t reversed = 0;
        for (int64_t place = 0, rest = value.nanos(); place < 9; ++place, rest /= 10)
            reversed = reversed * 10 + rest % 10;
        const int64_t high = value.seconds() >> 31;
        const int64_t moreFollows = high != 0 || reversed != 0 ? int64_t{1} << 31 : 0;
        std::string packed = bigEndian((value.seconds() & 0x7fffffff) | moreFollows, 4);
        if (high != 0)
            packed += variableLength(-reversed - 1) + variableLength(high);
        else if (reversed != 0)
            packed += variableLength(reversed);
        return murmur::hive(packed);
    }

    /// Hadoop's VInt.
    static std::string variableLength(int64_t value)
    {
        if (value >= -112 && value <= 127)
            return bigEndian(value, 1);
        const auto size = static_cast<uint64_t>(value < 0 ? ~value : value);
        const int count = (static_cast<int>(std::bit_width(size)) + 7) / 8;
        return bigEndian((value < 0 ? -120 : -112) - count, 1) + bigEndian(size, count);
    }
};

template <typename Version>
struct HiveKey {
    static constexpr uint32_t start = 0;
    static uint32_t addNull(uint32_t hash) { return 31 * hash; }
    template <typename T>
    static uint32_t add(uint32_t hash, T value)
    {
        return 31 * hash + Version::of(value);
    }
};

struct SparkKey {
    static constexpr uint32_t start = 42;
    static uint32_t addNull(uint32_t hash) { return hash; }
    static uint32_t add(uint32_t hash, int32_t value)
    {
        return murmur::spark(littleEndian(value), hash);
    }
    static uint32_t add(uint32_t hash, int64_t value)
    {
        return murmur::spark(littleEndian(value), hash);
    }
    static uint32_t add(uint32_t hash, float value)
    {
        return add(hash, value == 0 ? 0 : bitsOf(value));
    }
    static uint32_t add(uint32_t hash, double value)
    {
        return add(hash, value == 0 ? 0 : bitsOf(value));
    }
    static uint32_t add(uint32_t hash, Timestamp value) { return add(hash, value.micros); }
    static uint32_t add(uint32_t hash, Bytes value) { return murmur::spark(value.bytes, hash); }
    static uint32_t add(uint32_t hash, Decimal value)
    {
        if (value.precision <= 18)
            return add(hash, static_cast<int64_t>(value.unscaled));
        return murmur::spark(shortestBytes(value.unscaled), hash);
    }
};

} // namespace bucketscope::hashing

#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

/// MurmurHash3 x86_32. Hive and Spark each treat the last one to three bytes in their own way.
namespace bucketscope::murmur {

static_assert(std::endian::native == std::endian::little);

inline uint32_t scramble(uint32_t block)
{
    return std::rotl(block * 0xcc9e2d51U, 15) * 0x1b873593U;
}

inline uint32_t mix(uint32_t hash, uint32_t block)
{
    return std::rotl(hash ^ scramble(block), 13) * 5 + 0xe6546b64U;
}

inline uint32_t finish(uint32_t hash, size_t length)
{
    hash ^= static_cast<uint32_t>(length);
    hash = (hash ^ hash >> 16) * 0x85ebca6bU;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
    return hash ^ hash >> 16;
}

inline uint32_t mixBlocks(uint32_t hash, std::string_view bytes)
{
    for (size_t i = 0; i + 4 <= bytes.size(); i += 4) {
        uint32_t block = 0;
        std::memcpy(&block, bytes.data() + i, 4);
        hash = mix(hash, block);
    }
    return hash;
}

/// A Java byte is signed.
inline uint32_t signExtended(char byte)
{
    return (static_cast<uint32_t>(static_cast<unsigned char>(byte)) ^ 0x80U) - 0x80U;
}

inline uint32_t hive(std::string_view bytes)
{
    constexpr uint32_t seed = 104729;
    uint32_t tail = 0;
    for (size_t i = bytes.size() & ~size_t{3}; i < bytes.size(); ++i)
        tail ^= signExtended(bytes[i]) << (i % 4 * 8);
    return finish(mixBlocks(seed, bytes) ^ scramble(tail), bytes.size());
}

inline uint32_t spark(std::string_view bytes, uint32_t seed)
{
    uint32_t hash = mixBlocks(seed, bytes);
    for (size_t i = bytes.size() & ~size_t{3}; i < bytes.size(); ++i)
        hash = mix(hash, signExtended(bytes[i]));
    return finish(hash, bytes.size());
}

} // namespace bucketscope::murmur

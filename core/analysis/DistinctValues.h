#pragma once

#include "core/base/KeyTable.h"

#include <bit>
#include <optional>

namespace bucketscope {

/// Estimates how many different hashes it was given, typically within 1%.
class HyperLogLog {
public:
    /// All bits of each hash are well mixed.
    template <typename Hashes>
    void add(Hashes&& hashes)
    {
        uint8_t* registers = m_registers.data();
        for (const uint64_t hash : hashes) {
            uint8_t& longest = registers[hash >> (64 - indexBits)];
            const uint64_t rest = hash << indexBits | 1U << (indexBits - 1);
            // Counting zeros is slow, and seldom needed.
            if (rest <= UINT64_MAX >> longest) [[unlikely]]
                longest = std::countl_zero(rest) + 1;
        }
    }
    void merge(const HyperLogLog& other);
    int64_t count() const;

private:
    static constexpr int indexBits = 14;

    std::vector<uint8_t> m_registers = std::vector<uint8_t>(size_t{1} << indexBits);
};

/// Counts the different values of a primitive column: exactly while they fit in some memory, and
/// then by estimate.
class DistinctValues {
public:
    explicit DistinctValues(int64_t memoryBytes) : m_memoryBytes(memoryBytes) {}

    /// `values` holds no NULL.
    Status add(const ArrayPtr& values);
    bool isExact() const { return m_exact.has_value(); }
    int64_t count() const;

    struct Commonest {
        ArrayPtr values;
        std::vector<int64_t> rows;
    };
    /// The commonest first. Only while the count is exact, and above 0.
    Result<Commonest> commonest(size_t limit) const;

private:
    struct Exact {
        KeyTable numbers;
        std::vector<Batch> values; ///< In the order of their numbers.
        std::vector<int64_t> rows;
        int64_t bytes = 0; ///< Besides those of `numbers`.
    };

    void sketch(const arrow::Array& values);

    int64_t m_memoryBytes;
    std::optional<Exact> m_exact = Exact();
    HyperLogLog m_sketch;
};

} // namespace bucketscope

#pragma once

#include "core/base/KeyTable.h"

#include <bit>
#include <optional>

namespace bucketscope {

/// Estimates how many different hashes it was given, typically within 1%.
class HyperLogLog {
public:
    /// All bits of `hash` are well mixed.
    void add(uint64_t hash)
    {
        uint8_t& longest = m_registers[hash >> (64 - indexBits)];
        if (const int run = std::countl_zero(hash << indexBits | 1U) + 1; run > longest)
            longest = run;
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

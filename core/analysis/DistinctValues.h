#pragma once

#include "core/base/KeyTable.h"

#include <optional>

namespace bucketscope {

/// Counts the different values of a primitive column: exactly while they fit in some memory, and
/// then by HyperLogLog, which is typically within 1%.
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
    static constexpr int indexBits = 14;

    struct Exact {
        KeyTable numbers;
        std::vector<Batch> values; ///< In the order of their numbers.
        std::vector<int64_t> rows;
        int64_t bytes = 0; ///< Besides those of `numbers`.
    };

    void sketch(const arrow::Array& values);

    int64_t m_memoryBytes;
    std::optional<Exact> m_exact = Exact();
    std::vector<uint8_t> m_registers;
};

} // namespace bucketscope

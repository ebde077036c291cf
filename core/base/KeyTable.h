#pragma once

#include "core/base/Batch.h"

namespace bucketscope {

/// Numbers the distinct keys of rows, from 0 in order of first sight. NULL is a value like any
/// other, as is NaN. Unlike Arrow's Grouper, it can be searched by many threads at once.
/// Key columns are of primitive types; with none, all rows have one key.
class KeyTable {
public:
    static constexpr uint32_t absent = UINT32_MAX;

    /// Each row's number. The rows whose key is new are appended to `newRows`.
    std::vector<uint32_t> insert(const Batch& keys, std::vector<int32_t>& newRows);
    /// Each row's number, or `absent`.
    std::vector<uint32_t> find(const Batch& keys) const;

    size_t size() const { return m_size; }
    int64_t bytes() const;

    /// Equal for rows with equal keys, and unrelated to where a table keeps them.
    static std::vector<uint32_t> scatter(const Batch& keys);

private:
    struct Encoded;
    struct Slot {
        uint64_t word = 0; ///< The key if it fits, or else its hash.
        uint32_t length = 0;
        uint32_t number = absent;
    };

    size_t locate(const Encoded& keys, size_t row) const;
    /// Of the keys that are there, with few branches that depend on them.
    void lookUp(const Encoded& keys, uint32_t* numbers) const;
    bool hasBytes(uint32_t number, const Encoded& keys, size_t row) const;
    uint32_t add(const Encoded& keys, size_t row, Slot& slot);
    void grow();

    std::vector<Slot> m_slots = std::vector<Slot>(64);
    int m_shift = 64 - 6;
    size_t m_size = 0;
    std::string m_longKeys;
    std::vector<size_t> m_longKeyOffsets; ///< By number, as far as the last long key.
};

} // namespace bucketscope

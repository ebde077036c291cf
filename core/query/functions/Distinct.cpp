#include "core/query/functions/Distinct.h"

#include "core/query/expression/SortKeys.h"
#include "core/query/functions/Lists.h"

#include <arrow/array/array_nested.h>
#include <arrow/compute/cast.h>
#include <arrow/util/byte_size.h>

namespace bucketscope::functions {
namespace {

using Text = std::string_view;

/// A set of pairs of a group and a value, where the value is one word or any bytes.
class SeenSet {
public:
    void prefetch(uint32_t group, uint64_t word) const
    {
        __builtin_prefetch(&m_slots[home(group, word)]);
    }

    /// Whether the pair is new. `word` is the value itself, or else the hash of `bytes`.
    bool insert(uint32_t group, uint64_t word, std::optional<Text> bytes)
    {
        size_t at = home(group, word);
        for (; m_slots[at].number != 0; at = (at + 1) & (m_slots.size() - 1)) {
            const Slot& slot = m_slots[at];
            if (slot.word == word && slot.group == group && (!bytes || bytesOf(slot) == *bytes))
                return false;
        }
        m_slots[at] = {word, group, ++m_count};
        if (bytes)
            m_ends.push_back(m_bytes.append(*bytes).size());
        if (m_count > m_slots.size() / 8 * 5)
            doubleSlots();
        return true;
    }

    int64_t bytes() const
    {
        return static_cast<int64_t>(m_slots.size() * sizeof(Slot) + m_bytes.capacity() +
                                    m_ends.capacity() * sizeof(size_t));
    }

private:
    struct Slot {
        uint64_t word;
        uint32_t group;
        uint32_t number; ///< From 1; 0 in an empty slot.
    };

    size_t home(uint32_t group, uint64_t word) const
    {
        constexpr uint64_t golden = 0x9E3779B97F4A7C15;
        const uint64_t mixed = (word + group * golden) * golden;
        return (mixed ^ mixed >> 32) * golden >> m_shift;
    }

    Text bytesOf(const Slot& slot) const
    {
        return {m_bytes.data() + m_ends[slot.number - 1], m_bytes.data() + m_ends[slot.number]};
    }

    void doubleSlots()
    {
        const std::vector<Slot> old = std::exchange(m_slots, std::vector<Slot>(m_slots.size() * 2));
        --m_shift;
        for (const Slot& slot : old) {
            if (slot.number == 0)
                continue;
            size_t at = home(slot.group, slot.word);
            while (m_slots[at].number != 0)
                at = (at + 1) & (m_slots.size() - 1);
            m_slots[at] = slot;
        }
    }

    int m_shift = 60;
    std::vector<Slot> m_slots = std::vector<Slot>(size_t{1} << (64 - m_shift));
    uint32_t m_count = 0;
    std::string m_bytes;
    std::vector<size_t> m_ends = {0};
};

/// One array, of bigints or of bytes, whose values are equal where the rows are.
Result<ArrayPtr> keysOf(const std::vector<ArrayPtr>& columns)
{
    if (columns.size() > 1) {
        ARROW_ASSIGN_OR_RAISE(
            const ArrayPtr rows,
            arrow::StructArray::Make(columns, std::vector<std::string>(columns.size())));
        return sortKeys(rows);
    }
    ARROW_ASSIGN_OR_RAISE(const Datum standIns, comparable(columns[0]));
    ArrayPtr keys = standIns.make_array();
    const auto id = keys->type_id();
    if (arrow::is_base_binary_like(id))
        return keys;
    if (arrow::is_decimal(id))
        return sortKeys(keys);
    if (id == arrow::Type::DATE32) {
        ARROW_ASSIGN_OR_RAISE(keys, keys->View(arrow::int32()));
    }
    return arrow::compute::Cast(*keys, arrow::int64());
}

/// Keeps the first of each set of equal rows, and hands them on only at the end, because a merge
/// may yet bring an earlier one.
class Distinct final : public Accumulator {
public:
    explicit Distinct(std::unique_ptr<Accumulator> inner) : m_inner(std::move(inner)) {}

    void grow(size_t groupCount) override { m_inner->grow(groupCount); }

    Status add(const std::vector<ArrayPtr>& arguments, std::span<const uint32_t> groups) override
    {
        ARROW_ASSIGN_OR_RAISE(const std::vector<int32_t> rows, newRows(arguments, groups));
        if (rows.empty())
            return Status::OK();
        Chunk& chunk = m_chunks.emplace_back();
        chunk.groups.reserve(rows.size());
        for (const int32_t row : rows)
            chunk.groups.push_back(groups[row]);
        m_chunkBytes += std::ssize(rows) * int64_t{sizeof(uint32_t)};
        for (const ArrayPtr& argument : arguments) {
            ARROW_ASSIGN_OR_RAISE(chunk.columns.emplace_back(), takeItems(argument, rows));
            m_chunkBytes += arrow::util::TotalBufferSize(*chunk.columns.back());
        }
        return Status::OK();
    }

    Status merge(Accumulator& later, std::span<const uint32_t> groups) override
    {
        for (const Chunk& chunk : static_cast<const Distinct&>(later).m_chunks) {
            std::vector<uint32_t> ours = chunk.groups;
            for (uint32_t& group : ours)
                group = groups[group];
            ARROW_RETURN_NOT_OK(add(chunk.columns, ours));
        }
        return Status::OK();
    }

    Result<ArrayPtr> finish() override
    {
        m_seen = {};
        for (const Chunk& chunk : std::exchange(m_chunks, {}))
            ARROW_RETURN_NOT_OK(m_inner->add(chunk.columns, chunk.groups));
        return m_inner->finish();
    }

    int64_t bytes() const override { return m_seen.bytes() + m_chunkBytes + m_inner->bytes(); }

private:
    struct Chunk {
        std::vector<ArrayPtr> columns;
        std::vector<uint32_t> groups;
    };

    Result<std::vector<int32_t>> newRows(const std::vector<ArrayPtr>& arguments,
                                         std::span<const uint32_t> groups)
    {
        const int64_t count = std::ssize(groups);
        ARROW_ASSIGN_OR_RAISE(const Rows rows,
                              Rows::of({arguments.begin(), arguments.end()}, count));
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr keys, keysOf(arguments));
        const bool hasBytes = keys->type_id() != arrow::Type::INT64;
        Datum hashed = keys;
        if (hasBytes) {
            const auto hash = [](Text key) { return static_cast<int64_t>(std::hash<Text>()(key)); };
            ARROW_ASSIGN_OR_RAISE(hashed, mapValues({keys}, count, hash));
        }
        const Reader<uint64_t> words(*hashed.array());
        const Reader<Text> texts(*keys->data());
        constexpr int64_t lookAhead = 16;
        std::vector<int32_t> fresh;
        for (const auto [begin, end] : rows.runs) {
            for (int64_t row = begin; row < end; ++row) {
                if (row + lookAhead < count)
                    m_seen.prefetch(groups[row + lookAhead], words[row + lookAhead]);
                if (m_seen.insert(groups[row], words[row],
                                  hasBytes ? std::optional(texts[row]) : std::nullopt))
                    fresh.push_back(static_cast<int32_t>(row));
            }
        }
        return fresh;
    }

    std::unique_ptr<Accumulator> m_inner;
    SeenSet m_seen;
    std::vector<Chunk> m_chunks;
    int64_t m_chunkBytes = 0;
};

} // namespace

MakeAccumulator overDistinctRows(MakeAccumulator makeInner)
{
    return [makeInner = std::move(makeInner)] { return std::make_unique<Distinct>(makeInner()); };
}

} // namespace bucketscope::functions

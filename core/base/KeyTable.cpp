#include "core/base/KeyTable.h"

#include "core/base/Gather.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace bucketscope {
namespace {

constexpr uint32_t nullLength = UINT32_MAX;
constexpr size_t wordBytes = sizeof(uint64_t);
/// Keys are taken so many at a time, which stay in the CPU's nearest cache.
constexpr size_t chunkRows = 1024;

bool isLong(uint32_t length)
{
    return length > wordBytes && length != nullLength;
}

uint64_t mixed(uint64_t hash, uint64_t word)
{
    const uint64_t product = (hash ^ word) * 0x9e3779b97f4a7c15;
    return product ^ product >> 32;
}

size_t homeOf(uint64_t word, int shift)
{
    // The keys of one bucket share a remainder, which a single multiplication would not hide.
    return (mixed(0, word) * 0xd6e8feb86659fd93) >> shift;
}

uint64_t wordAt(const char* bytes)
{
    uint64_t word = 0;
    std::memcpy(&word, bytes, wordBytes);
    return word;
}

inline uint64_t hashOf(std::string_view longBytes)
{
    uint64_t hash = longBytes.size();
    for (size_t at = 0; at + wordBytes < longBytes.size(); at += wordBytes)
        hash = mixed(hash, wordAt(longBytes.data() + at));
    return mixed(hash, wordAt(longBytes.data() + longBytes.size() - wordBytes));
}

/// Tells apart any two strings of the same length up to eight. `isPadded` says that a whole word
/// can be read from their start.
inline uint64_t wordOf(std::string_view bytes, bool isPadded)
{
    if (bytes.size() > wordBytes)
        return hashOf(bytes);
    // Two shifts, because one of 64 bits is not defined.
    if (isPadded) [[likely]]
        return wordAt(bytes.data()) & ~(UINT64_MAX << 4 * bytes.size() << 4 * bytes.size());
    uint64_t word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), wordBytes);
    return word;
}

/// Some rows of a chunk.
struct Rows {
    std::array<uint16_t, chunkRows> rows;
    size_t count = 0;

    /// Lists `rowAt(i)` for each i below `end` whose row passes. The answers gather in a register,
    /// because a branch or a store that depended on each would make the CPU wait for it.
    template <typename RowAt, typename Passes>
    void keep(size_t end, RowAt rowAt, Passes passes)
    {
        count = 0;
        for (size_t first = 0; first < end; first += 64) {
            uint64_t passed = 0;
            for (size_t i = std::min(end, first + 64); i-- > first;)
                passed = passed * 2 + static_cast<uint64_t>(passes(rowAt(i)));
            for (; passed != 0; passed &= passed - 1)
                rows[count++] = static_cast<uint16_t>(rowAt(first + std::countr_zero(passed)));
        }
    }
};

uint64_t wordOf(double value)
{
    return std::bit_cast<uint64_t>(std::isnan(value) ? double{NAN} : value + 0.0);
}

} // namespace

/// A chunk of keys, each as a word and a length, with its bytes too where they do not fit the word.
struct KeyTable::Encoded {
    size_t rows = 0;
    std::vector<uint64_t> words;
    std::vector<uint32_t> lengths;
    std::vector<const char*> starts;
    bool mayBeLong = false;
    std::vector<Encoded> parts;
    std::vector<char> joined;

    /// Calls `use` with each chunk of the keys, and its first row.
    template <typename Use>
    static void forEach(const Batch& keys, Use use)
    {
        const auto count = static_cast<size_t>(keys->num_rows());
        Encoded chunk;
        for (size_t first = 0; first < count; first += chunkRows) {
            chunk.resize(std::min(chunkRows, count - first));
            if (keys->num_columns() == 1)
                chunk.encode(*keys->columns()[0], first);
            else
                chunk.encodeAll(keys->columns(), first);
            use(chunk, first);
        }
    }

    void resize(size_t count)
    {
        rows = count;
        words.resize(rows);
        lengths.assign(rows, wordBytes);
        starts.resize(rows);
    }

    void encode(const arrow::Array& column, size_t first)
    {
        encodeValues(column, first);
        if (column.null_count() == 0)
            return;
        for (size_t row = 0; row < rows; ++row) {
            if (column.IsNull(static_cast<int64_t>(first + row))) {
                words[row] = 0;
                lengths[row] = nullLength;
            }
        }
    }

    /// A key of several columns is the length and the word or bytes of each in turn.
    void encodeAll(const std::vector<ArrayPtr>& columns, size_t first)
    {
        const auto width = [](uint32_t length) { return isLong(length) ? length : wordBytes; };
        size_t total = 0;
        parts.resize(columns.size());
        for (size_t i = 0; i < columns.size(); ++i) {
            parts[i].resize(rows);
            parts[i].encode(*columns[i], first);
            for (const uint32_t length : parts[i].lengths)
                total += sizeof length + width(length);
        }
        joined.resize(total + wordBytes);
        char* end = joined.data();
        encodeBytes(
            [&](size_t row) {
                const char* start = end;
                for (const Encoded& column : parts) {
                    const uint32_t length = column.lengths[row];
                    std::memcpy(end, &length, sizeof length);
                    if (isLong(length))
                        std::memcpy(end + sizeof length, column.starts[row], length);
                    else
                        std::memcpy(end + sizeof length, &column.words[row], wordBytes);
                    end += sizeof length + width(length);
                }
                return std::string_view(start, end - start);
            },
            true);
    }

    template <typename BytesAt>
    void encodeBytes(BytesAt bytesAt, bool isPadded)
    {
        size_t longest = 0;
        for (size_t row = 0, end = rows; row < end; ++row) {
            const std::string_view bytes = bytesAt(row);
            words[row] = wordOf(bytes, isPadded);
            lengths[row] = static_cast<uint32_t>(bytes.size());
            starts[row] = bytes.data();
            longest = std::max(longest, bytes.size());
        }
        mayBeLong = longest > wordBytes;
    }

    template <typename Stored>
    void encodeNumbers(const arrow::Array& column, size_t first)
    {
        const Stored* values = column.data()->GetValues<Stored>(1) + first;
        std::transform(values, values + rows, words.data(), [](Stored value) -> uint64_t {
            if constexpr (std::is_floating_point_v<Stored>)
                return wordOf(value);
            else
                return value;
        });
    }

    void encodeValues(const arrow::Array& column, size_t first)
    {
        const auto at = [first](size_t row) { return static_cast<int64_t>(first + row); };
        switch (column.type_id()) {
        case arrow::Type::BOOL:
            for (size_t row = 0; row < rows; ++row)
                words[row] = static_cast<const arrow::BooleanArray&>(column).Value(at(row)) ? 1 : 0;
            return;
        case arrow::Type::INT8:
            return encodeNumbers<uint8_t>(column, first);
        case arrow::Type::INT16:
            return encodeNumbers<uint16_t>(column, first);
        case arrow::Type::INT32:
        case arrow::Type::DATE32:
            return encodeNumbers<uint32_t>(column, first);
        case arrow::Type::INT64:
        case arrow::Type::TIMESTAMP:
            return encodeNumbers<uint64_t>(column, first);
        case arrow::Type::FLOAT:
            return encodeNumbers<float>(column, first);
        case arrow::Type::DOUBLE:
            return encodeNumbers<double>(column, first);
        case arrow::Type::DECIMAL128: {
            const auto& decimals = static_cast<const arrow::FixedSizeBinaryArray&>(column);
            return encodeBytes([&](size_t row) { return decimals.GetView(at(row)); }, true);
        }
        case arrow::Type::STRING:
        case arrow::Type::BINARY: {
            const TextValues texts(column);
            return encodeBytes([=](size_t row) { return texts.at(at(row)); },
                               texts.canRead(at(rows - 1), wordBytes));
        }
        default:
            return;
        }
    }
};

inline bool KeyTable::hasBytes(uint32_t number, const Encoded& keys, size_t row) const
{
    const uint32_t length = keys.lengths[row];
    if (!isLong(length))
        return true;
    const char* ours = &m_longKeys[m_longKeyOffsets[number]];
    const char* theirs = keys.starts[row];
    const size_t last = length - wordBytes;
    uint64_t differing = wordAt(ours + last) ^ wordAt(theirs + last);
    for (size_t at = 0; at < last; at += wordBytes)
        differing |= wordAt(ours + at) ^ wordAt(theirs + at);
    return differing == 0;
}

inline size_t KeyTable::locate(const Encoded& keys, size_t row) const
{
    const uint64_t word = keys.words[row];
    const uint32_t length = keys.lengths[row];
    for (size_t at = homeOf(word, m_shift);; at = (at + 1) & (m_slots.size() - 1)) {
        const Slot& slot = m_slots[at];
        if (slot.number == absent ||
            (slot.word == word && slot.length == length && hasBytes(slot.number, keys, row)))
            return at;
    }
}

void KeyTable::lookUp(const Encoded& keys, uint32_t* numbers) const
{
    // Each round tries one slot for every key that is still open, so the CPU fetches many at once.
    const Slot* slots = m_slots.data();
    const uint64_t* words = keys.words.data();
    const uint32_t* lengths = keys.lengths.data();
    const size_t last = m_slots.size() - 1;
    std::array<uint32_t, chunkRows> homes;
    for (size_t row = 0, rows = keys.rows; row < rows; ++row) {
        homes[row] = static_cast<uint32_t>(homeOf(words[row], m_shift));
        __builtin_prefetch(slots + homes[row]);
    }
    const auto tryRow = [&](size_t row, size_t distance) {
        const Slot slot = slots[(homes[row] + distance) & last];
        const bool differs = ((slot.word ^ words[row]) | (slot.length ^ lengths[row])) != 0;
        numbers[row] = slot.number;
        return static_cast<int>(differs) & static_cast<int>(slot.number != absent);
    };
    Rows open;
    open.keep(keys.rows, std::identity(), [&](size_t row) { return tryRow(row, 0); });
    for (size_t distance = 1; open.count > 0; ++distance) {
        open.keep(
            open.count, [&](size_t i) { return open.rows[i]; },
            [&](size_t row) { return tryRow(row, distance); });
    }
    for (size_t row = 0; keys.mayBeLong && row < keys.rows; ++row) {
        if (numbers[row] != absent && !hasBytes(numbers[row], keys, row)) [[unlikely]]
            numbers[row] = m_slots[locate(keys, row)].number;
    }
}

uint32_t KeyTable::add(const Encoded& keys, size_t row, Slot& slot)
{
    const auto number = static_cast<uint32_t>(m_size++);
    slot = {keys.words[row], keys.lengths[row], number};
    if (isLong(slot.length)) {
        m_longKeyOffsets.resize(m_size, m_longKeys.size());
        m_longKeys.append(keys.starts[row], slot.length);
    }
    // A small table is kept emptier, because there a collision costs more than the space.
    if (m_size * (m_size < 4096 ? 8 : 2) > m_slots.size())
        grow();
    return number;
}

void KeyTable::grow()
{
    const std::vector<Slot> old = std::exchange(m_slots, std::vector<Slot>(m_slots.size() * 2));
    --m_shift;
    for (const Slot& slot : old) {
        if (slot.number == absent)
            continue;
        size_t at = homeOf(slot.word, m_shift);
        while (m_slots[at].number != absent)
            at = (at + 1) & (m_slots.size() - 1);
        m_slots[at] = slot;
    }
}

std::vector<uint32_t> KeyTable::insert(const Batch& keys, std::vector<int32_t>& newRows)
{
    std::vector<uint32_t> numbers(keys->num_rows());
    if (keys->num_columns() == 0 && m_size > 0)
        return numbers;
    Encoded::forEach(keys, [&](const Encoded& chunk, size_t first) {
        uint32_t* found = &numbers[first];
        lookUp(chunk, found);
        if (std::reduce(found, found + chunk.rows, 0U, std::bit_or()) != absent)
            return;
        Rows unknown;
        unknown.keep(chunk.rows, std::identity(), [=](size_t row) { return found[row] == absent; });
        for (const size_t row : std::span(unknown.rows).first(unknown.count)) {
            Slot& slot = m_slots[locate(chunk, row)];
            if (slot.number == absent)
                newRows.push_back(static_cast<int32_t>(first + row));
            found[row] = slot.number == absent ? add(chunk, row, slot) : slot.number;
        }
    });
    return numbers;
}

std::vector<uint32_t> KeyTable::find(const Batch& keys) const
{
    std::vector<uint32_t> numbers(keys->num_rows());
    Encoded::forEach(keys,
                     [&](const Encoded& chunk, size_t first) { lookUp(chunk, &numbers[first]); });
    return numbers;
}

int64_t KeyTable::bytes() const
{
    return static_cast<int64_t>(m_slots.size() * sizeof(Slot) + m_longKeys.capacity() +
                                m_longKeyOffsets.capacity() * sizeof(size_t));
}

std::vector<uint32_t> KeyTable::scatter(const Batch& keys)
{
    std::vector<uint32_t> hashes(keys->num_rows());
    Encoded::forEach(keys, [&](const Encoded& chunk, size_t first) {
        for (size_t row = 0; row < chunk.rows; ++row)
            hashes[first + row] =
                static_cast<uint32_t>(mixed(0, chunk.words[row]) * 0xff51afd7ed558ccd >> 32);
    });
    return hashes;
}

} // namespace bucketscope

#include "core/base/KeyTable.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include <cmath>
#include <cstring>

namespace bucketscope {
namespace {

constexpr uint32_t nullLength = UINT32_MAX;
constexpr size_t wordBytes = sizeof(uint64_t);
constexpr size_t prefetchDistance = 12;

bool isLong(uint32_t length)
{
    return length > wordBytes && length != nullLength;
}

uint64_t mixed(uint64_t hash, uint64_t word)
{
    const uint64_t product = (hash ^ word) * 0x9e3779b97f4a7c15;
    return product ^ product >> 32;
}

uint64_t hashOf(std::string_view longBytes)
{
    uint64_t hash = longBytes.size();
    uint64_t word = 0;
    for (size_t at = 0; at < longBytes.size(); at += wordBytes) {
        std::memcpy(&word, longBytes.data() + std::min(at, longBytes.size() - wordBytes),
                    wordBytes);
        hash = mixed(hash, word);
    }
    return hash;
}

/// Tells apart any two strings of the same length up to eight, with no loop over their bytes.
uint64_t wordOf(std::string_view bytes)
{
    const size_t size = bytes.size();
    if (size > wordBytes)
        return hashOf(bytes);
    if (size >= sizeof(uint32_t)) {
        uint32_t head = 0;
        uint32_t tail = 0;
        std::memcpy(&head, bytes.data(), sizeof head);
        std::memcpy(&tail, bytes.data() + size - sizeof tail, sizeof tail);
        return uint64_t{tail} << 32 | head;
    }
    const auto byte = [&](size_t at) { return uint64_t{static_cast<uint8_t>(bytes[at])}; };
    return size == 0 ? 0 : byte(0) | byte(size / 2) << 8 | byte(size - 1) << 16;
}

uint64_t wordOf(double value)
{
    return std::bit_cast<uint64_t>(std::isnan(value) ? double{NAN} : value + 0.0);
}

} // namespace

/// Each row's key as a word and a length, with its bytes too where they do not fit the word.
struct KeyTable::Encoded {
    std::vector<uint64_t> words;
    std::vector<uint32_t> lengths;
    std::vector<const char*> starts;
    std::vector<char> joined;

    explicit Encoded(const arrow::Array& column)
        : words(column.length()), lengths(column.length(), wordBytes)
    {
        encode(column);
        for (int64_t row = 0; column.null_count() > 0 && row < column.length(); ++row) {
            if (column.IsNull(row)) {
                words[row] = 0;
                lengths[row] = nullLength;
            }
        }
    }

    /// A key of several columns is the length and the word or bytes of each in turn.
    Encoded(const std::vector<Encoded>& columns, size_t rows) : words(rows), lengths(rows)
    {
        const auto width = [](uint32_t length) { return isLong(length) ? length : wordBytes; };
        size_t total = 0;
        for (const Encoded& column : columns) {
            for (const uint32_t length : column.lengths)
                total += sizeof length + width(length);
        }
        joined.resize(total);
        char* end = joined.data();
        encodeBytes([&](size_t row) {
            const char* start = end;
            for (const Encoded& column : columns) {
                const uint32_t length = column.lengths[row];
                std::memcpy(end, &length, sizeof length);
                if (isLong(length))
                    std::memcpy(end + sizeof length, column.starts[row], length);
                else
                    std::memcpy(end + sizeof length, &column.words[row], wordBytes);
                end += sizeof length + width(length);
            }
            return std::string_view(start, end - start);
        });
    }

    static Encoded of(const Batch& keys)
    {
        if (keys->num_columns() == 1)
            return Encoded(*keys->column(0));
        std::vector<Encoded> columns;
        for (const ArrayPtr& column : keys->columns())
            columns.emplace_back(*column);
        return {columns, static_cast<size_t>(keys->num_rows())};
    }

    template <typename BytesAt>
    void encodeBytes(BytesAt bytesAt)
    {
        starts.resize(words.size());
        for (size_t row = 0; row < words.size(); ++row) {
            const std::string_view bytes = bytesAt(row);
            words[row] = wordOf(bytes);
            lengths[row] = static_cast<uint32_t>(bytes.size());
            starts[row] = bytes.data();
        }
    }

    template <typename Stored>
    void encodeNumbers(const arrow::Array& column)
    {
        const Stored* values = column.data()->GetValues<Stored>(1);
        for (size_t row = 0; row < words.size(); ++row) {
            if constexpr (std::is_floating_point_v<Stored>)
                words[row] = wordOf(values[row]);
            else
                words[row] = values[row];
        }
    }

    void encode(const arrow::Array& column)
    {
        switch (column.type_id()) {
        case arrow::Type::BOOL:
            for (size_t row = 0; row < words.size(); ++row)
                words[row] = static_cast<const arrow::BooleanArray&>(column).Value(row) ? 1 : 0;
            return;
        case arrow::Type::INT8:
            return encodeNumbers<uint8_t>(column);
        case arrow::Type::INT16:
            return encodeNumbers<uint16_t>(column);
        case arrow::Type::INT32:
        case arrow::Type::DATE32:
            return encodeNumbers<uint32_t>(column);
        case arrow::Type::INT64:
        case arrow::Type::TIMESTAMP:
            return encodeNumbers<uint64_t>(column);
        case arrow::Type::FLOAT:
            return encodeNumbers<float>(column);
        case arrow::Type::DOUBLE:
            return encodeNumbers<double>(column);
        case arrow::Type::DECIMAL128:
            return encodeBytes([&](size_t row) {
                return static_cast<const arrow::FixedSizeBinaryArray&>(column).GetView(row);
            });
        case arrow::Type::STRING:
        case arrow::Type::BINARY:
            return encodeBytes([&](size_t row) {
                return static_cast<const arrow::BinaryArray&>(column).GetView(row);
            });
        default:
            return;
        }
    }
};

inline size_t KeyTable::home(uint64_t word) const
{
    // The keys of one bucket share a remainder, which a single multiplication would not hide.
    return (mixed(0, word) * 0xd6e8feb86659fd93) >> m_shift;
}

inline size_t KeyTable::locate(const Encoded& keys, size_t row) const
{
    if (row + prefetchDistance < keys.words.size())
        __builtin_prefetch(&m_slots[home(keys.words[row + prefetchDistance])]);
    const uint64_t word = keys.words[row];
    const uint32_t length = keys.lengths[row];
    for (size_t at = home(word);; at = (at + 1) & (m_slots.size() - 1)) {
        const Slot& slot = m_slots[at];
        if (slot.number == absent)
            return at;
        if (slot.word == word && slot.length == length &&
            (!isLong(length) || std::memcmp(&m_longKeys[m_longKeyOffsets[slot.number]],
                                            keys.starts[row], length) == 0))
            return at;
    }
}

void KeyTable::grow()
{
    const std::vector<Slot> old = std::exchange(m_slots, std::vector<Slot>(m_slots.size() * 2));
    --m_shift;
    for (const Slot& slot : old) {
        if (slot.number == absent)
            continue;
        size_t at = home(slot.word);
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
    const Encoded encoded = Encoded::of(keys);
    // A small table is kept emptier, because there a collision costs more than the space.
    const auto isFull = [this] { return m_size * (m_size < 4096 ? 8 : 2) > m_slots.size(); };
    for (size_t row = 0; row < numbers.size(); ++row) {
        Slot& slot = m_slots[locate(encoded, row)];
        if (slot.number != absent) {
            numbers[row] = slot.number;
            continue;
        }
        numbers[row] = static_cast<uint32_t>(m_size++);
        slot = {encoded.words[row], encoded.lengths[row], numbers[row]};
        if (isLong(slot.length)) {
            m_longKeyOffsets.resize(m_size, m_longKeys.size());
            m_longKeys.append(encoded.starts[row], slot.length);
        }
        newRows.push_back(static_cast<int32_t>(row));
        if (isFull())
            grow();
    }
    return numbers;
}

std::vector<uint32_t> KeyTable::find(const Batch& keys) const
{
    const Encoded encoded = Encoded::of(keys);
    std::vector<uint32_t> numbers(keys->num_rows());
    for (size_t row = 0; row < numbers.size(); ++row)
        numbers[row] = m_slots[locate(encoded, row)].number;
    return numbers;
}

int64_t KeyTable::bytes() const
{
    return static_cast<int64_t>(m_slots.size() * sizeof(Slot) + m_longKeys.capacity() +
                                m_longKeyOffsets.capacity() * sizeof(size_t));
}

std::vector<uint32_t> KeyTable::scatter(const Batch& keys)
{
    const Encoded encoded = Encoded::of(keys);
    std::vector<uint32_t> hashes(keys->num_rows());
    for (size_t row = 0; row < hashes.size(); ++row)
        hashes[row] = static_cast<uint32_t>((encoded.words[row] * 0xff51afd7ed558ccd) >> 32);
    return hashes;
}

} // namespace bucketscope

#include "core/formats/columnar/ParquetOutline.h"

#include <arrow/io/interfaces.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace bucketscope {
namespace {

/// Steps through Thrift's compact protocol. After a fault it stands at the end, and is not sound.
class ThriftCursor {
public:
    enum Kind { Stop, True, False, Byte, Short, Int, Long, Double, Binary, List, Set, Map, Struct };

    explicit ThriftCursor(std::string_view bytes) : m_at(bytes.begin()), m_end(bytes.end()) {}

    bool isSound() const { return m_isSound; }

    int64_t integer()
    {
        const uint64_t zigzag = varint();
        return static_cast<int64_t>((zigzag >> 1) ^ -(zigzag & 1));
    }

    /// `visit` gets each field's id and kind, and reads or skips its value.
    template <typename Visit>
    void eachField(Visit visit)
    {
        uint64_t id = 0;
        for (uint8_t header = byte(); header != Stop; header = byte()) {
            id = header >> 4 != 0 ? id + (header >> 4) : static_cast<uint64_t>(integer());
            visit(id, header & 15);
        }
    }

    /// The same for the items of a list.
    template <typename Visit>
    void eachItem(Visit visit)
    {
        const uint8_t header = byte();
        const int kind = header & 15;
        for (uint64_t left = header >> 4 == 15 ? varint() : header >> 4; left > 0 && m_isSound;
             --left)
            visit(kind == True || kind == False ? Byte : kind);
    }

    void skip(int kind, int depth = 0)
    {
        if (kind >= Short && kind <= Long)
            varint();
        else if (kind == Binary)
            advance(varint());
        else if (kind != True && kind != False)
            skipOther(kind, depth);
    }

    /// Skips a value, and returns its bytes.
    std::string_view take(int kind)
    {
        const char* start = m_at;
        skip(kind);
        return {start, m_at};
    }

private:
    void skipOther(int kind, int depth)
    {
        constexpr int deepest = 16;
        if (kind == Byte || kind == Double)
            advance(kind == Byte ? 1 : sizeof(double));
        else if (kind == Struct && depth < deepest)
            eachField([&](uint64_t /*id*/, int field) { skip(field, depth + 1); });
        else if (kind == List && depth < deepest)
            eachItem([&](int item) { skip(item, depth + 1); });
        else
            giveUp(); // A footer has no sets or maps.
    }

    uint8_t byte()
    {
        if (m_at < m_end)
            return *m_at++;
        giveUp();
        return Stop;
    }

    uint64_t varint()
    {
        uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const uint8_t next = byte();
            value |= uint64_t{next & 127U} << shift;
            if (next < 128)
                return value;
        }
        giveUp();
        return 0;
    }

    void advance(uint64_t bytes)
    {
        if (std::cmp_greater(bytes, m_end - m_at))
            giveUp();
        else
            m_at += bytes;
    }

    void giveUp()
    {
        m_at = m_end;
        m_isSound = false;
    }

    const char* m_at;
    const char* m_end;
    bool m_isSound = true;
};

// The ids of fields in Parquet's FileMetaData. A RowGroup has its count under the same id.
constexpr uint64_t schemaId = 2;
constexpr uint64_t rowsId = 3;
constexpr uint64_t rowGroupsId = 4;
constexpr uint64_t propertiesId = 5;

/// None if a group's count is negative or the sum overflows.
std::optional<int64_t> rowsOfGroups(ThriftCursor& cursor)
{
    int64_t total = 0;
    bool isSane = true;
    cursor.eachItem([&](int item) {
        isSane = isSane && item == ThriftCursor::Struct;
        cursor.eachField([&](uint64_t id, int kind) {
            if (id != rowsId || kind != ThriftCursor::Long)
                return cursor.skip(kind);
            const int64_t rows = cursor.integer();
            isSane = isSane && rows >= 0 && !__builtin_add_overflow(total, rows, &total);
        });
    });
    return isSane ? std::optional(total) : std::nullopt;
}

std::optional<ParquetOutline> outlineOf(std::string_view footer)
{
    ThriftCursor cursor(footer);
    std::string_view schema;
    std::string_view properties; // Arrow's own types are among them.
    std::optional<int64_t> statedRows;
    std::optional<int64_t> rows;
    cursor.eachField([&](uint64_t id, int kind) {
        if (id == schemaId)
            schema = cursor.take(kind);
        else if (id == propertiesId)
            properties = cursor.take(kind);
        else if (id == rowsId && kind == ThriftCursor::Long)
            statedRows = cursor.integer();
        else if (id == rowGroupsId && kind == ThriftCursor::List)
            rows = rowsOfGroups(cursor);
        else
            cursor.skip(kind);
    });
    if (!cursor.isSound() || schema.empty() || !rows || rows != statedRows)
        return std::nullopt;
    const std::hash<std::string_view> hash;
    return ParquetOutline{*rows, 31 * hash(schema) + hash(properties)};
}

} // namespace

std::optional<ParquetOutline> outlineParquet(Storage& storage, const std::string& path,
                                             int64_t bytes)
{
    constexpr std::string_view magic = "PAR1";
    constexpr int64_t trailerBytes = 8; // The footer's length, and the magic.
    constexpr int64_t longestFooter = 64 << 20;
    const auto file = storage.openRead(path);
    const auto readEnd = [&](char* buffer, int64_t count) {
        return file.ok() && (*file)->ReadAt(bytes - count, count, buffer).ValueOr(0) == count;
    };
    std::array<char, 4096> guess;
    const std::string_view end(guess.data(), std::min<int64_t>(bytes, guess.size()));
    if (bytes < trailerBytes || !readEnd(guess.data(), std::ssize(end)) || !end.ends_with(magic))
        return std::nullopt;
    uint32_t length = 0;
    std::memcpy(&length, end.end() - trailerBytes, sizeof(length));
    const int64_t wanted = length + trailerBytes;
    if (wanted <= std::ssize(end))
        return outlineOf(end.substr(end.size() - wanted, length));
    if (wanted > std::min(bytes, longestFooter))
        return std::nullopt;
    std::string footer(wanted, '\0');
    if (!readEnd(footer.data(), wanted))
        return std::nullopt;
    return outlineOf(std::string_view(footer).substr(0, length));
}

} // namespace bucketscope

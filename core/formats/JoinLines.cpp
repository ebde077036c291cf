#include "core/formats/JoinLines.h"

#include "core/base/Gather.h"
#include "core/formats/TextColumn.h"

namespace bucketscope {
namespace {

/// Text that every line repeats. Most is a byte or two, and is then copied as one word.
class Mark {
public:
    explicit Mark(std::string_view text) : m_text(text)
    {
        text.copy(reinterpret_cast<char*>(&m_word), sizeof m_word);
    }

    char* copy(char* to) const
    {
        std::memcpy(to, &m_word, sizeof m_word);
        if (m_text.size() > sizeof m_word) [[unlikely]]
            m_text.copy(to, m_text.size());
        return to + m_text.size();
    }

private:
    std::string_view m_text;
    uint64_t m_word = 0;
};

struct Cells {
    Mark before;
    TextValues texts;
    const arrow::Array* nullable; ///< Null when none is NULL.
};

} // namespace

LineShape LineShape::separated(size_t columns, char separator, std::string null, std::string end)
{
    LineShape shape{std::vector(columns, std::string(1, separator)), std::move(null),
                    std::move(end)};
    if (columns > 0)
        shape.beforeCells[0].clear();
    return shape;
}

Result<ArrayPtr> joinLines(const std::vector<ArrayPtr>& cells, int64_t rows, const LineShape& shape)
{
    std::vector<Cells> columns;
    int64_t room = rows * std::ssize(shape.end);
    for (size_t i = 0; i < cells.size(); ++i) {
        const arrow::BinaryArray& texts = asTexts(cells[i]);
        columns.push_back({Mark(shape.beforeCells[i]), TextValues(texts),
                           texts.null_count() > 0 ? &texts : nullptr});
        room += texts.total_values_length() + rows * std::ssize(shape.beforeCells[i]) +
                texts.null_count() * std::ssize(shape.null);
    }
    ARROW_ASSIGN_OR_RAISE(const TextRoom lines, TextRoom::allocate(rows, room));
    const Mark null(shape.null);
    const Mark end(shape.end);
    int32_t* offsets = lines.offsets();
    char* const first = lines.bytes();
    char* out = first;
    for (int64_t row = 0; row < rows; ++row) {
        offsets[row] = static_cast<int32_t>(out - first);
        for (const auto& [before, texts, nullable] : columns) {
            out = before.copy(out);
            out = nullable && nullable->IsNull(row) ? null.copy(out) : texts.copy(row, out);
        }
        out = end.copy(out);
    }
    return lines.finish(out, arrow::utf8());
}

} // namespace bucketscope

#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"
#include "core/transfer/Encoders.h"

#include <arrow/record_batch.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

namespace bucketscope::transfer {
namespace {

struct Cell {
    std::string text;
    size_t width = 0; ///< On a terminal.
};

using Row = std::vector<Cell>;

size_t widthOf(UChar32 character)
{
    if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0)
        return 0;
    const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

/// Control characters are spelled out, so that a value can neither break its row nor command the
/// terminal.
Cell cellOf(std::string_view text)
{
    const auto characters = icu::UnicodeString::fromUTF8(text);
    Cell cell;
    for (int32_t i = 0; i < characters.length(); i = characters.moveIndex32(i, 1)) {
        const UChar32 character = characters.char32At(i);
        if (u_charType(character) == U_CONTROL_CHAR) {
            const std::string escape = character == '\n'   ? "\\n"
                                       : character == '\t' ? "\\t"
                                                           : fmt::format("\\x{:02X}", character);
            cell.text += escape;
            cell.width += escape.size();
        } else {
            icu::UnicodeString(character).toUTF8String(cell.text);
            cell.width += widthOf(character);
        }
    }
    return cell;
}

class AlignedTable {
public:
    AlignedTable(const Schema& schema, const TextSink& sink) : m_schema(schema), m_sink(sink)
    {
        Row& header = m_waiting.emplace_back();
        for (const Column& column : schema)
            header.push_back(cellOf(column.name));
    }

    Status add(const Batch& batch)
    {
        constexpr size_t rowsToMeasure = 1000;
        const size_t first = m_waiting.size();
        m_waiting.resize(first + batch->num_rows());
        for (int i = 0; i < batch->num_columns(); ++i) {
            ARROW_ASSIGN_OR_RAISE(const auto texts,
                                  formatValues(batch->column(i), m_schema[i].type));
            for (int64_t row = 0; row < batch->num_rows(); ++row) {
                m_waiting[first + row].push_back(
                    cellOf(texts->IsNull(row) ? "NULL" : asTexts(texts).GetView(row)));
            }
        }
        return m_waiting.size() < rowsToMeasure ? Status::OK() : flush();
    }

    Status flush()
    {
        if (m_widths.empty())
            measure();
        std::string text;
        for (const Row& row : std::exchange(m_waiting, {}))
            appendLine(row, text);
        return m_sink(text);
    }

private:
    void measure()
    {
        // One long value should not push all the other rows apart.
        constexpr size_t widest = 120;
        Row rule;
        for (size_t i = 0; i < m_schema.size(); ++i) {
            size_t width = 0;
            for (const Row& row : m_waiting)
                width = std::max(width, std::min(row[i].width, widest));
            m_widths.push_back(width);
            rule.push_back({std::string(width, '-'), width});
        }
        m_waiting.insert(m_waiting.begin() + 1, std::move(rule));
    }

    void appendLine(const Row& row, std::string& text) const
    {
        for (size_t i = 0; i < row.size(); ++i) {
            const bool isLast = i + 1 == row.size();
            const size_t gap = m_widths[i] - std::min(m_widths[i], row[i].width);
            const size_t before = m_schema[i].type.isNumber() ? gap : 0;
            text.append(before, ' ').append(row[i].text);
            text.append(isLast ? 0 : gap - before + 2, ' ');
        }
        text += '\n';
    }

    const Schema& m_schema;
    const TextSink& m_sink;
    std::vector<Row> m_waiting;
    std::vector<size_t> m_widths;
};

} // namespace

Result<int64_t> writeAligned(const Schema& schema, const BatchStream& rows, const TextSink& sink)
{
    AlignedTable table(schema, sink);
    int64_t count = 0;
    ARROW_RETURN_NOT_OK(forEachBatch(rows, [&](const Batch& batch) {
        count += batch->num_rows();
        return table.add(batch);
    }));
    ARROW_RETURN_NOT_OK(table.flush());
    return count;
}

} // namespace bucketscope::transfer

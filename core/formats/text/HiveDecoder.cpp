#include "core/base/Columns.h"
#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"
#include "core/formats/text/Decoder.h"
#include "core/formats/text/LineCopy.h"

#include <arrow/array/array_nested.h>

#include <algorithm>
#include <unordered_set>

namespace bucketscope {
namespace {

using Fields = std::vector<Field>;

class HiveDecoder : public LineDecoder {
public:
    HiveDecoder(const Dialect& dialect, const Schema& columns, Tally& tally)
        : m_dialect(dialect), m_columns(columns), m_tally(tally)
    {
    }

    Result<int64_t> split(std::string_view lines) override
    {
        m_run = lines;
        m_nestedSurplus = {};
        if (const int64_t room = std::ssize(lines) + scan::padding; room > m_room) {
            m_room = room + room / 16;
            ARROW_ASSIGN_OR_RAISE(m_marks, arrow::AllocateBuffer(m_room * sizeof(int32_t)));
            ARROW_ASSIGN_OR_RAISE(m_lines, arrow::AllocateBuffer(m_room * sizeof(scan::Line)));
        }
        return scan::markFields(lines, m_dialect.delimiter(), m_dialect.escape,
                                m_marks->mutable_data_as<int32_t>(),
                                m_lines->mutable_data_as<scan::Line>());
    }

    Result<ArrayPtr> column(int position, int64_t firstRow, int64_t rows) override
    {
        return columnOf(position, linesAt(firstRow, rows));
    }

    Result<ArrayPtr> lines(const LineFormat& target, int64_t firstRow, int64_t rows,
                           const std::map<int, ArrayPtr>& known) override
    {
        const MarkedLines all{m_run, m_marks->data_as<int32_t>(), linesAt(firstRow, rows),
                              m_dialect.delimiter()};
        return copyLines(all, target, [&](const std::vector<int32_t>& some) -> Result<ArrayPtr> {
            std::vector<scan::Line> picked(some.size());
            std::ranges::transform(some, picked.begin(), [&](int row) { return all.lines[row]; });
            std::vector<ArrayPtr> values;
            for (int i = 0; i < std::ssize(target.columns); ++i) {
                ARROW_ASSIGN_OR_RAISE(values.emplace_back(),
                                      known.contains(i) ? takeValues(known.at(i), toArray(some))
                                                        : columnOf(i, picked));
            }
            return target.encode(makeBatch(std::move(values), std::ssize(some)));
        });
    }

    Field surplus(int64_t rows) const override
    {
        if (m_dialect.lastTakesRest)
            return m_nestedSurplus;
        const auto* marks = m_marks->data_as<int32_t>();
        for (const auto [first, end] : linesAt(0, rows)) {
            for (int64_t mark = first + std::ssize(m_columns); mark < end; ++mark) {
                const Field field = unlessMarker(
                    Field(m_run.data() + marks[mark] + 1, m_run.data() + marks[mark + 1]));
                if (!field.empty())
                    return field;
            }
        }
        return m_nestedSurplus;
    }

private:
    void leaveOut(Field field) const
    {
        if (m_nestedSurplus.empty())
            m_nestedSurplus = field;
    }

    std::span<const scan::Line> linesAt(int64_t firstRow, int64_t rows) const
    {
        return {m_lines->data_as<scan::Line>() + firstRow, static_cast<size_t>(rows)};
    }

    Result<ArrayPtr> columnOf(int position, std::span<const scan::Line> lines)
    {
        const auto* marks = m_marks->data_as<int32_t>();
        const scan::Line* line = lines.data();
        const bool takesRest = m_dialect.lastTakesRest && position + 1 == std::ssize(m_columns);
        const char* text = m_run.data();
        const std::string_view marker = m_dialect.nullMarker;
        m_fields.resize(lines.size());
        for (Field& field : m_fields) {
            const auto [first, end] = *line++;
            const int32_t before = first + position;
            field = before >= end ? Field()
                                  : unlessMarker({text + marks[before] + 1,
                                                  text + marks[takesRest ? end : before + 1]},
                                                 marker);
        }
        return decode(m_fields, m_columns[position].type, 1);
    }

    /// The first byte of a field can always be read, for a separator follows even an empty one.
    static Field unlessMarker(Field field, std::string_view marker)
    {
        const bool mayBe = marker.empty() || *field.data() == marker.front();
        return mayBe && field == marker ? Field() : field;
    }

    Field unlessMarker(Field field) const
    {
        return isNull(field) ? field : unlessMarker(field, m_dialect.nullMarker);
    }

    /// Cuts off the text up to the next separator. After the last part, `rest` is NULL.
    Field takePart(Field& rest, size_t level) const
    {
        for (size_t i = 0; i < rest.size(); ++i) {
            if (rest[i] == m_dialect.separators[level]) {
                const Field part = rest.substr(0, i);
                rest.remove_prefix(i + 1);
                return part;
            }
            if (rest[i] == m_dialect.escape)
                ++i;
        }
        return std::exchange(rest, Field());
    }

    /// `level` is that of the first separator that the values may use.
    Result<ArrayPtr> decode(Fields& fields, const Type& type, size_t level) const
    {
        if (type.is(TypeKind::Struct))
            return decodeStructs(fields, type, level);
        if (type.isNested())
            return decodeCollections(fields, type, level);
        if (type.isText() && m_dialect.escape)
            return decodeEscaped(fields, type);
        if (type.is(TypeKind::Boolean) && m_dialect.shortBooleans) {
            for (Field& field : fields) {
                if (field.size() == 1 && field.find_first_of("1tT0fF") == 0)
                    field = field.find_first_of("1tT") == 0 ? "true" : "false";
            }
        }
        return parseFields(fields, type, m_tally);
    }

    Result<ArrayPtr> decodeEscaped(const Fields& fields, const Type& type) const
    {
        const char escape = *m_dialect.escape;
        ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, parseFields(fields, {TypeKind::String}, m_tally));
        if (!holdsAny(texts, {&escape, 1}))
            return fitTexts(texts, type);
        ARROW_ASSIGN_OR_RAISE(texts, mapTexts(texts, [escape](std::string_view text) {
                                  return unescaped(text, escape);
                              }));
        return fitTexts(texts, type);
    }

    static std::string unescaped(std::string_view text, char escape)
    {
        std::string plain;
        for (size_t i = 0; i < text.size(); ++i) {
            if (text[i] != escape || i + 1 == text.size())
                plain += text[i];
            else if (const char next = text[++i]; next == 'n' || next == 'r')
                plain += next == 'n' ? '\n' : '\r';
            else
                plain += next;
        }
        return plain;
    }

    Result<ArrayPtr> decodeStructs(const Fields& fields, const Type& type, size_t level) const
    {
        Fields rests = fields;
        Fields parts(fields.size());
        std::vector<ArrayPtr> children;
        for (const Type& child : type.children) {
            const bool takesRest = m_dialect.lastTakesRest && &child == &type.children.back();
            for (size_t row = 0; row < fields.size(); ++row)
                parts[row] = unlessMarker(takesRest ? rests[row] : takePart(rests[row], level));
            ARROW_ASSIGN_OR_RAISE(children.emplace_back(), decode(parts, child, level + 1));
        }
        for (Field& rest : rests) {
            while (!m_dialect.lastTakesRest && !rest.empty())
                leaveOut(unlessMarker(takePart(rest, level)));
        }
        ARROW_ASSIGN_OR_RAISE(const Validity validity, validityOf(fields));
        return std::make_shared<arrow::StructArray>(type.toArrow(), std::ssize(fields), children,
                                                    validity.bits, validity.nulls);
    }

    Result<ArrayPtr> decodeCollections(const Fields& fields, const Type& type, size_t level) const
    {
        const bool isMap = type.is(TypeKind::Map);
        std::vector<int32_t> offsets = {0};
        Fields items;
        Fields keys;
        for (const Field field : fields) {
            for (Field rest = field.empty() ? Field() : field; !isNull(rest);) {
                Field item = takePart(rest, level);
                if (isMap)
                    keys.push_back(unlessMarker(takePart(item, level + 1)));
                items.push_back(unlessMarker(item));
            }
            offsets.push_back(static_cast<int32_t>(items.size()));
        }
        ARROW_ASSIGN_OR_RAISE(const Validity validity, validityOf(fields));
        if (!isMap) {
            ARROW_ASSIGN_OR_RAISE(const auto elements, decode(items, type.children[0], level + 1));
            return std::make_shared<arrow::ListArray>(type.toArrow(), std::ssize(fields),
                                                      arrow::Buffer::FromVector(std::move(offsets)),
                                                      elements, validity.bits, validity.nulls);
        }
        ARROW_RETURN_NOT_OK(dropBadKeys(offsets, keys, items, type.children[0], level + 2));
        ARROW_ASSIGN_OR_RAISE(const auto keyArray, decode(keys, type.children[0], level + 2));
        ARROW_ASSIGN_OR_RAISE(const auto itemArray, decode(items, type.children[1], level + 2));
        return std::make_shared<arrow::MapArray>(
            type.toArrow(), std::ssize(fields), arrow::Buffer::FromVector(std::move(offsets)),
            keyArray, itemArray, validity.bits, validity.nulls);
    }

    /// Entries with a NULL key go, and of those with the same key the first stays.
    Status dropBadKeys(std::vector<int32_t>& offsets, Fields& keys, Fields& values,
                       const Type& keyType, size_t level) const
    {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr parsed, decode(keys, keyType, level));
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr printed, formatValues(parsed, keyType));
        int32_t kept = 0;
        int32_t entry = 0;
        for (int32_t& end : offsets) {
            std::unordered_set<std::string_view> seen;
            for (; entry < end; ++entry) {
                if (printed->IsValid(entry) &&
                    seen.insert(asTexts(printed).GetView(entry)).second) {
                    keys[kept] = keys[entry];
                    values[kept++] = values[entry];
                } else {
                    leaveOut(values[entry]);
                }
            }
            end = kept;
        }
        keys.resize(kept);
        values.resize(kept);
        return Status::OK();
    }

    const Dialect& m_dialect;
    const Schema& m_columns;
    Tally& m_tally;
    std::string_view m_run;
    int64_t m_room = 0;
    std::shared_ptr<arrow::Buffer> m_marks;
    std::shared_ptr<arrow::Buffer> m_lines;
    Fields m_fields;
    mutable Field m_nestedSurplus;
};

} // namespace

std::unique_ptr<LineDecoder> makeHiveDecoder(const Dialect& dialect, const Schema& columns,
                                             Tally& tally)
{
    return std::make_unique<HiveDecoder>(dialect, columns, tally);
}

} // namespace bucketscope

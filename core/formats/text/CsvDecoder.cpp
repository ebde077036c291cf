#include "core/base/Text.h"
#include "core/formats/ParseValue.h"
#include "core/formats/PrintValue.h"
#include "core/formats/text/Decoder.h"

#include <deque>

namespace bucketscope {
namespace {

/// Spark writes `2024-03-01T10:20:30.000+01:00`. The result is in UTC, in Hive's form.
std::optional<std::string> plainTimestamp(Field field)
{
    constexpr size_t dateLength = 10;
    std::string text(field);
    if (text.size() <= dateLength)
        text += " 00:00:00";
    if (const size_t mark = text.find('T'); mark != std::string::npos)
        text[mark] = ' ';
    const size_t zoneAt = std::min(text.find_first_of("Z+-", dateLength), text.size());
    const std::string zone = text.substr(zoneAt);
    text.resize(zoneAt);
    const auto local = parse::timestamp(text, parse::Overflow::Refuse);
    if (!local)
        return std::nullopt;
    if (zone.empty() || zone == "Z")
        return text;
    const auto hours = toNumber<uint8_t>(zone.substr(1, 2));
    const auto minutes = zone.size() > 3 ? toNumber<uint8_t>(zone.substr(zone.size() - 2)) : 0;
    if (!hours || !minutes || zone.size() > 6)
        return std::nullopt;
    const int64_t shift = (*hours * 60 + *minutes) * 60 * digits::microsPerSecond;
    return print::text(print::timestamp, local->micros + (zone[0] == '-' ? shift : -shift));
}

/// Both CSV formats. Lines are cut before quotes are looked at, as Hive and Spark cut them.
class CsvDecoder : public Decoder {
public:
    CsvDecoder(const Dialect& dialect, const Schema& columns, Tally& tally)
        : m_dialect(dialect), m_columns(columns), m_tally(tally)
    {
    }

    Result<int64_t> split(std::string_view lines) override
    {
        // Unquoting only ever shortens, so fields can point into this while it fills.
        m_unquoted.resize(lines.size());
        m_out = m_unquoted.data();
        m_fields.clear();
        m_rowStarts = {0};
        while (!lines.empty()) {
            size_t end = 0;
            while (lines[end] != '\n' && lines[end] != '\r')
                ++end;
            const std::string_view line = lines.substr(0, end);
            lines.remove_prefix(end + (lines.substr(end).starts_with("\r\n") ? 2 : 1));
            if (m_dialect.format == FileFormat::OpenCsv)
                splitOpenCsv(line);
            else if (!m_dialect.keepsBlankLines &&
                     line.find_first_not_of(' ') == std::string_view::npos)
                continue;
            else
                ARROW_RETURN_NOT_OK(splitSpark(line));
            m_rowStarts.push_back(m_fields.size());
        }
        return std::ssize(m_rowStarts) - 1;
    }

    Result<ArrayPtr> column(int position, int64_t firstRow, int64_t rows) override
    {
        const Type& type = m_columns[position].type;
        std::vector<Field> fields(rows);
        m_rewritten.clear();
        for (int64_t row = 0; row < rows; ++row) {
            const size_t at = m_rowStarts[firstRow + row] + position;
            if (at < m_rowStarts[firstRow + row + 1])
                fields[row] = inHiveForm(m_fields[at], type);
        }
        return parseFields(fields, type, m_tally);
    }

    Field surplus(int64_t rows) const override
    {
        for (int64_t row = 0; row < rows; ++row) {
            for (size_t at = m_rowStarts[row] + m_columns.size(); at < m_rowStarts[row + 1]; ++at) {
                if (!m_fields[at].empty())
                    return m_fields[at];
            }
        }
        return {};
    }

private:
    /// Spark refuses some text that Hive would cut or roll over, and has spellings of its own.
    Field inHiveForm(Field field, const Type& type)
    {
        constexpr Field bad = "?";
        if (field.empty() || m_dialect.format != FileFormat::Csv)
            return field;
        if (type.isInteger())
            return field.find('.') == Field::npos ? field : bad;
        if (type.isFloating() && (field == "Inf" || field == "-Inf"))
            return field == "Inf" ? "Infinity" : "-Infinity";
        if (type.is(TypeKind::Date))
            return parse::date(field, parse::Overflow::Refuse) ? field : bad;
        if (type.is(TypeKind::Timestamp))
            return m_rewritten.emplace_back(plainTimestamp(field).value_or(std::string(bad)));
        return field;
    }

    /// Whether the byte at `i` makes the next one stand for itself.
    bool escapesNext(std::string_view line, size_t i) const
    {
        if (i + 1 == line.size())
            return false;
        const char next = line[i + 1];
        if (line[i] == m_dialect.escape)
            return next == m_dialect.quote || next == m_dialect.escape;
        return line[i] == m_dialect.quote && next == m_dialect.quote;
    }

    void splitOpenCsv(std::string_view line)
    {
        if (line.empty())
            return;
        const char delimiter = m_dialect.delimiter();
        char* start = m_out;
        bool quoted = false;
        bool begun = false;
        for (size_t i = 0; i < line.size(); ++i) {
            const char c = line[i];
            const bool isQuote = c == m_dialect.quote;
            if ((quoted || begun) && escapesNext(line, i)) {
                *m_out++ = line[++i];
            } else if (isQuote) {
                // A quote in the middle of a field is kept, unless only blanks precede it.
                if (i > 2 && line[i - 1] != delimiter && i + 1 < line.size() &&
                    line[i + 1] != delimiter) {
                    if (m_out > start && trimmed({start, m_out}).empty())
                        m_out = start;
                    else
                        *m_out++ = c;
                }
                quoted = !quoted;
            } else if (c == delimiter && !quoted) {
                m_fields.emplace_back(std::exchange(start, m_out), m_out);
                begun = false;
            } else if (c != m_dialect.escape) {
                *m_out++ = c;
                begun = true;
            }
            begun = begun != isQuote;
        }
        // Hive drops a field whose quote is never closed.
        if (quoted)
            ++m_tally.nullified;
        else
            m_fields.emplace_back(start, m_out);
    }

    Status splitSpark(std::string_view line)
    {
        for (size_t at = 0; at <= line.size(); ++at) {
            if (at < line.size() && line[at] == m_dialect.quote) {
                ARROW_ASSIGN_OR_RAISE(at, takeQuoted(line, at));
                continue;
            }
            const size_t end = std::min(line.find(m_dialect.delimiter(), at), line.size());
            const Field field = line.substr(at, end - at);
            m_fields.push_back(field.empty() || field == m_dialect.nullMarker ? Field() : field);
            at = end;
        }
        return Status::OK();
    }

    /// Returns where the field ends.
    Result<size_t> takeQuoted(std::string_view line, size_t opening)
    {
        char* start = m_out;
        for (size_t i = opening + 1; i < line.size(); ++i) {
            if (escapesNext(line, i)) {
                *m_out++ = line[++i];
            } else if (line[i] != m_dialect.quote) {
                *m_out++ = line[i];
            } else {
                // Text after the closing quote makes Spark take the field as it is written.
                const size_t end = std::min(line.find(m_dialect.delimiter(), i), line.size());
                const bool closes = trimmed(line.substr(i + 1, end - i - 1)).empty();
                const Field field =
                    closes ? Field(start, m_out) : line.substr(opening, end - opening);
                m_fields.push_back(!field.empty() && field == m_dialect.nullMarker ? Field()
                                                                                   : field);
                return end;
            }
        }
        return fail("A quote is not closed in the line that starts: {}. A CSV table cannot hold "
                    "values that span lines, so import the file instead",
                    parse::prefix(line, 60).text);
    }

    const Dialect& m_dialect;
    const Schema& m_columns;
    Tally& m_tally;
    std::string m_unquoted;
    char* m_out = nullptr;
    std::vector<Field> m_fields;
    std::vector<size_t> m_rowStarts;
    std::deque<std::string> m_rewritten;
};

} // namespace

std::unique_ptr<Decoder> makeCsvDecoder(const Dialect& dialect, const Schema& columns, Tally& tally)
{
    return std::make_unique<CsvDecoder>(dialect, columns, tally);
}

} // namespace bucketscope

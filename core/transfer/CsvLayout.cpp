#include "core/transfer/CsvLayout.h"

#include "core/base/Text.h"
#include "core/table/TableDefinition.h"
#include "core/transfer/Resemblance.h"

#include <algorithm>
#include <map>

namespace bucketscope::transfer {
namespace {

constexpr size_t mostRecords = 200;
constexpr size_t mostTitles = 30;

/// A record that is not blank.
struct Record {
    std::vector<Field> fields;
    size_t begin = 0;
    size_t end = 0;
    size_t filled = 0; ///< Fields that are not blank.
    bool followsGap = false;
    bool quoted = false; ///< Its last filled field is.

    size_t width() const { return fields.size(); }
    /// Up to the last filled field.
    size_t usedWidth() const
    {
        return fields.rend() - std::find_if_not(fields.rbegin(), fields.rend(), isBlank);
    }
};

/// The first records of the text, as one dialect reads them.
struct Reading {
    Dialect dialect;
    std::vector<char> text;
    std::vector<Record> records;
    size_t usualWidth = 1;
    size_t support = 0; ///< The records of that width.
    size_t start = 0;   ///< The first record after the titles.

    std::span<const Record> table() const { return std::span(records).subspan(start); }
};

/// Whether it could be a header: names only, or names and a series of years.
bool holdsNames(const Record& record)
{
    return std::ranges::none_of(record.fields, [](Field field) {
        return resemblanceOf(field) != Resemblance::Text && !isYear(field) && !isBlank(field);
    });
}

bool isTitle(const Record& record, size_t width)
{
    if (record.fields[0].starts_with('#') && record.width() != width)
        return true;
    const bool isIndexHeading = isBlank(record.fields[0]) && record.width() == width && width <= 2;
    return 2 * record.filled <= width && !isIndexHeading &&
           resemblanceOf(record.fields[0]) == Resemblance::Text;
}

/// In a lone column, titles show only above numbers or dates: as comments, or before a gap.
size_t countLoneTitles(std::span<const Record> records)
{
    const auto isText = [](const Record& record) {
        return resemblanceOf(record.fields[0]) == Resemblance::Text;
    };
    const size_t texts = std::ranges::find_if_not(records, isText) - records.begin();
    if (texts < 2 || texts == records.size() || texts > mostTitles ||
        std::ranges::any_of(records.subspan(texts), isText))
        return 0;
    const auto isComment = [](const Record& record) { return record.fields[0].starts_with('#'); };
    const size_t titles = texts - 1;
    const bool standApart =
        records[titles].followsGap || std::ranges::all_of(records.first(titles), isComment);
    return standApart && !isMissingWord(records[titles].fields[0]) ? titles : 0;
}

/// Titles are sparse rows, or any narrow rows before a gap. They count only above a header.
size_t countTitles(const Reading& reading)
{
    const auto& records = reading.records;
    if (reading.usualWidth == 1)
        return countLoneTitles(records);
    size_t width = 0; // Trailing separators do not count.
    for (const Record& record : records)
        width = record.width() == reading.usualWidth ? std::max(width, record.usedWidth()) : width;
    size_t titles = 0;
    bool sparse = true;
    for (size_t i = 1; i < std::min(records.size(), mostTitles); ++i) {
        if (records[i - 1].usedWidth() >= width && !isTitle(records[i - 1], width))
            break;
        sparse = sparse && isTitle(records[i - 1], width);
        if ((sparse || records[i].followsGap) && holdsNames(records[i]) &&
            records[i].usedWidth() >= width && !isTitle(records[i], width))
            titles = i;
    }
    return titles;
}

Reading readAs(std::string_view text, bool isWhole, Dialect dialect, bool findsTitles)
{
    if (!isWhole)
        text = text.substr(0, wholeRecordBytes(text, dialect));
    Reading reading{dialect, {text.begin(), text.end()}};
    CsvSplitter splitter(reading.text, dialect);
    const auto position = [&] {
        return static_cast<size_t>(splitter.position() - reading.text.data());
    };
    std::map<size_t, size_t> widths;
    for (bool gap = false; reading.records.size() < mostRecords;) {
        Record record{.begin = position(), .followsGap = gap};
        if (!splitter.next(record.fields))
            break;
        record.end = position();
        record.filled = record.width() - std::ranges::count_if(record.fields, isBlank);
        gap = record.filled == 0;
        if (gap)
            continue;
        record.quoted = splitter.wasQuoted(record.fields[record.usedWidth() - 1]);
        if (record.width() > 1 && ++widths[record.width()] >= reading.support) {
            reading.usualWidth = record.width();
            reading.support = widths[record.width()];
        }
        reading.records.push_back(std::move(record));
    }
    reading.start = findsTitles ? countTitles(reading) : 0;
    return reading;
}

/// Reads again with padding if a space follows every separator of the first row.
Reading readWith(std::string_view text, bool isWhole, char separator, bool findsTitles)
{
    Reading plain = readAs(text, isWhole, {separator}, findsTitles);
    if (plain.records.empty() || separator == ' ')
        return plain;
    const Record& first = plain.table()[0];
    const auto startsWithSpace = [](Field field) { return field.starts_with(' '); };
    if (first.usedWidth() < 2 ||
        !std::all_of(first.fields.begin() + 1, first.fields.begin() + first.usedWidth(),
                     startsWithSpace))
        return plain;
    return readAs(text, isWhole, {separator, true}, findsTitles);
}

/// A heading above values such as `1,5` or `Smith, J`, as opposed to a title above two columns.
bool isLoneColumn(const Reading& reading)
{
    const bool isProse =
        reading.start == 1 && reading.dialect.padded && !reading.table()[0].followsGap;
    return reading.records[0].width() == 1 && (reading.start == 0 || isProse);
}

/// The separator that gives the most rows the same width. Commas come last, because they also
/// stand in numbers and in prose.
Reading bestReading(std::string_view text, bool isWhole, bool findsTitles)
{
    std::optional<Reading> best;
    const auto rank = [](const Reading& it) {
        const bool splits = !it.records.empty() && it.table()[0].width() > 1;
        const bool isLikely = it.dialect.separator == '\t' || it.dialect.separator == ';';
        return std::tuple(splits, it.support, it.support > 1 && isLikely, it.usualWidth);
    };
    for (const char separator : {',', '\t', ';', '|'}) {
        Reading reading = readWith(text, isWhole, separator, findsTitles);
        if (!best || rank(reading) > rank(*best))
            best = std::move(reading);
    }
    // A spreadsheet that uses semicolons leaves the commas of a lone column unquoted.
    if (best->usualWidth == 2 && best->dialect.separator == ',' && isLoneColumn(*best))
        return readWith(text, isWhole, ';', false);
    return std::move(*best);
}

/// The first row is data if it fits in wherever the rows below hold numbers or dates.
bool findHeader(std::span<const Record> table)
{
    if (table.size() == 1)
        return holdsNames(table[0]);
    bool fitsIn = false;
    for (size_t i = 0; i < table[0].width(); ++i) {
        std::vector<Field> below;
        for (const Record& record : table.subspan(1))
            below.push_back(i < record.width() ? record.fields[i] : Field());
        const Field cell = table[0].fields[i];
        const Resemblance kind = resemblanceOf(below);
        if (kind == Resemblance::Text || isBlank(cell) || isMissingWord(cell))
            continue;
        const bool headsAYear =
            isYear(cell) && holdsNames(table[0]) && i > 0 && std::ranges::none_of(below, isYear);
        if (resemblanceOf(cell) != kind || headsAYear)
            return true;
        fitsIn = true;
    }
    return !fitsIn;
}

void findColumns(const Reading& reading, CsvLayout& layout)
{
    const Record& first = reading.table()[0];
    size_t width = first.width();
    // Trailing separators make columns that have neither a name nor a value.
    const auto reaches = [&width](const Record& record) { return record.usedWidth() >= width; };
    while (layout.hasHeader && std::ranges::none_of(reading.table(), reaches))
        --width;
    layout.headings.resize(width);
    for (size_t i = 0; layout.hasHeader && i < width; ++i)
        layout.headings[i] = unpadded(first.fields[i]);
    const auto rows = reading.table().subspan(layout.hasHeader ? 1 : 0);
    const auto isUsual = [&](const Record& record) { return record.width() == reading.usualWidth; };
    const bool allTrail = rows.size() > 1 && std::ranges::all_of(rows, isUsual);
    layout.widestRow = std::max(first.width(), allTrail ? reading.usualWidth : 0);
    // Many writers put `""` for a missing value in a lone column, to avoid a blank line.
    layout.quotesSparingly = layout.hasHeader && !first.quoted && width > 1;
}

size_t afterLines(std::string_view text, int count)
{
    size_t offset = 0;
    for (; count > 0 && offset < text.size(); --count) {
        offset = std::min(text.find_first_of("\r\n", offset), text.size() - 1);
        offset += text.substr(offset).starts_with("\r\n") ? 2 : 1;
    }
    return offset;
}

/// What a first line such as `sep=;` tells Excel.
std::optional<char> statedSeparator(std::string_view text)
{
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (line.size() == 7 && line.starts_with('"') && line.ends_with('"'))
        line = line.substr(1, 5);
    if (line.size() < 5 || lowerCase(line.substr(0, 4)) != "sep=" || line[4] == '"' ||
        line.find_first_not_of(line[4], 4) != std::string_view::npos)
        return std::nullopt;
    return line[4];
}

/// The separator of a header like `"id",name`. An exact export quotes its first name alone, where
/// other writers quote all names or only those that need it.
std::optional<char> exactExportSeparator(std::string_view text)
{
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const size_t close = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.", 1);
    if (!line.starts_with('"') || close < 2 || close == std::string_view::npos ||
        line[close] != '"' || !text.substr(line.size()).starts_with("\r\n"))
        return std::nullopt;
    const std::string_view rest = line.substr(close + 1);
    if (rest.empty())
        return ',';
    const bool isMark = rest.find_first_of(",;\t|") == 0 && rest.size() > 1 && rest[1] != '"';
    return isMark ? std::optional(rest[0]) : std::nullopt;
}

} // namespace

Result<CsvLayout> findLayout(std::string_view start, bool isWhole, const CsvOptions& options)
{
    constexpr std::string_view byteOrderMark = "\uFEFF";
    size_t skipped = start.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
    const auto stated = statedSeparator(start.substr(skipped));
    skipped += afterLines(start.substr(skipped), options.skipLines.value_or(stated ? 1 : 0));
    const std::string_view text = start.substr(skipped);
    if (text.starts_with("```"))
        return fail("It starts with a Markdown code fence (```). Delete that line and its twin.");

    const auto exact = skipped <= byteOrderMark.size() ? exactExportSeparator(text) : std::nullopt;
    const auto separator = options.separator ? options.separator : stated ? stated : exact;
    const bool findsTitles = !options.skipLines && options.header != false && !exact;
    const Reading reading = separator ? readWith(text, isWhole, *separator, findsTitles)
                                      : bestReading(text, isWhole, findsTitles);
    if (reading.records.empty()) {
        if (text.find('"') != std::string_view::npos)
            return fail("Its first row has a quote that is stray or never closed");
        return isWhole ? fail("There are no rows in it: it is empty{}",
                              options.skipLines > 0 ? " after the skipped lines" : "")
                       : fail("No row ends within its first {}", formatBytes(std::ssize(start)));
    }
    const Record& first = reading.table()[0];
    CsvLayout layout{.dialect = reading.dialect, .hasTitles = reading.start > 0};
    layout.hasHeader = options.header.value_or(layout.hasTitles || findHeader(reading.table()));
    layout.tableOffset = static_cast<int64_t>(skipped + first.begin);
    layout.dataOffset =
        static_cast<int64_t>(skipped + (layout.hasHeader ? first.end : first.begin));
    findColumns(reading, layout);
    layout.isExactExport = exact && layout.hasHeader;
    layout.quotesSparingly = layout.quotesSparingly || layout.isExactExport;
    if (layout.headings.size() > TableDefinition::maxColumns)
        return fail("It has more than {}", counted(TableDefinition::maxColumns, "column"));
    return layout;
}

} // namespace bucketscope::transfer

#include "core/formats/text/LineCopy.h"

#include "core/base/Columns.h"
#include "core/base/Gather.h"
#include "core/formats/TextColumn.h"

#include <arrow/array/util.h>

#include <algorithm>
#include <bit>

namespace bucketscope {
namespace {

/// No value of a type that is checked prints longer, and so many bits fit one load at any offset.
constexpr int longestValue = 48;

/// A field, with a bit for each of its bytes that is not a digit.
struct Spelling {
    const char* text;
    int length;
    uint64_t others;

    char first() const { return text[0]; }
    int pairAt(int at) const { return text[at] * 10 + text[at + 1] - '0' * 11; }

    Spelling withoutMinus() const
    {
        const int sign = first() == '-' ? 1 : 0;
        return {text + sign, length - sign, others >> sign};
    }

    /// The digits before the point of `12.5`, or 0 for any other shape or a needless zero.
    int wholeDigits() const
    {
        const int point = std::countr_zero(others);
        const bool isPlain = std::has_single_bit(others) && text[point] == '.' &&
                             point + 1 < length && (first() != '0' || point == 1);
        return isPlain ? point : 0;
    }
};

/// `limit` is the size that the type does not reach. Values close to it are left to the parser.
bool isWhole(const Spelling& field, std::string_view limit)
{
    const Spelling size = field.withoutMinus();
    return size.others == 0 && size.length > 0 && (size.first() != '0' || field.length == 1) &&
           (size.length < std::ssize(limit) ||
            (size.length == std::ssize(limit) && size.first() < limit.front()));
}

/// Up to 15 digits come back from a double as they are. Java prints no exponent from 0.001 to 1e7.
bool isDouble(const Spelling& field)
{
    const Spelling size = field.withoutMinus();
    const int whole = size.wholeDigits();
    const std::string_view text(size.text, size.length);
    return whole > 0 && whole <= 7 && size.length <= 16 &&
           (text.back() != '0') | (whole + 2 == size.length) && !text.starts_with("0.000");
}

bool isDecimal(const Spelling& field, const Type& type)
{
    const Spelling size = field.withoutMinus();
    const int whole = size.wholeDigits();
    const bool isZeroLed = size.first() == '0';
    return whole > 0 && whole + 1 + type.scale == size.length &&
           (isZeroLed ? size.length == field.length : whole <= type.precision - type.scale);
}

/// The first ten bytes, if those that should be digits are. February 29 is left to the parser.
bool isDay(const Spelling& field)
{
    static constexpr std::array<uint8_t, 100> lastDays = {0,  31, 28, 31, 30, 31, 30,
                                                          31, 31, 30, 31, 30, 31};
    const int day = field.pairAt(8);
    return field.text[4] == '-' && field.text[7] == '-' && day >= 1 &&
           day <= lastDays[field.pairAt(5)];
}

bool isDate(const Spelling& field)
{
    return field.length == 10 && field.others == 0b0010010000 && isDay(field);
}

bool isTimestamp(const Spelling& field)
{
    constexpr uint64_t separators = 0b0010010010010010000;
    constexpr int toSeconds = 19;
    const bool hasShape = field.length == toSeconds
                              ? field.others == separators
                              : field.others == (separators | 1 << toSeconds) &&
                                    field.length > toSeconds + 1 && field.length <= toSeconds + 7 &&
                                    field.text[toSeconds] == '.' &&
                                    field.text[field.length - 1] != '0';
    return hasShape && isDay(field) && field.text[10] == ' ' && field.text[13] == ':' &&
           field.text[16] == ':' && field.pairAt(11) < 24 && field.pairAt(14) < 60 &&
           field.pairAt(17) < 60;
}

/// Calls `use` with the test of whether a field is as its type prints. False if there is none.
template <typename Use>
bool withTest(const Type& type, Use use)
{
    const auto below = [&](std::string_view limit) {
        use([limit](const Spelling& field) { return isWhole(field, limit); });
    };
    if (type.is(TypeKind::TinyInt))
        below("100");
    else if (type.is(TypeKind::SmallInt))
        below("30000");
    else if (type.is(TypeKind::Int))
        below("2000000000");
    else if (type.is(TypeKind::BigInt))
        below("9000000000000000000");
    else if (type.is(TypeKind::Decimal) && type.scale == 0)
        below("1" + std::string(type.precision, '0'));
    else if (type.is(TypeKind::Decimal))
        use([&](const Spelling& field) { return isDecimal(field, type); });
    else if (type.is(TypeKind::Double))
        use([](const Spelling& field) { return isDouble(field); });
    else if (type.is(TypeKind::Date))
        use([](const Spelling& field) { return isDate(field); });
    else if (type.is(TypeKind::Timestamp))
        use([](const Spelling& field) { return isTimestamp(field); });
    else if (type.is(TypeKind::Boolean))
        use([](const Spelling& field) {
            const std::string_view text(field.text, field.length);
            return text == "true" || text == "false";
        });
    else
        return type.is(TypeKind::String);
    return true;
}

std::vector<int32_t> rowsToRewrite(const MarkedLines& source, const LineFormat& target)
{
    const int64_t rows = std::ssize(source.lines);
    // Only the encoder can say what a value that holds the new delimiter means.
    if (const char delimiter = target.dialect.delimiter();
        delimiter != source.delimiter && source.run.find(delimiter) != std::string_view::npos)
        return rowNumbers(rows);
    const std::vector<uint64_t> nonDigits = scan::markNonDigits(source.run);
    const auto* bits = reinterpret_cast<const char*>(nonDigits.data());
    const auto fields = std::ssize(target.columns);
    std::vector<uint8_t> differs(rows);
    for (int64_t row = 0; row < rows; ++row)
        differs[row] = source.lines[row].end - source.lines[row].before < fields ? 1 : 0;
    for (int position = 0; position < fields; ++position) {
        withTest(target.columns[position].type, [&](auto isPrinted) {
            const MarkedLines lines = source;
            for (int64_t row = 0; row < rows; ++row) {
                if (differs[row] != 0)
                    continue;
                const int32_t* mark = lines.marks + lines.lines[row].before + position;
                const uint32_t start = mark[0] + 1;
                const int length = mark[1] - mark[0] - 1;
                uint64_t others = 0;
                std::memcpy(&others, bits + start / 8, sizeof others);
                others = others >> start % 8 & ((uint64_t{1} << length % 64) - 1);
                const Spelling field{lines.run.data() + start, length, others};
                if (length > longestValue || !isPrinted(field)) [[unlikely]]
                    differs[row] = lines.run.substr(start, length) != target.dialect.nullMarker;
            }
        });
    }
    std::vector<int32_t> found;
    for (int32_t row = 0; row < rows; ++row) {
        if (differs[row] != 0)
            found.push_back(row);
    }
    return found;
}

} // namespace

bool mayCopyLines(const TableDefinition& from, const TableDefinition& to)
{
    const auto plainMarker = [](const TableDefinition& table) -> std::optional<std::string> {
        if (table.format != FileFormat::Text)
            return std::nullopt;
        const Result<Dialect> dialect = dialectOf(table);
        const bool isPlain = dialect.ok() && !dialect->escape && !dialect->lastTakesRest;
        return isPlain ? std::optional(dialect->nullMarker) : std::nullopt;
    };
    const auto isAlike = [](const Column& a, const Column& b) {
        return a.type == b.type && withTest(a.type, [](auto) {});
    };
    const auto marker = plainMarker(from);
    return marker && marker == plainMarker(to) &&
           std::ranges::mismatch(to.columns, from.columns, isAlike).in1 == to.columns.end();
}

Result<ArrayPtr> copyLines(const MarkedLines& source, const LineFormat& target,
                           const Rewrite& rewrite)
{
    const int64_t rows = std::ssize(source.lines);
    std::vector<int32_t> rewrittenRows = rowsToRewrite(source, target);
    ARROW_ASSIGN_OR_RAISE(ArrayPtr rewritten, rewrittenRows.empty()
                                                  ? arrow::MakeEmptyArray(arrow::utf8())
                                                  : rewrite(rewrittenRows));
    if (rewritten->length() == rows)
        return rewritten;
    const int32_t* marks = source.marks;
    const int64_t bytes = marks[source.lines.back().end] - marks[source.lines.front().before];
    ARROW_ASSIGN_OR_RAISE(
        const TextRoom lines,
        TextRoom::allocate(rows, bytes + asTexts(rewritten).total_values_length()));
    const TextValues replacements(*rewritten);
    const auto fields = std::ssize(target.columns);
    const char delimiter = target.dialect.delimiter();
    rewrittenRows.push_back(-1);
    int32_t* offsets = lines.offsets();
    char* const first = lines.bytes();
    char* out = first;
    for (int64_t row = 0, replaced = 0; row < rows; ++row) {
        offsets[row] = static_cast<int32_t>(out - first);
        if (row == rewrittenRows[replaced]) {
            out = replacements.copy(replaced++, out);
            continue;
        }
        const int32_t* mark = marks + source.lines[row].before;
        const int32_t start = mark[0] + 1;
        std::memcpy(out, source.run.data() + start, mark[fields] - start);
        for (int64_t field = 1; delimiter != source.delimiter && field < fields; ++field)
            out[mark[field] - start] = delimiter;
        out += mark[fields] - start;
        *out++ = '\n';
    }
    return lines.finish(out, arrow::utf8());
}

} // namespace bucketscope

#include "core/formats/text/Encoder.h"

#include "core/formats/ParseValue.h"
#include "core/formats/PrintValue.h"
#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"

#include <arrow/array/array_nested.h>

namespace bucketscope {
namespace {

constexpr std::string_view lineEnds = "\r\n";

std::string shown(std::string_view text)
{
    return fmt::format("{:?}", parse::prefix(text, 60).text);
}

Status refuseBytes(const ArrayPtr& texts, std::string_view forbidden, std::string_view remedy)
{
    if (!holdsAny(texts, forbidden))
        return Status::OK();
    for (const std::optional<std::string_view> text : asTexts(texts)) {
        const size_t at = text.value_or("").find_first_of(forbidden);
        if (at == std::string_view::npos)
            continue;
        const bool endsLine = lineEnds.find((*text)[at]) != std::string_view::npos;
        return fail("The value {} holds the {} {}, so it would not be read back whole. {}, or "
                    "store the table as Parquet",
                    shown(*text), endsLine ? "line end" : "delimiter", shown(text->substr(at, 1)),
                    remedy);
    }
    return Status::OK();
}

Status refuseNullMarker(const ArrayPtr& texts, std::string_view marker)
{
    const arrow::BinaryArray& values = asTexts(texts);
    if (!marker.empty() && !holdsAny(texts, marker.substr(0, 1)))
        return Status::OK();
    for (int64_t row = 0; row < values.length(); ++row) {
        if (values.GetView(row) == marker && values.IsValid(row))
            return fail("A value would be written as the NULL marker '{}', and so be read back as "
                        "NULL. Choose another marker (NULL DEFINED AS), or store the table as "
                        "Parquet",
                        marker);
    }
    return Status::OK();
}

/// Years have four digits in text.
Status refuseFarYears(const ArrayPtr& texts, const Type& type)
{
    if (!type.isTemporal())
        return Status::OK();
    for (const std::optional<std::string_view> text : asTexts(texts)) {
        if (text && (text->front() == '-' || (*text)[4] != '-'))
            return fail("Text cannot hold {}, whose year is not from 0 to 9999. Store the table "
                        "as Parquet",
                        *text);
    }
    return Status::OK();
}

Result<ArrayPtr> printPrimitives(const ArrayPtr& values, const Type& type)
{
    if (type.is(TypeKind::Binary))
        return mapTexts(values, print::base64);
    ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, formatValues(values, type));
    ARROW_RETURN_NOT_OK(refuseFarYears(texts, type));
    return texts;
}

class HiveEncoder {
public:
    explicit HiveEncoder(const Dialect& dialect) : m_dialect(dialect) {}

    /// `forbidden` has the line ends and the separators that would cut these values short.
    Result<ArrayPtr> encode(const ArrayPtr& values, const Type& type, size_t level,
                            const std::string& forbidden) const
    {
        ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, type.isNested()
                                                  ? encodeNested(values, type, level, forbidden)
                                                  : encodePrimitives(values, type, forbidden));
        ARROW_RETURN_NOT_OK(refuseNullMarker(texts, m_dialect.nullMarker));
        return texts;
    }

private:
    Result<ArrayPtr> encodePrimitives(const ArrayPtr& values, const Type& type,
                                      const std::string& forbidden) const
    {
        ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, printPrimitives(values, type));
        if (!type.isText() || !m_dialect.escape) {
            ARROW_RETURN_NOT_OK(refuseBytes(texts, forbidden,
                                            type.isText() ? "Declare ESCAPED BY '\\\\'"
                                                          : "Choose another delimiter"));
            return texts;
        }
        const std::string special = forbidden + *m_dialect.escape;
        if (!holdsAny(texts, special))
            return texts;
        return mapTexts(texts, [&](std::string_view text) {
            std::string escaped;
            for (const char c : text) {
                if (special.find(c) != std::string::npos)
                    escaped += *m_dialect.escape;
                escaped += c == '\n' ? 'n' : (c == '\r' ? 'r' : c);
            }
            return escaped;
        });
    }

    Result<ArrayPtr> encodeNested(const ArrayPtr& values, const Type& type, size_t level,
                                  const std::string& forbidden) const
    {
        const bool isMap = type.is(TypeKind::Map);
        const std::string own = m_dialect.separators.substr(level, isMap ? 2 : 1);
        if (own.find_first_of(forbidden) != std::string::npos || (isMap && own[0] == own[1]) ||
            m_dialect.nullMarker.find_first_of(own) != std::string::npos)
            return fail("The parts of {} could not be told apart again. Give fields, collection "
                        "items and map keys delimiters of their own",
                        type.name());
        const Punctuation punctuation{.betweenItems = own.substr(0, 1),
                                      .afterKey = own.substr(1),
                                      .null = m_dialect.nullMarker};
        const auto encodePart = [&](const ArrayPtr& part, const Type& partType) {
            // Only the first key separator of an entry counts, so a map's value may hold more.
            const bool isValue = isMap && &partType == &type.children[1];
            return encode(part, partType, level + own.size(),
                          forbidden + (isValue ? own.substr(0, 1) : own));
        };
        ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, joinNested(values, type, punctuation, encodePart));
        if (type.is(TypeKind::Array))
            ARROW_RETURN_NOT_OK(refuseVanishingItem(values, texts));
        return texts;
    }

    static Status refuseVanishingItem(const ArrayPtr& arrays, const ArrayPtr& texts)
    {
        const auto& lists = static_cast<const arrow::ListArray&>(*arrays);
        for (int64_t row = 0; row < lists.length(); ++row) {
            if (lists.IsValid(row) && lists.value_length(row) == 1 &&
                asTexts(texts).value_length(row) == 0)
                return fail("An array of one empty item would be read back from text with none. "
                            "Store the table as Parquet");
        }
        return Status::OK();
    }

    const Dialect& m_dialect;
};

/// OpenCSV doubles a quote, and Spark escapes it. Both double an escape.
std::string quoted(std::string_view text, const Dialect& dialect)
{
    const char quote = *dialect.quote;
    const char beforeQuote =
        dialect.format == FileFormat::Csv ? dialect.escape.value_or(quote) : quote;
    std::string field(1, quote);
    for (const char c : text) {
        if (c == quote || c == dialect.escape)
            field += c == quote ? beforeQuote : c;
        field += c;
    }
    return field + quote;
}

Result<ArrayPtr> encodeCsv(const ArrayPtr& values, const Type& type, const Dialect& dialect)
{
    ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, printPrimitives(values, type));
    ARROW_RETURN_NOT_OK(refuseBytes(texts, lineEnds, "Replace the line ends"));
    if (dialect.format == FileFormat::OpenCsv)
        return mapTexts(texts, [&](std::string_view text) { return quoted(text, dialect); });
    if (!dialect.nullMarker.empty())
        ARROW_RETURN_NOT_OK(refuseNullMarker(texts, dialect.nullMarker));
    std::string special(1, dialect.delimiter());
    if (!dialect.quote) {
        ARROW_RETURN_NOT_OK(refuseBytes(texts, special, "Set the quote option"));
        ARROW_RETURN_NOT_OK(refuseNullMarker(texts, ""));
        return texts;
    }
    special += *dialect.quote;
    if (!type.isText() && !holdsAny(texts, special))
        return texts;
    return mapTexts(texts, [&](std::string_view text) {
        const bool isPlain = !text.empty() && text.front() != ' ' && text.back() != ' ' &&
                             text.find_first_of(special) == std::string_view::npos;
        return isPlain ? std::string(text) : quoted(text, dialect);
    });
}

} // namespace

Result<ArrayPtr> encodeFields(const ArrayPtr& values, const Type& type, const Dialect& dialect,
                              bool isLastColumn)
{
    if (dialect.format != FileFormat::Text)
        return encodeCsv(values, type, dialect);
    std::string forbidden(lineEnds);
    if (!isLastColumn || !dialect.lastTakesRest)
        forbidden += dialect.delimiter();
    return HiveEncoder(dialect).encode(values, type, 1, forbidden);
}

} // namespace bucketscope

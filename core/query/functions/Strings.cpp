#include "core/query/functions/Characters.h"
#include "core/query/functions/Definitions.h"

#include <arrow/array/array_nested.h>

#include <algorithm>

namespace bucketscope::functions {
namespace {

/// Gives `bind` for text, and `bindBinary` when the first argument is binary.
Binder textOrBinary(Binder bind, Binder bindBinary)
{
    return [bind = std::move(bind), bindBinary = std::move(bindBinary)](Call& call) {
        return call.type(0).is(TypeKind::Binary) ? bindBinary(call) : bind(call);
    };
}

int32_t countBytes(BinaryView bytes)
{
    return static_cast<int32_t>(bytes.size());
}

Text substring(Text text, int64_t start, int64_t length)
{
    const int64_t skipped =
        start < 0 ? countCharacters(text) + start : std::max<int64_t>(start - 1, 0);
    if (skipped < 0)
        return {};
    text.remove_prefix(skipCharacters(text, skipped));
    return length >= std::ssize(text) ? text : text.substr(0, skipCharacters(text, length));
}

Binary byteRange(BinaryView bytes, int64_t start, int64_t length)
{
    const int64_t skipped = start < 0 ? std::ssize(bytes) + start : std::max<int64_t>(start - 1, 0);
    if (skipped < 0 || skipped > std::ssize(bytes) || length < 0)
        return {};
    return {std::string(bytes.substr(skipped, length))};
}

Text upToDelimiter(Text text, Text delimiter, int64_t count)
{
    if (count == 0 || delimiter.empty())
        return {};
    if (count > 0) {
        size_t at = text.find(delimiter);
        while (--count > 0 && at != Text::npos)
            at = text.find(delimiter, at + 1);
        return text.substr(0, at);
    }
    size_t at = text.rfind(delimiter);
    while (++count < 0 && at != Text::npos)
        at = at == 0 ? Text::npos : text.rfind(delimiter, at - 1);
    return at == Text::npos ? text : text.substr(at + delimiter.size());
}

Result<ExpressionPtr> bindConcat(Call& call)
{
    const bool allBinary = std::ranges::all_of(
        call.arguments, [](const ExpressionPtr& part) { return part->type.is(TypeKind::Binary); });
    const Type type{allBinary ? TypeKind::Binary : TypeKind::String};
    ARROW_RETURN_NOT_OK(call.convertAll(type));
    return call.finish(type,
                       [type](const Datums& parts, const CallContext& context) -> Result<Datum> {
                           ARROW_ASSIGN_OR_RAISE(const Rows rows, Rows::of(parts, context.rows));
                           std::vector<Reader<Text>> readers;
                           readers.reserve(parts.size());
                           for (size_t i = 0; i < parts.size(); ++i)
                               readers.push_back(rows.reader<Text>(i));
                           std::string whole;
                           return mapRows(rows, type.toArrow(), [&](int64_t row) {
                               whole.clear();
                               for (const Reader<Text>& reader : readers)
                                   whole += reader[row];
                               return Text(whole);
                           });
                       });
}

/// Adds each text of a row of texts, or of arrays of texts, with the separator after it.
void appendParts(std::string& whole, const arrow::Array& parts, int64_t row, Text separator)
{
    if (parts.IsNull(row))
        return;
    if (parts.type_id() != arrow::Type::LIST) {
        whole.append(Reader<Text>(*parts.data())[row]).append(separator);
        return;
    }
    const auto [begin, end] = Reader<Items>(*parts.data())[row];
    const arrow::Array& items = *static_cast<const arrow::ListArray&>(parts).values();
    for (int32_t item = begin; item < end; ++item) {
        // Hive leaves out a NULL argument, but spells out a NULL item.
        whole += items.IsNull(item) ? "null" : Reader<Text>(*items.data())[item];
        whole += separator;
    }
}

Result<Datum> joinParts(const Datums& values, const CallContext& context)
{
    ARROW_ASSIGN_OR_RAISE(const Rows rows, Rows::of(values, context.rows, Rows::Nulls::Visit));
    std::string whole;
    return mapRows(rows, arrow::utf8(), [&](int64_t row) -> std::optional<Text> {
        if (rows.isNull(0, row))
            return std::nullopt;
        const Text separator = rows.reader<Text>(0)[row];
        whole.clear();
        for (size_t i = 1; i < values.size(); ++i)
            appendParts(whole, *rows.columns[i], rows.index(i, row), separator);
        return Text(whole).substr(0, whole.size() - std::min(whole.size(), separator.size()));
    });
}

Result<ExpressionPtr> bindConcatWs(Call& call)
{
    for (size_t i = 0; i < call.size(); ++i) {
        const bool isList = i > 0 && call.type(i).is(TypeKind::Array);
        ARROW_RETURN_NOT_OK(call.convert(i, isList ? Type::array(stringType) : stringType));
    }
    return call.finish(stringType, joinParts);
}

std::string capitalize(Text text)
{
    std::string words;
    bool startsWord = true;
    for (const Text letter : characters(text)) {
        const std::string changed = startsWord ? toUpper(letter) : toLower(letter);
        words += countCharacters(changed) == 1 ? changed : letter;
        startsWord = letter.find_first_of(" \t\n\v\f\r") == 0;
    }
    return words;
}

Text trimLeft(Text text)
{
    return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

Text trimRight(Text text)
{
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string reversed(Text text)
{
    std::string backwards(text.size(), ' ');
    for (size_t at = 0; at < text.size();) {
        const size_t end = skipCharacters(text, 1, at);
        text.copy(&backwards[text.size() - end], end - at, at);
        at = end;
    }
    return backwards;
}

Result<std::string> repeated(Text function, Text text, int64_t times)
{
    ARROW_RETURN_NOT_OK(
        checkTextSize(function, static_cast<double>(text.size()) * static_cast<double>(times)));
    std::string whole;
    for (; times > 0 && !text.empty(); --times)
        whole += text;
    return whole;
}

Binder padding(bool left)
{
    return byRow([left](Text text, int64_t length, Text pad) -> Result<std::optional<std::string>> {
        if (length < 0)
            return std::nullopt;
        const int64_t missing = length - countCharacters(text);
        if (missing <= 0)
            return std::string(substring(text, 1, length));
        const int64_t padLength = countCharacters(pad);
        if (padLength == 0)
            return std::nullopt;
        ARROW_ASSIGN_OR_RAISE(std::string fill,
                              repeated(left ? "lpad" : "rpad", pad, missing / padLength));
        fill += substring(pad, 1, missing % padLength);
        return left ? fill.append(text) : fill.insert(0, text);
    });
}

Result<std::string> replaceAll(Text text, Text old, Text replacement)
{
    std::string out;
    for (size_t at = text.find(old); at != Text::npos; at = text.find(old)) {
        out.append(text.substr(0, at)).append(replacement);
        ARROW_RETURN_NOT_OK(checkTextSize("replace", static_cast<double>(out.size())));
        if (text.empty())
            break;
        // An empty text is found before each character.
        const size_t passed = old.empty() ? skipCharacters(text, 1) : 0;
        out += text.substr(0, passed);
        text.remove_prefix(at + old.size() + passed);
    }
    return out.append(text);
}

std::string translate(Text text, Text from, Text to)
{
    std::string out;
    for (const Text letter : characters(text)) {
        const size_t at = from.find(letter);
        out +=
            at == Text::npos ? letter : substring(to, countCharacters(from.substr(0, at)) + 1, 1);
    }
    return out;
}

} // namespace

Definitions strings()
{
    constexpr Text toTheEnd = "2147483647";
    return {
        {"length char_length character_length", "text", "How many characters the text has.",
         textOrBinary(byRow(countCharacters), byRow(countBytes))},
        {"octet_length", "text", "How many bytes the text has in UTF-8.", byRow(countBytes)},
        {"substr substring", "text, start[, length]",
         "The characters from start, which counts from 1, or from the end if negative.",
         textOrBinary(byRow(substring, {toTheEnd}), byRow(byteRange, {toTheEnd}))},
        {"substring_index", "text, delimiter, n",
         "What lies before the nth delimiter, or after the nth from the end if n is negative.",
         byRow(upToDelimiter)},
        {"concat", "text, ...", "The texts joined, as by ||; NULL if any is.", bindConcat},
        {"concat_ws", "separator, text, ...",
         "The texts, or arrays of texts, joined by the separator; NULL arguments are left out.",
         bindConcatWs},
        {"upper ucase", "text", "The text in upper case.", byRow(toUpper)},
        {"lower lcase", "text", "The text in lower case.", byRow(toLower)},
        {"initcap", "text", "Each word with a capital, and the rest in lower case.",
         byRow(capitalize)},
        {"trim", "text", "The text without spaces at its ends.",
         byRow([](Text text) { return trimLeft(trimRight(text)); })},
        {"ltrim", "text", "The text without spaces at its start.", byRow(trimLeft)},
        {"rtrim", "text", "The text without spaces at its end.", byRow(trimRight)},
        {"reverse", "text", "The characters in reverse order.", byRow(reversed)},
        {"repeat", "text, n", "The text n times over.",
         byRow([](Text text, int64_t times) { return repeated("repeat", text, times); })},
        {"space", "n", "A text of n spaces.",
         byRow([](int64_t times) { return repeated("space", " ", times); })},
        {"lpad", "text, length, pad", "The text cut to the length, or padded on the left.",
         padding(true)},
        {"rpad", "text, length, pad", "The text cut to the length, or padded on the right.",
         padding(false)},
        {"replace", "text, old, new", "The text with every old replaced by new.",
         byRow(replaceAll)},
        {"translate", "text, from, to",
         "The text with each character of from replaced by its partner in to, or dropped.",
         byRow(translate)},
    };
}

} // namespace bucketscope::functions

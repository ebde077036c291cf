#include "core/cluster/Wire.h"

#include "core/base/Text.h"
#include "core/formats/ParseFields.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/type.h>
#include <arrow/util/string.h>

namespace bucketscope::wire {
namespace {

using Fields = std::vector<Field>;
constexpr size_t npos = std::string_view::npos;

Status garbled()
{
    return Status::IOError("beeline gave a row that is not whole");
}

Field fieldOf(std::string_view text)
{
    return text == "NULL" ? Field() : text;
}

/// One part of a nested value.
Result<std::string> part(const std::string& value, const Type& type, Engine engine)
{
    return encoded(value, type, engine).Map([](const std::string& text) {
        return fmt::format("coalesce({}, 'NULL'), ','", text);
    });
}

/// Deals the parts of `[a,b,]` out to `columns` in turn, and returns how many each got.
Result<int32_t> splitParts(std::string_view text, std::vector<Fields>& columns)
{
    size_t parts = 0;
    int depth = 0;
    for (size_t i = 0, start = 1; i < text.size(); ++i) {
        depth += text[i] == '[' ? 1 : text[i] == ']' ? -1 : 0;
        if (text[i] == ',' && depth == 1) {
            columns[parts++ % columns.size()].push_back(fieldOf(text.substr(start, i - start)));
            start = i + 1;
        }
    }
    if (depth != 0 || !text.starts_with('[') || parts % columns.size() != 0)
        return garbled();
    return static_cast<int32_t>(parts / columns.size());
}

Result<ArrayPtr> decodeColumn(const Fields& fields, const Type& type, Tally& tally);

Result<ArrayPtr> decodeNested(const Fields& fields, const Type& type, Tally& tally)
{
    const bool isStruct = type.is(TypeKind::Struct);
    std::vector<Fields> parts(type.children.size());
    std::vector<int32_t> offsets = {0};
    for (const Field field : fields) {
        int32_t count = isStruct ? 1 : 0;
        if (!isNull(field)) {
            ARROW_ASSIGN_OR_RAISE(count, splitParts(field, parts));
        }
        if (isStruct && count != 1)
            return garbled();
        offsets.push_back(offsets.back() + count);
        for (Fields& column : parts)
            column.resize(offsets.back());
    }
    arrow::ArrayDataVector children;
    for (size_t i = 0; i < parts.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr child,
                              decodeColumn(parts[i], type.children[i], tally));
        children.push_back(child->data());
    }
    const auto arrowType = type.toArrow();
    if (type.is(TypeKind::Map))
        children = {arrow::ArrayData::Make(arrowType->field(0)->type(), offsets.back(), {nullptr},
                                           children, 0)};
    ARROW_ASSIGN_OR_RAISE(const Validity validity, validityOf(fields));
    arrow::BufferVector buffers = {validity.bits};
    if (!isStruct)
        buffers.push_back(arrow::Buffer::FromVector(std::move(offsets)));
    return arrow::MakeArray(
        arrow::ArrayData::Make(arrowType, std::ssize(fields), buffers, children, validity.nulls));
}

Result<ArrayPtr> decodeColumn(const Fields& fields, const Type& type, Tally& tally)
{
    if (type.isNested())
        return decodeNested(fields, type, tally);
    if (type.is(TypeKind::Void))
        return arrow::MakeArrayOfNull(type.toArrow(), std::ssize(fields));
    if (!type.isText() && !type.is(TypeKind::Binary))
        return parseFields(fields, type, tally);
    std::vector<std::string> bytes(fields.size());
    Fields plain(fields.size());
    for (size_t i = 0; i < fields.size(); ++i) {
        if (isNull(fields[i]))
            continue;
        bytes[i].resize(fields[i].size() / 2);
        if (!arrow::ParseHexValues(fields[i], reinterpret_cast<uint8_t*>(bytes[i].data())).ok())
            return garbled();
        plain[i] = bytes[i];
    }
    return parseFields(plain, type, tally, BinaryText::Raw);
}

std::string unescaped(std::string_view text)
{
    std::string plain(text);
    for (const auto& [entity, character] : {std::pair("&quot;", "\""), std::pair("&lt;", "<")}) {
        for (size_t at = 0; (at = plain.find(entity, at)) != npos;)
            plain.replace(at, std::string_view(entity).size(), character);
    }
    return plain;
}

} // namespace

Result<Type> typeNamed(std::string_view name)
{
    if (name == "void")
        return Type();
    // Fields' names come without the backticks that they may need.
    std::string spelled;
    for (size_t start = 0; start < name.size();) {
        const size_t end = std::min(name.find_first_of("<>,:", start), name.size());
        const std::string_view word = name.substr(start, end - start);
        const std::string_view mark = name.substr(end, 1);
        spelled += mark == ":" ? sql::printName(lowerCase(word))
                               : std::string(word == "timestamp_ntz" ? "timestamp" : word);
        spelled += mark;
        start = end + 1;
    }
    const Result<Type> type = sql::parseType(spelled);
    return type.ok()
               ? type
               : fail("Its type, {}, cannot be fetched without loss. CAST it to STRING.", name);
}

Result<std::string> encoded(const std::string& value, const Type& type, Engine engine)
{
    if (type.isText() || type.is(TypeKind::Binary))
        return fmt::format("hex({})", value);
    if (!type.isNested())
        return fmt::format("CAST({} AS STRING)", value);
    if (!type.is(TypeKind::Struct) && engine != Engine::Spark) {
        return fail("Hive cannot send {} without loss. Take it apart with explode(), or leave it "
                    "out.",
                    type.name());
    }
    std::vector<std::string> parts;
    for (size_t i = 0; i < type.children.size(); ++i) {
        const std::string child = type.is(TypeKind::Struct)
                                      ? value + "." + sql::printName(type.fieldNames[i])
                                  : type.is(TypeKind::Map) ? (i == 0 ? "e.key" : "e.value")
                                                           : "e";
        ARROW_ASSIGN_OR_RAISE(parts.emplace_back(), part(child, type.children[i], engine));
    }
    if (type.is(TypeKind::Struct))
        return fmt::format("IF({} IS NULL, NULL, concat('[', {}, ']'))", value,
                           joined(parts, ", "));
    return fmt::format("concat('[', array_join(transform({}, e -> concat({})), ''), ']')",
                       type.is(TypeKind::Map) ? fmt::format("map_entries({})", value) : value,
                       joined(parts, ", "));
}

Result<Batch> decode(const std::vector<std::string_view>& lines, const Schema& schema, Tally& tally)
{
    std::vector<Fields> fields(schema.size());
    for (std::string_view line : lines) {
        for (Fields& column : fields) {
            if (!line.starts_with('\t'))
                return garbled();
            const size_t end = std::min(line.find('\t', 1), line.size());
            column.push_back(fieldOf(line.substr(1, end - 1)));
            line.remove_prefix(end);
        }
        if (!line.empty())
            return garbled();
    }
    std::vector<ArrayPtr> columns;
    for (size_t i = 0; i < schema.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                              decodeColumn(fields[i], schema[i].type, tally));
        if (tally.nullified > 0 || tally.cutTimestamps > 0)
            return fail("Column {} holds a value that {} cannot hold here. CAST it to STRING.",
                        schema[i].name, schema[i].type.name());
    }
    return makeBatch(std::move(columns), std::ssize(lines));
}

Listing Listing::parse(std::string_view output)
{
    constexpr std::string_view opening = "<result ";
    Listing listing;
    for (size_t at = 0; (at = output.find(opening, at)) != npos;) {
        std::vector<std::string>& row = listing.rows.emplace_back();
        at += opening.size() - 1;
        while (output.substr(at).starts_with(' ')) {
            const size_t equals = output.find("=\"", at);
            const size_t end = equals == npos ? npos : output.find('"', equals + 2);
            if (end == npos)
                break;
            if (listing.rows.size() == 1)
                listing.columns.push_back(lowerCase(output.substr(at + 1, equals - at - 1)));
            row.push_back(unescaped(output.substr(equals + 2, end - equals - 2)));
            at = end + 1;
        }
        row.resize(listing.columns.size());
    }
    return listing;
}

} // namespace bucketscope::wire

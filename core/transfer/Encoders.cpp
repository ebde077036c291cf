#include "core/transfer/Encoders.h"

#include "core/base/Text.h"
#include "core/formats/PrintValue.h"
#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"
#include "core/transfer/ColumnNames.h"

#include <arrow/record_batch.h>
#include <nlohmann/json.hpp>

namespace bucketscope::transfer {
namespace {

/// What stands around the cells of a line.
struct LineShape {
    std::vector<std::string> beforeCells;
    std::string null;
    std::string end;
};

LineShape separated(size_t columns, char separator, std::string null, std::string end)
{
    LineShape shape{std::vector(columns, std::string(1, separator)), std::move(null),
                    std::move(end)};
    if (columns > 0)
        shape.beforeCells[0].clear();
    return shape;
}

Result<Encoded> joinLines(const Batch& batch, const Schema& schema, const LineShape& shape,
                          const PartPrinter& printColumn)
{
    const int64_t rows = batch->num_rows();
    std::vector<ArrayPtr> columns(schema.size());
    size_t bytes = rows * shape.end.size();
    for (size_t i = 0; i < schema.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(columns[i], printColumn(batch->column(i), schema[i].type));
        bytes += asTexts(columns[i]).total_values_length() + rows * shape.beforeCells[i].size() +
                 columns[i]->null_count() * shape.null.size();
    }
    Encoded lines{std::string(bytes, '\0')};
    char* out = lines.text.data();
    for (int64_t row = 0; row < rows; ++row) {
        for (size_t i = 0; i < columns.size(); ++i) {
            const arrow::BinaryArray& cells = asTexts(columns[i]);
            for (const char c : shape.beforeCells[i])
                *out++ = c;
            const std::string_view cell = cells.IsNull(row) ? shape.null : cells.GetView(row);
            out = std::ranges::copy(cell, out).out;
        }
        for (const char c : shape.end)
            *out++ = c;
    }
    lines.text.resize(out - lines.text.data());
    return lines;
}

/// As formatValues(), but binary is in base64, so that the output stays UTF-8.
Result<ArrayPtr> formatAsText(const ArrayPtr& values, const Type& type)
{
    return type.is(TypeKind::Binary) ? mapTexts(values, print::base64) : formatValues(values, type);
}

/// Leaves the array alone, without a copy, when no value `needs` the change.
template <typename Needs, typename Change>
Result<ArrayPtr> changeWhere(const ArrayPtr& texts, Needs needs, Change change)
{
    const arrow::BinaryArray& source = asTexts(texts);
    int64_t first = 0;
    while (first < source.length() && (source.IsNull(first) || !needs(source.GetView(first))))
        ++first;
    if (first == source.length())
        return texts;
    return buildTexts(source, source.total_values_length(),
                      [&](int64_t row, arrow::BufferBuilder& bytes) {
                          const std::string_view text = source.GetView(row);
                          return needs(text) ? bytes.Append(change(text)) : bytes.Append(text);
                      });
}

bool isFormula(std::string_view text)
{
    const size_t start = text.find_first_not_of(' ');
    if (start == std::string_view::npos)
        return false;
    const char first = text[start];
    if (first != '+' && first != '-')
        return first == '=' || first == '@' || first == '\t' || first == '\r';
    // A sign alone, or before a number, is no formula.
    const std::string_view rest = text.substr(start + 1);
    return !rest.empty() && (rest.find_first_not_of("0123456789.eE+-") != std::string_view::npos ||
                             !toNumber<double>(rest));
}

/// Each of the usual separators is quoted, so that a reader that guesses cannot guess wrong.
bool needsQuotes(std::string_view text)
{
    static constexpr auto special = [] {
        std::array<bool, 256> table{};
        for (const unsigned char c : std::string_view(",;\t|\"\r\n"))
            table[c] = true;
        return table;
    }();
    return text.empty() || text.front() == ' ' || text.back() == ' ' ||
           std::ranges::any_of(text, [](unsigned char c) { return special[c]; });
}

std::string csvField(std::string_view text, bool exact, int64_t& neutralized)
{
    const bool quoted = needsQuotes(text);
    std::string field = quoted ? "\"" : "";
    if (!exact && isFormula(text)) {
        field += '\'';
        ++neutralized;
    }
    for (const char c : text) {
        if (c == '"')
            field += c;
        field += c;
    }
    if (quoted)
        field += '"';
    return field;
}

std::string jsonString(std::string_view text)
{
    const auto isPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(text, isPlain))
        return '"' + std::string(text) + '"';
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Unlike Hive's own JSON, this quotes a map's keys, NaN and Infinity, so any parser reads it.
Result<ArrayPtr> formatAsJson(const ArrayPtr& values, const Type& type)
{
    if (type.isNested()) {
        const bool isArray = type.is(TypeKind::Array);
        Punctuation json{isArray ? "[" : "{", isArray ? "]" : "}", ",", ":", "null"};
        for (const std::string& name : type.fieldNames)
            json.labels.push_back(jsonString(name) + ":");
        bool isKey = type.is(TypeKind::Map);
        return joinNested(values, type, json,
                          [&isKey](const ArrayPtr& part, const Type& partType) -> Result<ArrayPtr> {
                              if (!std::exchange(isKey, false))
                                  return formatAsJson(part, partType);
                              ARROW_ASSIGN_OR_RAISE(const auto keys, formatAsText(part, partType));
                              return mapTexts(keys, jsonString);
                          });
    }
    ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, formatAsText(values, type));
    if (type.isFloating())
        return changeWhere(
            texts, [](std::string_view text) { return text.back() > '9'; }, jsonString);
    if (type.isNumber() || type.is(TypeKind::Boolean))
        return texts;
    return mapTexts(texts, jsonString);
}

} // namespace

Encoder tsvEncoder(const Schema& schema)
{
    return [schema, shape = separated(schema.size(), '\t', "NULL", "\n")](const Batch& batch) {
        return joinLines(batch, schema, shape, formatValues);
    };
}

Encoder jsonlEncoder(const Schema& schema)
{
    LineShape shape{.null = "null", .end = "}\n"};
    for (const std::string& name : madeUnique(columnNames(schema)))
        shape.beforeCells.push_back((shape.beforeCells.empty() ? "{" : ",") + jsonString(name) +
                                    ":");
    return [schema, shape](const Batch& batch) {
        return joinLines(batch, schema, shape, formatAsJson);
    };
}

Encoder csvEncoder(const Schema& schema, const ExportOptions& options)
{
    const LineShape shape = separated(schema.size(), options.separator, "", "\r\n");
    return [schema, shape, exact = options.exact](const Batch& batch) -> Result<Encoded> {
        int64_t neutralized = 0;
        const auto printColumn = [&](const ArrayPtr& values, const Type& type) -> Result<ArrayPtr> {
            ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, formatAsText(values, type));
            if (type.isNumber() || type.isTemporal())
                return texts;
            return changeWhere(
                texts, [](std::string_view text) { return needsQuotes(text) || isFormula(text); },
                [&](std::string_view text) { return csvField(text, exact, neutralized); });
        };
        ARROW_ASSIGN_OR_RAISE(Encoded lines, joinLines(batch, schema, shape, printColumn));
        lines.neutralized = neutralized;
        return lines;
    };
}

Encoded csvHead(const Schema& schema, const ExportOptions& options)
{
    Encoded head{options.byteOrderMark ? "\uFEFF" : ""};
    if (!options.header)
        return head;
    std::vector<std::string> fields;
    for (const Column& column : schema)
        fields.push_back(csvField(column.name, options.exact, head.neutralized));
    head.text += joined(fields, {&options.separator, 1}) + "\r\n";
    return head;
}

} // namespace bucketscope::transfer

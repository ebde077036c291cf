#include "core/transfer/Encoders.h"

#include "core/base/Columns.h"
#include "core/base/Text.h"
#include "core/formats/JoinLines.h"
#include "core/formats/PrintValue.h"
#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"
#include "core/transfer/ColumnNames.h"
#include "core/transfer/SpreadsheetCell.h"

#include <arrow/record_batch.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace bucketscope::transfer {
namespace {

Result<Encoded> printLines(const Batch& batch, const Schema& schema, const LineShape& shape,
                           const PartPrinter& printColumn)
{
    // So that the cells of a slice are still in the CPU's cache when they are joined.
    constexpr int64_t sliceRows = 2048;
    Encoded all;
    for (const Batch& slice : slicesOf(batch, sliceRows)) {
        std::vector<ArrayPtr> cells(schema.size());
        for (size_t i = 0; i < schema.size(); ++i) {
            ARROW_ASSIGN_OR_RAISE(cells[i], printColumn(slice->columns()[i], schema[i].type));
        }
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr lines, joinLines(cells, slice->num_rows(), shape));
        const std::string_view text = allBytes(lines);
        if (all.text.empty())
            all.text.reserve(text.size() * (batch->num_rows() / sliceRows + 1) / 8 * 9);
        all.text += text;
    }
    return all;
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

/// Each of the usual separators is quoted, so that a reader that guesses cannot guess wrong.
constexpr std::string_view specialBytes = ",;\t|\"\r\n";

bool needsQuotes(std::string_view text)
{
    static constexpr auto special = [] {
        std::array<bool, 256> table{};
        for (const unsigned char c : specialBytes)
            table[c] = true;
        return table;
    }();
    return text.empty() || text.front() == ' ' || text.back() == ' ' ||
           std::ranges::any_of(text, [](unsigned char c) { return special[c]; });
}

/// A quick look at a whole column. False means that no value needs quotes or looks like a formula.
bool mayNeedCare(const ArrayPtr& texts)
{
    const TextValues values(*texts);
    for (int64_t row = 0, rows = texts->length(); row < rows; ++row) {
        const std::string_view text = values.at(row);
        if (text.empty() || text.back() == ' ' || text.front() < '0' || text.front() == '=' ||
            text.front() == '@')
            return true;
    }
    return holdsAny(texts, specialBytes);
}

/// How text is kept in one cell of a spreadsheet.
struct CellRule {
    bool (*needsQuotes)(std::string_view);
    bool exact;

    bool changes(std::string_view text) const
    {
        return needsQuotes(text) || (!exact && isFormula(text));
    }

    std::string apply(std::string_view text, int64_t& neutralized) const
    {
        const bool neutralizes = !exact && isFormula(text);
        neutralized += neutralizes ? 1 : 0;
        return spreadsheetCell(text, needsQuotes(text), neutralizes);
    }
};

Result<ArrayPtr> withDecimalCommas(const ArrayPtr& numbers, bool quoted)
{
    return changeWhere(
        numbers, [](std::string_view text) { return text.find('.') != std::string_view::npos; },
        [quoted](std::string_view text) {
            std::string cell = spreadsheetCell(text, quoted, false);
            std::ranges::replace(cell, '.', ',');
            return cell;
        });
}

Encoder cellEncoder(const Schema& schema, char separator, const char* lineEnd, char decimalMark,
                    CellRule rule)
{
    const LineShape shape = LineShape::separated(schema.size(), separator, "", lineEnd);
    return [=](const Batch& batch) -> Result<Encoded> {
        int64_t neutralized = 0;
        const auto printColumn = [&](const ArrayPtr& values, const Type& type) -> Result<ArrayPtr> {
            ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, formatAsText(values, type));
            if (type.isNumber() && decimalMark == ',')
                return withDecimalCommas(texts, separator == ',');
            if (type.isNumber() || type.isTemporal() || type.is(TypeKind::Boolean) ||
                (!rule.exact && !mayNeedCare(texts)))
                return texts;
            return changeWhere(
                texts, [&](std::string_view text) { return rule.changes(text); },
                [&](std::string_view text) { return rule.apply(text, neutralized); });
        };
        ARROW_ASSIGN_OR_RAISE(Encoded lines, printLines(batch, schema, shape, printColumn));
        lines.neutralized = neutralized;
        return lines;
    };
}

std::vector<std::string> nameCells(const Schema& schema, CellRule rule, int64_t& neutralized)
{
    std::vector<std::string> cells;
    for (const Column& column : schema)
        cells.push_back(rule.apply(column.name, neutralized));
    return cells;
}

bool always(std::string_view /*text*/)
{
    return true;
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
    return [schema, shape = LineShape::separated(schema.size(), '\t', "NULL", "\n")](
               const Batch& batch) { return printLines(batch, schema, shape, formatValues); };
}

Encoder jsonlEncoder(const Schema& schema)
{
    LineShape shape{.null = "null", .end = "}\n"};
    for (const std::string& name : madeUnique(columnNames(schema)))
        shape.beforeCells.push_back((shape.beforeCells.empty() ? "{" : ",") + jsonString(name) +
                                    ":");
    return [schema, shape](const Batch& batch) {
        return printLines(batch, schema, shape, formatAsJson);
    };
}

Encoder csvEncoder(const Schema& schema, const ExportOptions& options)
{
    return cellEncoder(schema, options.separator, "\r\n", options.decimalMark,
                       {options.exact ? always : needsQuotes, options.exact});
}

Encoded csvHead(const Schema& schema, const ExportOptions& options)
{
    Encoded head{options.byteOrderMark ? "\uFEFF" : ""};
    if (!options.header)
        return head;
    auto names = nameCells(schema, {needsQuotes, options.exact}, head.neutralized);
    // The mark by which an import knows an exact export, and which any other reader passes over.
    if (options.exact && !names.empty())
        names[0] = spreadsheetCell(schema[0].name, true, false);
    head.text += joined(names, {&options.separator, 1}) + "\r\n";
    return head;
}

Encoder clipboardEncoder(const Schema& schema, const ExportOptions& options)
{
    return cellEncoder(schema, '\t', "\n", options.decimalMark,
                       {needsQuotesToPaste, options.exact});
}

Encoded clipboardHead(const Schema& schema, const ExportOptions& options)
{
    Encoded head;
    if (options.header) {
        const auto names = nameCells(schema, {needsQuotesToPaste, options.exact}, head.neutralized);
        head.text = joined(names, "\t") + "\n";
    }
    return head;
}

} // namespace bucketscope::transfer

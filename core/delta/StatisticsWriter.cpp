#include "core/delta/StatisticsWriter.h"

#include "core/base/Text.h"
#include "core/formats/ParseValue.h"
#include "core/formats/PrintValue.h"
#include "core/formats/ValueRange.h"
#include "core/formats/ValueText.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace bucketscope {
namespace {

/// The JSON of the smallest and of the largest value. Either may be empty.
using Bounds = std::array<std::string, 2>;

/// Empty unless the text is UTF-8.
std::string jsonText(std::string_view text)
{
    try {
        return nlohmann::json(text).dump();
    } catch (const nlohmann::json::type_error&) {
        return "";
    }
}

template <typename Number>
bool holdsNaN(const arrow::Array& values)
{
    const auto* numbers = values.data()->GetValues<Number>(1);
    for (int64_t row = 0; row < values.length(); ++row) {
        if (std::isnan(numbers[row]) && values.IsValid(row))
            return true;
    }
    return false;
}

/// Long strings are cut, but only well after they part, or a shared prefix would be all we kept.
Bounds textBounds(std::string_view least, std::string_view most)
{
    constexpr int longest = 1024;
    const auto shared = std::ranges::mismatch(least, most).in1 - least.begin();
    const int length = static_cast<int>(std::min<int64_t>(shared + 32, longest));
    const auto cut = [length](std::string_view text) {
        const auto [start, codePoints] = parse::prefix(text, length);
        return std::string(start);
    };
    const std::string start = cut(most);
    const std::string above = start.size() < most.size() ? start + "\U0010FFFF" : start;
    return {jsonText(cut(least)), above >= most ? jsonText(above) : ""};
}

/// In whole milliseconds, which is all that some readers keep.
std::string timeBound(int64_t micros, bool roundsUp)
{
    const int64_t millis = digits::floorDivide(micros, 1000) + (roundsUp && micros % 1000 != 0);
    constexpr int64_t year1 = -62'135'596'800'000;
    constexpr int64_t year10000 = 253'402'300'800'000;
    if (millis < year1 || millis >= year10000)
        return "";
    std::string text = print::text(print::timestamp, digits::floorDivide(millis, 1000) * 1'000'000);
    std::ranges::replace(text, ' ', 'T');
    return fmt::format("\"{}.{:03}Z\"", text, digits::floorModulo(millis, 1000));
}

template <typename Number>
Bounds floatingBounds(const arrow::Array& extremes)
{
    const auto* values = extremes.data()->GetValues<Number>(1);
    const auto text = [](double value, double sign) {
        return std::isfinite(value) ? nlohmann::json(value == 0 ? sign : value).dump() : "";
    };
    return {text(values[0], -0.0), text(values[1], 0.0)};
}

Result<Bounds> boundsOf(const StatisticsWriter::Gathered& column, const Type& type)
{
    // Engines differ on where NaN belongs, so no bound would be true for all of them.
    if (!column.extremes || column.extremes->null_count() > 0 || column.hasNaN)
        return Bounds();
    const arrow::Array& extremes = *column.extremes;
    if (type.isFloating())
        return type.is(TypeKind::Float) ? floatingBounds<float>(extremes)
                                        : floatingBounds<double>(extremes);
    if (type.is(TypeKind::Timestamp)) {
        const auto* micros = extremes.data()->GetValues<int64_t>(1);
        return Bounds{timeBound(micros[0], false), timeBound(micros[1], true)};
    }
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr printed, formatValues(column.extremes, type));
    const auto& texts = static_cast<const arrow::StringArray&>(*printed);
    if (type.isText())
        return textBounds(texts.GetView(0), texts.GetView(1));
    Bounds bounds = {texts.GetString(0), texts.GetString(1)};
    for (std::string& bound : bounds) {
        if (type.is(TypeKind::Date))
            bound = bound.size() == std::string_view("2025-01-31").size() ? jsonText(bound) : "";
    }
    return bounds;
}

} // namespace

StatisticsWriter::StatisticsWriter(Schema columns)
    : m_columns(std::move(columns)), m_gathered(m_columns.size())
{
}

Status StatisticsWriter::add(const std::vector<Batch>& batches)
{
    for (const Batch& batch : batches)
        m_rows += batch->num_rows();
    for (size_t i = 0; i < m_columns.size(); ++i) {
        const Type& type = m_columns[i].type;
        Gathered& column = m_gathered[i];
        std::vector<ArrayPtr> arrays;
        for (const Batch& batch : batches) {
            const arrow::Array& values = *arrays.emplace_back(batch->column(static_cast<int>(i)));
            column.nulls += values.null_count();
            column.hasNaN = column.hasNaN ||
                            (type.is(TypeKind::Float) && holdsNaN<float>(values)) ||
                            (type.is(TypeKind::Double) && holdsNaN<double>(values));
        }
        if (arrays.empty() || type.isNested() || type.is(TypeKind::Binary))
            continue;
        if (column.extremes)
            arrays.push_back(column.extremes);
        ARROW_ASSIGN_OR_RAISE(column.extremes, extremesOf(arrays));
    }
    return Status::OK();
}

Result<std::string> StatisticsWriter::json() const
{
    std::array<std::vector<std::string>, 2> bounds;
    std::vector<std::string> nulls;
    for (size_t i = 0; i < m_columns.size(); ++i) {
        // Delta counts the NULLs of a struct's fields, and not its own.
        if (m_columns[i].type.is(TypeKind::Struct))
            continue;
        const std::string key = jsonText(m_columns[i].name) + ":";
        ARROW_ASSIGN_OR_RAISE(const Bounds found, boundsOf(m_gathered[i], m_columns[i].type));
        for (size_t end = 0; end < found.size(); ++end) {
            if (!found[end].empty())
                bounds[end].push_back(key + found[end]);
        }
        nulls.push_back(key + std::to_string(m_gathered[i].nulls));
    }
    return fmt::format(
        R"({{"numRecords":{},"minValues":{{{}}},"maxValues":{{{}}},"nullCount":{{{}}}}})", m_rows,
        joined(bounds[0], ","), joined(bounds[1], ","), joined(nulls, ","));
}

} // namespace bucketscope

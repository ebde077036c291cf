#include "core/base/Text.h"
#include "core/sql/Keywords.h"
#include "core/sql/Printer.h"
#include "core/transfer/ColumnReading.h"
#include "core/transfer/Moment.h"
#include "core/transfer/Numeral.h"

#include <arrow/array/util.h>
#include <arrow/buffer_builder.h>

#include <cmath>

namespace bucketscope::transfer {
namespace {

using digits::Int128;

/// Turns one column's fields into an array, or finds the first that does not fit.
class Converter {
public:
    Converter(std::span<const Field> fields, const ColumnReading& reading)
        : m_fields(fields), m_reading(reading), m_type(reading.type),
          m_mark(reading.decimalMark.value_or('.'))
    {
    }

    /// Null at a misfit.
    Result<ArrayPtr> convert()
    {
        switch (m_type.kind) {
        case TypeKind::Boolean:
            return build<bool>([this](Field text) { return boolean(text); });
        case TypeKind::TinyInt:
            return integers<int8_t>();
        case TypeKind::SmallInt:
            return integers<int16_t>();
        case TypeKind::Int:
            return integers<int32_t>();
        case TypeKind::BigInt:
            return integers<int64_t>();
        case TypeKind::Decimal:
            return build<Int128>([this](Field text) { return exact(text, m_type.precision); });
        case TypeKind::Float:
            return build<float>([this](Field text) { return floating<float>(text); });
        case TypeKind::Double:
            return build<double>([this](Field text) { return floating<double>(text); });
        case TypeKind::Date:
            return build<int32_t>([this](Field text) { return date(text); });
        case TypeKind::Timestamp:
            return build<int64_t>([this](Field text) { return timestamp(text); });
        default:
            return texts();
        }
    }

    size_t misfit() const { return m_misfit; }

private:
    template <typename T, typename Read>
    Result<ArrayPtr> build(Read read)
    {
        const int64_t rows = std::ssize(m_fields);
        arrow::TypedBufferBuilder<bool> validity;
        ARROW_RETURN_NOT_OK(validity.Append(rows, true));
        ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> values,
                              arrow::AllocateBuffer(rows * sizeof(T)));
        uint8_t* out = values->mutable_data();
        int64_t nulls = 0;
        for (int64_t row = 0; row < rows; ++row) {
            const Field field = m_fields[row];
            const std::string_view text = unpadded(field);
            const std::optional<T> value = text.empty() ? T{} : read(text);
            if (!value || (field.empty() && !isNull(field) && !m_reading.takesEmptyText)) {
                m_misfit = row;
                return ArrayPtr();
            }
            if constexpr (std::is_same_v<T, bool>)
                arrow::bit_util::SetBitTo(out, row, *value);
            else
                reinterpret_cast<T*>(out)[row] = *value;
            if (text.empty()) {
                arrow::bit_util::ClearBit(validity.mutable_data(), row);
                ++nulls;
            }
        }
        ARROW_ASSIGN_OR_RAISE(const auto bits, validity.Finish());
        return arrow::MakeArray(arrow::ArrayData::Make(
            m_type.toArrow(), rows, {nulls > 0 ? bits : nullptr, values}, nulls));
    }

    bool readNumber(std::string_view text, Numeral& numeral) const
    {
        return readNumeral(text, m_mark, numeral) && (!numeral.marked || m_reading.decimalMark) &&
               (!numeral.code || m_reading.chosen) && (!numeral.plus || m_reading.takesPlus);
    }

    std::optional<Int128> exact(std::string_view text, int precision) const
    {
        Numeral numeral;
        if (!readNumber(text, numeral))
            return std::nullopt;
        if (numeral.scale == m_type.scale && !numeral.floating &&
            numeral.wholeDigits + numeral.scale <= precision)
            return numeral.value();
        if (!m_reading.chosen && (numeral.floating || numeral.scale > m_type.scale))
            return std::nullopt;
        return exactDecimal(numeral, precision, m_type.scale);
    }

    template <typename T>
    Result<ArrayPtr> integers()
    {
        return build<T>([this](Field text) -> std::optional<T> {
            const auto value = exact(text, Type::maxPrecision);
            if (!value || static_cast<T>(*value) != *value)
                return std::nullopt;
            return static_cast<T>(*value);
        });
    }

    template <typename T>
    std::optional<T> floating(std::string_view text) const
    {
        Numeral numeral;
        if (!readNumber(text, numeral) || (!m_reading.rounds && !fitsDouble(text, m_mark, numeral)))
            return std::nullopt;
        const auto value = nearestDouble(text, m_mark, numeral);
        if (!value || std::isinf(static_cast<T>(*value)) != std::isinf(*value))
            return std::nullopt;
        const auto narrowed = static_cast<T>(*value);
        if (!m_reading.rounds && narrowed != *value && !std::isnan(narrowed) &&
            toNumber<double>(fmt::format("{}", narrowed)) != value)
            return std::nullopt;
        return narrowed;
    }

    std::optional<Moment> moment(std::string_view text) const
    {
        const auto found = readMoment(text, m_reading.dateOrder.value_or(DateOrder::DayFirst));
        if (!found || (found->ordered && !m_reading.dateOrder) ||
            (found->shortYear && !m_reading.takesShortYears))
            return std::nullopt;
        return found;
    }

    std::optional<int32_t> date(std::string_view text) const
    {
        const auto found = moment(text);
        const bool fits = found && (m_reading.chosen ? found->micros == 0 : !found->hasTime);
        return fits ? std::optional(found->days) : std::nullopt;
    }

    std::optional<int64_t> timestamp(std::string_view text) const
    {
        const auto found = moment(text);
        return found ? std::optional(found->days * digits::microsPerDay + found->micros)
                     : std::nullopt;
    }

    std::optional<bool> boolean(std::string_view text) const
    {
        if (const auto value = parse::boolean(text); value || !m_reading.chosen)
            return value;
        const std::string word = lowerCase(text);
        if (sql::isAmong(word, "1 t y yes"))
            return true;
        return sql::isAmong(word, "0 f n no") ? std::optional(false) : std::nullopt;
    }

    bool fitsText(Field field) const
    {
        if (m_type.is(TypeKind::Void))
            return isBlank(field);
        if (m_type.is(TypeKind::Binary))
            return parse::base64(field).has_value();
        return parse::prefix(field, m_type.precision).text.size() == field.size();
    }

    Result<ArrayPtr> texts()
    {
        for (size_t row = 0; !m_type.is(TypeKind::String) && row < m_fields.size(); ++row) {
            if (!fitsText(m_fields[row])) {
                m_misfit = row;
                return ArrayPtr();
            }
        }
        Tally unused;
        return parseFields(m_fields, m_reading.storedType(), unused);
    }

    std::span<const Field> m_fields;
    const ColumnReading& m_reading;
    const Type& m_type;
    char m_mark;
    size_t m_misfit = 0;
};

ImportNote remedyFor(Field misfit, const ColumnReading& reading)
{
    const std::string_view text = unpadded(misfit);
    Numeral numeral;
    if (reading.type.isNumber() && !reading.decimalMark && readNumeral(text, '.', numeral) &&
        numeral.marked)
        return {"Choose the decimal mark.", ImportChoice::DecimalMark};
    const auto moment = readMoment(text, reading.dateOrder.value_or(DateOrder::DayFirst));
    if (reading.type.isTemporal() && moment &&
        ((moment->ordered && !reading.dateOrder) ||
         (moment->shortYear && !reading.takesShortYears)))
        return {"Choose the order of day and month.", ImportChoice::DateOrder};
    if (isMissingWord(text))
        return {"If that means NULL, say so.", ImportChoice::NullText};
    return {"Correct the value, or give the column another type."};
}

} // namespace

Result<ArrayPtr> convertColumn(const std::string& name, std::span<const Field> fields,
                               const ColumnReading& reading,
                               const std::function<std::string(size_t)>& placeOf)
{
    Converter converter(fields, reading);
    ARROW_ASSIGN_OR_RAISE(ArrayPtr values, converter.convert());
    if (values)
        return values;
    const Field misfit = fields[converter.misfit()];
    const ImportNote remedy = remedyFor(misfit, reading);
    return asking(remedy.choice,
                  Status::TypeError(fmt::format(
                      "{}, column {}: {} does not fit the type {}. {}", placeOf(converter.misfit()),
                      name, excerpt(misfit), sql::printType(reading.storedType()), remedy.text)));
}

bool isMisfit(const Status& status)
{
    return status.IsTypeError();
}

} // namespace bucketscope::transfer

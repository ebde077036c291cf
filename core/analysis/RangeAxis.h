#pragma once

#include "core/base/Batch.h"
#include "core/sql/Expr.h"

#include <variant>

namespace bucketscope {

/// Lays the values of one column along a line from 0 to 1.
class RangeAxis {
public:
    /// Text, or else a number: days, microseconds, or a decimal's digits.
    using Value = std::variant<long double, std::string>;

    static bool takes(const Type& type);
    /// None for NULL, NaN and the infinities.
    static std::optional<Value> valueOf(const ScalarPtr& scalar);

    RangeAxis() = default;
    /// It reaches from the least of `values` to the greatest.
    RangeAxis(Column column, const std::vector<Value>& values);

    const Column& column() const { return m_column; }
    /// A whole number has a stretch of the line to itself, so that a file of one value shows.
    double startOf(const Value& value) const;
    double endOf(const Value& value) const;
    Value valueAt(double position) const;
    /// A few round values to label.
    std::vector<Value> ticks(int most) const;

    std::string textOf(const Value& value) const;
    /// As short as a label can be, and still tell the value from its neighbours.
    std::string labelOf(const Value& value) const;
    sql::Expr literalOf(const Value& value) const;

private:
    long double numberOf(const Value& value) const;
    Value fromNumber(long double number) const;
    double positionOf(long double number) const;

    Column m_column;
    long double m_first = 0;
    long double m_length = 1;
    /// Text is a number whose digits are its first letters after the prefix that all values share.
    std::wstring m_prefix;
    std::wstring m_alphabet;
};

} // namespace bucketscope

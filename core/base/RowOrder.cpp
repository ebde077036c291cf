#include "core/base/RowOrder.h"

#include "core/base/Columns.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/util/basic_decimal.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>

namespace bucketscope {
namespace {

constexpr uint64_t signBit = uint64_t{1} << 63;

uint64_t rankOf(int64_t value)
{
    return static_cast<uint64_t>(value) ^ signBit;
}

uint64_t rankOf(double value)
{
    if (std::isnan(value))
        return UINT64_MAX;
    const auto bits = std::bit_cast<uint64_t>(value + 0.0); // -0.0 becomes 0.0
    return (bits & signBit) != 0 ? ~bits : bits | signBit;
}

uint64_t rankOf(std::string_view text)
{
    uint64_t word = 0;
    std::copy_n(text.begin(), std::min(text.size(), sizeof word), reinterpret_cast<char*>(&word));
    return arrow::bit_util::ToBigEndian(word);
}

uint64_t rankOf(const arrow::BasicDecimal128& value)
{
    const auto low = static_cast<int64_t>(value.low_bits());
    if (value.high_bits() == low >> 63)
        return rankOf(low);
    return value.IsNegative() ? 0 : UINT64_MAX;
}

arrow::BasicDecimal128 decimalAt(const arrow::Array& values, int64_t row)
{
    return arrow::BasicDecimal128(
        static_cast<const arrow::FixedSizeBinaryArray&>(values).GetValue(row));
}

std::string_view textAt(const arrow::Array& values, int64_t row)
{
    return static_cast<const arrow::BinaryArray&>(values).GetView(row);
}

template <typename Stored, typename Wide>
auto numbersOf(const arrow::Array& values)
{
    return [data = values.data()->GetValues<Stored>(1)](int64_t row) { return Wide{data[row]}; };
}

std::vector<uint64_t> ranksOf(const arrow::Array& values)
{
    std::vector<uint64_t> ranks(values.length());
    const auto fill = [&](auto valueAt) {
        for (size_t row = 0; row < ranks.size(); ++row)
            ranks[row] = rankOf(valueAt(row));
        return std::move(ranks);
    };
    switch (values.type_id()) {
    case arrow::Type::BOOL:
        return fill([&](int64_t row) {
            return int64_t{static_cast<const arrow::BooleanArray&>(values).Value(row)};
        });
    case arrow::Type::INT8:
        return fill(numbersOf<int8_t, int64_t>(values));
    case arrow::Type::INT16:
        return fill(numbersOf<int16_t, int64_t>(values));
    case arrow::Type::INT32:
    case arrow::Type::DATE32:
        return fill(numbersOf<int32_t, int64_t>(values));
    case arrow::Type::INT64:
    case arrow::Type::TIMESTAMP:
        return fill(numbersOf<int64_t, int64_t>(values));
    case arrow::Type::FLOAT:
        return fill(numbersOf<float, double>(values));
    case arrow::Type::DOUBLE:
        return fill(numbersOf<double, double>(values));
    case arrow::Type::DECIMAL128:
        return fill([&](int64_t row) { return decimalAt(values, row); });
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
        return fill([&](int64_t row) { return textAt(values, row); });
    default:
        return ranks;
    }
}

int compareValues(const arrow::Array& a, int64_t row, const arrow::Array& b, int64_t otherRow)
{
    if (a.type_id() != arrow::Type::DECIMAL128)
        return std::clamp(textAt(a, row).compare(textAt(b, otherRow)), -1, 1);
    const auto left = decimalAt(a, row);
    const auto right = decimalAt(b, otherRow);
    return static_cast<int>(left > right) - static_cast<int>(left < right);
}

struct Item {
    uint64_t rank;
    int32_t row;
};

/// Stable. It makes one pass for each digit in which ranks differ, so small numbers take few.
void sortByRank(std::vector<Item>& items)
{
    constexpr int digitBits = 11;
    constexpr uint64_t digitMask = (1 << digitBits) - 1;
    uint64_t differing = 0;
    for (const Item& item : items)
        differing |= item.rank ^ items.front().rank;
    std::vector<Item> moved(items.size());
    for (int shift = 0; shift < 64; shift += digitBits) {
        if ((differing >> shift & digitMask) == 0)
            continue;
        std::vector<int32_t> next(digitMask + 1);
        for (const Item& item : items)
            ++next[item.rank >> shift & digitMask];
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
        for (const Item& item : items)
            moved[next[item.rank >> shift & digitMask]++] = item;
        items.swap(moved);
    }
}

} // namespace

RowOrder::RowOrder(Batch batch, const SortKeys& keys)
    : m_batch(std::move(batch)), m_rows(m_batch->num_rows())
{
    for (const SortKey& order : keys) {
        const arrow::Array& values = *m_batch->columns()[order.column];
        const bool exact =
            values.type_id() != arrow::Type::DECIMAL128 && !arrow::is_binary_like(values.type_id());
        Key key{order, &values, values.null_count() > 0, ranksOf(values), exact};
        if (order.descending)
            std::ranges::for_each(key.ranks, [](uint64_t& rank) { rank = ~rank; });
        for (int64_t row = 0; key.hasNulls && row < m_rows; ++row) {
            if (values.IsNull(row))
                key.ranks[row] = order.nullsFirst ? 0 : UINT64_MAX;
        }
        m_keys.push_back(std::move(key));
    }
}

int RowOrder::compare(int64_t row, const RowOrder& other, int64_t otherRow) const
{
    for (size_t k = 0; k < m_keys.size(); ++k) {
        const Key& a = m_keys[k];
        const Key& b = other.m_keys[k];
        if (a.ranks[row] != b.ranks[otherRow])
            return a.ranks[row] < b.ranks[otherRow] ? -1 : 1;
        const bool aIsNull = a.hasNulls && a.values->IsNull(row);
        if (aIsNull != (b.hasNulls && b.values->IsNull(otherRow)))
            return aIsNull == a.order.nullsFirst ? -1 : 1;
        if (aIsNull || a.exact)
            continue;
        if (const int order = compareValues(*a.values, row, *b.values, otherRow))
            return a.order.descending ? -order : order;
    }
    return 0;
}

int64_t RowOrder::firstAfter(int64_t first, const RowOrder& other, int64_t otherRow,
                             bool orEqual) const
{
    const auto candidates = std::views::iota(static_cast<int>(first), static_cast<int>(m_rows));
    const auto found = std::ranges::partition_point(
        candidates, [&](int row) { return compare(row, other, otherRow) < (orEqual ? 0 : 1); });
    return first + (found - candidates.begin());
}

std::vector<int32_t> RowOrder::notAfter(const RowOrder& bar) const
{
    const uint64_t* ranks = m_keys.front().ranks.data();
    const uint64_t worst = bar.m_keys.front().ranks.front();
    std::vector<int32_t> rows;
    for (int32_t row = 0, end = static_cast<int32_t>(m_rows); row < end; ++row) {
        if (ranks[row] <= worst && compare(row, bar, 0) <= 0) [[unlikely]]
            rows.push_back(row);
    }
    return rows;
}

Result<Batch> RowOrder::sorted(int64_t count) const
{
    std::vector<Item> items(m_rows);
    for (int32_t row = 0; row < m_rows; ++row)
        items[row] = {m_keys.front().ranks[row], row};
    const Key& first = m_keys.front();
    const bool rankDecides = m_keys.size() == 1 && first.exact && !first.hasNulls;
    const auto before = [&](const Item& a, const Item& b) {
        if (a.rank != b.rank)
            return a.rank < b.rank;
        const int order = rankDecides ? 0 : compare(a.row, *this, b.row);
        return order != 0 ? order < 0 : a.row < b.row;
    };
    if (count < m_rows) {
        std::ranges::nth_element(items, items.begin() + count, before);
        items.resize(count);
    }
    if (constexpr int64_t manyRows = 2048; count < m_rows || m_rows < manyRows) {
        std::ranges::sort(items, before);
    } else {
        sortByRank(items);
        for (auto tie = items.begin(), end = tie; !rankDecides && tie != items.end(); tie = end) {
            end = std::find_if(tie, items.end(),
                               [&](const Item& item) { return item.rank != tie->rank; });
            std::sort(tie, end, before);
        }
    }
    std::vector<int32_t> rows(items.size());
    std::ranges::transform(items, rows.begin(), &Item::row);
    return takeRows(m_batch, toArray(std::move(rows)));
}

} // namespace bucketscope

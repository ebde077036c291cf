#include "core/delta/ZOrder.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/util/basic_decimal.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace bucketscope {
namespace {

/// Calls `use` with each row and the number of `bounds` that are not above its value. Several
/// searches go in step and without branches, so that the processor can overlap them.
template <typename Value, typename ValueAt, typename Use>
void countBounds(const std::vector<Value>& bounds, int64_t rows, ValueAt valueAt, Use use)
{
    constexpr int lanes = 8;
    for (int64_t first = 0; first < rows; first += lanes) {
        std::array<Value, lanes> values;
        std::array<size_t, lanes> counts{};
        for (int lane = 0; lane < lanes; ++lane)
            values[lane] = valueAt(std::min(first + lane, rows - 1));
        for (size_t left = bounds.size() + 1; left > 1; left -= left / 2) {
            const size_t half = left / 2;
            for (int lane = 0; lane < lanes; ++lane)
                counts[lane] += half * size_t{!(values[lane] < bounds[counts[lane] + half - 1])};
        }
        for (int lane = 0; lane < lanes && first + lane < rows; ++lane)
            use(first + lane, counts[lane]);
    }
}

/// Where one column's bits lie in a key.
struct BitPlaces {
    int column = 0;
    int columns = 1;

    int bits() const { return std::min(columns == 1 ? 16 : 10, 64 / columns); }

    /// The bits of the rank that lies `share` of the way through the column.
    uint64_t spread(double share) const
    {
        const auto rank = static_cast<uint64_t>(std::ldexp(share, bits()));
        uint64_t key = 0;
        for (int bit = 0; bit < bits(); ++bit)
            key |= (rank >> (bits() - 1 - bit) & 1) << (63 - bit * columns - column);
        return key;
    }
};

/// `read` gives the function that gets the values of an array.
template <typename Read>
auto rankingOf(const ArrayPtr& sample, BitPlaces places, Read read)
{
    const auto sampleAt = read(*sample);
    using Value = decltype(sampleAt(0));
    std::vector<Value> sorted;
    for (int64_t row = 0; row < sample->length(); ++row) {
        // NaN compares with nothing.
        if (sample->IsValid(row) && (sampleAt(row) <=> Value()) != std::partial_ordering::unordered)
            sorted.push_back(sampleAt(row));
    }
    std::ranges::sort(sorted);

    std::vector<Value> bounds;
    const size_t ranges = size_t{1} << places.bits();
    for (size_t range = 0; range < ranges && !sorted.empty(); ++range)
        bounds.push_back(sorted[range * sorted.size() / ranges]);
    bounds.erase(std::ranges::unique(bounds).begin(), bounds.end());

    // A range ranks at its middle, which the luck of the sample seldom moves across a cut.
    const auto total = static_cast<double>(std::max<int64_t>(sample->length(), 1));
    const auto shareBefore = [&](size_t bound) {
        const auto end =
            bound < bounds.size() ? std::ranges::lower_bound(sorted, bounds[bound]) : sorted.end();
        return static_cast<double>(sample->null_count() + (end - sorted.begin())) / total;
    };
    std::vector<uint64_t> bitsOfRange(bounds.size() + 1);
    for (size_t bound = 0; bound < bounds.size(); ++bound)
        bitsOfRange[bound + 1] = places.spread((shareBefore(bound) + shareBefore(bound + 1)) / 2);
    bitsOfRange[0] = bounds.empty() ? 0 : bitsOfRange[1];

    // Bounds that are text point into the sample.
    return [owner = sample, bounds, bitsOfRange, read](const arrow::Array& values,
                                                       std::span<uint64_t> keys) {
        const bool hasNulls = values.null_count() > 0;
        countBounds(bounds, values.length(), read(values), [&](int64_t row, size_t range) {
            keys[row] |= hasNulls && values.IsNull(row) ? 0 : bitsOfRange[range];
        });
    };
}

template <typename Stored>
constexpr auto numbers = [](const arrow::Array& values) {
    return [data = values.data()->GetValues<Stored>(1)](int64_t row) { return data[row]; };
};

constexpr auto truths = [](const arrow::Array& values) {
    return [&values](int64_t row) {
        return int{static_cast<const arrow::BooleanArray&>(values).Value(row)};
    };
};

constexpr auto decimals = [](const arrow::Array& values) {
    return [&values](int64_t row) {
        const arrow::BasicDecimal128 value(
            static_cast<const arrow::FixedSizeBinaryArray&>(values).GetValue(row));
        return std::pair(value.high_bits(), value.low_bits());
    };
};

constexpr auto texts = [](const arrow::Array& values) {
    return [&values](int64_t row) {
        return static_cast<const arrow::BinaryArray&>(values).GetView(row);
    };
};

void cut(std::span<const uint64_t> keys, uint64_t firstKey, int64_t parts,
         std::vector<ZStretch>& stretches)
{
    const double rowsPerPart = static_cast<double>(keys.size()) / static_cast<double>(parts);
    while (parts > 1 && !keys.empty() && keys.front() != keys.back()) {
        const uint64_t highestDifference = std::bit_floor(keys.front() ^ keys.back());
        const uint64_t middle = keys.back() & ~(highestDifference - 1);
        const auto before = keys.first(std::ranges::lower_bound(keys, middle) - keys.begin());
        const auto after = keys.subspan(before.size());
        // A few stray rows are not worth a part, and go with their neighbours.
        if (static_cast<double>(std::min(before.size(), after.size())) < rowsPerPart / 3) {
            keys = before.size() < after.size() ? after : before;
            continue;
        }
        const double share = static_cast<double>(before.size()) / static_cast<double>(keys.size());
        const int64_t partsBefore =
            std::clamp<int64_t>(std::llround(share * static_cast<double>(parts)), 1, parts - 1);
        cut(before, firstKey, partsBefore, stretches);
        cut(after, middle, parts - partsBefore, stretches);
        return;
    }
    stretches.push_back({firstKey, parts});
}

} // namespace

ZOrder::ZOrder(const Batch& sample)
{
    for (int column = 0; column < sample->num_columns(); ++column) {
        const ArrayPtr values = sample->column(column);
        const auto add = [&](auto read) {
            m_rankings.emplace_back(rankingOf(values, {column, sample->num_columns()}, read));
        };
        switch (values->type_id()) {
        case arrow::Type::BOOL:
            add(truths);
            break;
        case arrow::Type::INT8:
            add(numbers<int8_t>);
            break;
        case arrow::Type::INT16:
            add(numbers<int16_t>);
            break;
        case arrow::Type::INT32:
        case arrow::Type::DATE32:
            add(numbers<int32_t>);
            break;
        case arrow::Type::INT64:
        case arrow::Type::TIMESTAMP:
            add(numbers<int64_t>);
            break;
        case arrow::Type::FLOAT:
            add(numbers<float>);
            break;
        case arrow::Type::DOUBLE:
            add(numbers<double>);
            break;
        case arrow::Type::DECIMAL128:
            add(decimals);
            break;
        case arrow::Type::STRING:
        case arrow::Type::BINARY:
            add(texts);
            break;
        default:
            m_rankings.emplace_back([](const arrow::Array&, std::span<uint64_t>) {});
        }
    }
}

std::vector<uint64_t> ZOrder::keys(const Batch& rows) const
{
    std::vector<uint64_t> keys(rows->num_rows());
    for (int column = 0; column < rows->num_columns(); ++column)
        m_rankings[column](*rows->column(column), keys);
    return keys;
}

std::vector<ZStretch> cutZOrder(std::span<const uint64_t> sortedKeys, int64_t parts)
{
    std::vector<ZStretch> stretches;
    cut(sortedKeys, 0, std::max<int64_t>(parts, 1), stretches);
    return stretches;
}

std::vector<int32_t> stretchesOf(std::span<const uint64_t> keys,
                                 std::span<const ZStretch> stretches)
{
    std::vector<uint64_t> bounds(stretches.size() - 1);
    std::ranges::transform(stretches.subspan(1), bounds.begin(), &ZStretch::firstKey);
    std::vector<int32_t> positions(keys.size());
    countBounds(
        bounds, std::ssize(keys), [&](int64_t row) { return keys[row]; },
        [&](int64_t row, size_t position) { positions[row] = static_cast<int32_t>(position); });
    return positions;
}

} // namespace bucketscope

#include "core/analysis/DistinctValues.h"

#include "core/base/Columns.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace bucketscope {
namespace {

/// Of a value that is text, binary, or of a whole number of bytes.
std::string_view bytesAt(const arrow::Array& values, int64_t row)
{
    const int width = values.type()->byte_width();
    if (width < 0)
        return static_cast<const arrow::BinaryArray&>(values).GetView(row);
    return {values.data()->GetValues<char>(1, (values.offset() + row) * width),
            static_cast<size_t>(width)};
}

} // namespace

Status DistinctValues::add(const ArrayPtr& values)
{
    constexpr int64_t batchOverhead = 1024;
    if (!m_exact) {
        sketch(*values);
        return Status::OK();
    }
    const Batch batch = makeBatch({values}, values->length());
    std::vector<int32_t> newRows;
    const std::vector<uint32_t> numbers = m_exact->numbers.insert(batch, newRows);
    m_exact->rows.resize(m_exact->numbers.size());
    for (const uint32_t number : numbers)
        ++m_exact->rows[number];
    if (newRows.empty())
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const Batch fresh, takeRows(batch, toArray(std::move(newRows))));
    m_exact->values.push_back(fresh);
    m_exact->bytes += bytesOf(fresh) + fresh->num_rows() * sizeof(int64_t) + batchOverhead;
    // A boolean has no bytes to hash, and never more than two values.
    if (count() > 2 && m_exact->bytes + m_exact->numbers.bytes() > m_memoryBytes) {
        for (const Batch& seen : m_exact->values)
            sketch(*seen->column(0));
        m_exact.reset();
    }
    return Status::OK();
}

void DistinctValues::sketch(const arrow::Array& values)
{
    m_sketch.add(std::views::iota(int64_t{0}, values.length()) |
                 std::views::transform([&](int64_t row) {
                     return std::hash<std::string_view>()(bytesAt(values, row));
                 }));
}

int64_t DistinctValues::count() const
{
    return m_exact ? std::ssize(m_exact->rows) : m_sketch.count();
}

void HyperLogLog::merge(const HyperLogLog& other)
{
    for (size_t i = 0; i < m_registers.size(); ++i)
        m_registers[i] = std::max(m_registers[i], other.m_registers[i]);
}

int64_t HyperLogLog::count() const
{
    const double size = m_registers.size();
    double sum = 0;
    for (const uint8_t longest : m_registers)
        sum += std::ldexp(1.0, -longest);
    const double raw = 0.7213 / (1 + 1.079 / size) * size * size / sum;
    // While many registers were never hit, their number tells more.
    const double unused = std::ranges::count(m_registers, 0);
    return std::llround(raw <= 2.5 * size && unused > 0 ? size * std::log(size / unused) : raw);
}

Result<DistinctValues::Commonest> DistinctValues::commonest(size_t limit) const
{
    const std::vector<int64_t>& rows = m_exact->rows;
    std::vector<int32_t> order = rowNumbers(std::ssize(rows));
    std::ranges::stable_sort(order, std::greater(), [&](int32_t number) { return rows[number]; });
    order.resize(std::min(order.size(), limit));
    Commonest result;
    for (const int32_t number : order)
        result.rows.push_back(rows[number]);
    ARROW_ASSIGN_OR_RAISE(Batch values, concatenate(m_exact->values));
    ARROW_ASSIGN_OR_RAISE(values, takeRows(values, toArray(std::move(order))));
    result.values = values->column(0);
    return result;
}

} // namespace bucketscope

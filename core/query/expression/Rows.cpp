#include "core/query/expression/Rows.h"

#include "core/base/Text.h"

#include <arrow/buffer.h>
#include <arrow/compute/exec.h>
#include <arrow/util/bit_run_reader.h>
#include <arrow/util/bitmap_generate.h>
#include <arrow/util/bitmap_ops.h>
#include <arrow/util/byte_size.h>

#include <numeric>

namespace bucketscope {
namespace {

constexpr int64_t maxBatchText = int64_t{512} << 20;

Result<std::vector<Rows::Run>> runsWithoutNulls(const Rows& rows)
{
    std::vector<Rows::Run> runs;
    std::shared_ptr<arrow::Buffer> valid;
    int64_t offset = 0;
    for (const ArrayPtr& column : rows.columns) {
        if (column->null_count() == 0)
            continue;
        if (column->null_count() == column->length())
            return runs;
        if (valid) {
            ARROW_ASSIGN_OR_RAISE(
                valid, arrow::internal::BitmapAnd(arrow::default_memory_pool(), valid->data(),
                                                  offset, column->null_bitmap_data(),
                                                  column->offset(), rows.count, 0));
            offset = 0;
        } else {
            valid = column->null_bitmap();
            offset = column->offset();
        }
    }
    arrow::internal::VisitSetBitRunsVoid(
        valid, offset, rows.count,
        [&](int64_t begin, int64_t length) { runs.push_back({begin, begin + length}); });
    return runs;
}

} // namespace

Status checkBatchText(int64_t bytes)
{
    if (bytes <= maxBatchText)
        return Status::OK();
    return fail("An expression makes more than {} of text for one batch of rows. Make its values "
                "shorter",
                formatBytes(maxBatchText));
}

Result<ArrayPtr> toArray(const Datum& values, int64_t rows)
{
    if (!values.is_scalar())
        return values.make_array();
    if (!values.scalar()->is_valid)
        return arrow::MakeArrayOfNull(values.type(), rows);
    if (rows > 1 && !arrow::is_fixed_width(values.type()->id())) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr one, toArray(values, 1));
        ARROW_RETURN_NOT_OK(
            checkBatchText(arrow::util::ReferencedBufferSize(*one).ValueOr(0) * rows));
    }
    return arrow::MakeArrayFromScalar(*values.scalar(), rows);
}

Result<Datum> callArrow(const std::string& function, const Datums& arguments)
{
    return arrow::compute::CallFunction(function, arguments);
}

Result<Rows> Rows::of(const Datums& arguments, int64_t count, Nulls nulls)
{
    Rows rows{.count = count, .runs = {{0, count}}};
    for (const Datum& argument : arguments) {
        ARROW_ASSIGN_OR_RAISE(rows.columns.emplace_back(), toArray(argument, 1));
    }
    if (nulls == Nulls::Skip) {
        ARROW_ASSIGN_OR_RAISE(rows.runs, runsWithoutNulls(rows));
    }
    return rows;
}

Status Output::open(const Rows& rows, const ArrowType& type)
{
    m_type = type;
    m_rows = rows.count;
    const bool isText = arrow::is_base_binary_like(type->id());
    m_width = isText ? int{sizeof(int32_t)} : std::max(type->byte_width(), 1);
    ARROW_ASSIGN_OR_RAISE(m_validity, arrow::AllocateEmptyBitmap(m_rows));
    ARROW_ASSIGN_OR_RAISE(m_values, arrow::AllocateBuffer((m_rows + 1) * m_width));
    m_at = m_values->mutable_data();
    int64_t visited = 0;
    for (const auto [begin, end] : rows.runs) {
        arrow::bit_util::SetBitsTo(m_validity->mutable_data(), begin, end - begin, true);
        visited += end - begin;
    }
    if (isText || visited < m_rows)
        std::memset(m_at, 0, m_values->size());
    return Status::OK();
}

bool Output::setText(int64_t row, std::string_view text)
{
    const int64_t end = std::ssize(m_text) + std::ssize(text);
    if (end > maxBatchText) {
        m_status = checkBatchText(end);
        return false;
    }
    m_text += text;
    return set(row + 1, static_cast<int32_t>(end));
}

bool Output::setNull(int64_t row)
{
    arrow::bit_util::ClearBit(m_validity->mutable_data(), row);
    if (!arrow::is_base_binary_like(m_type->id()))
        std::memset(m_at + row * m_width, 0, m_width);
    return true;
}

Result<Datum> Output::finish()
{
    ARROW_RETURN_NOT_OK(m_status);
    const int64_t nulls = m_rows - arrow::internal::CountSetBits(m_validity->data(), 0, m_rows);
    arrow::BufferVector buffers = {nulls > 0 ? m_validity : nullptr, m_values};
    if (m_type->id() == arrow::Type::BOOL) {
        ARROW_ASSIGN_OR_RAISE(buffers[1], arrow::AllocateEmptyBitmap(m_rows));
        arrow::internal::GenerateBitsUnrolled(buffers[1]->mutable_data(), 0, m_rows,
                                              [at = m_at]() mutable { return *at++ != 0; });
    } else if (arrow::is_base_binary_like(m_type->id())) {
        // A NULL ends where the text before it does.
        auto* ends = m_values->mutable_data_as<int32_t>();
        if (nulls > 0)
            std::partial_sum(ends, ends + m_rows + 1, ends, std::ranges::max);
        buffers.push_back(arrow::Buffer::FromString(std::move(m_text)));
    }
    return arrow::ArrayData::Make(m_type, m_rows, std::move(buffers), nulls);
}

} // namespace bucketscope

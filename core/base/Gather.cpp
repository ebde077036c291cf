#include "core/base/Gather.h"

#include <arrow/array/array_base.h>
#include <arrow/array/builder_base.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/compute/api_vector.h>
#include <arrow/record_batch.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_ops.h>

#include <algorithm>

namespace bucketscope {
namespace {

using BufferPtr = std::shared_ptr<arrow::Buffer>;

ArrayPtr arrayOf(const std::shared_ptr<arrow::DataType>& type, int64_t rows,
                 arrow::BufferVector buffers)
{
    return arrow::MakeArray(arrow::ArrayData::Make(type, rows, std::move(buffers)));
}

/// `isPresent(i)` tells whether the value at the i-th index is wanted and not NULL.
template <typename IsPresent>
Result<ArrayPtr> takeTexts(const arrow::Array& texts, std::span<const int32_t> indices,
                           const BufferPtr& validity, IsPresent isPresent)
{
    const TextValues source(texts);
    const int64_t rows = std::ssize(indices);
    int64_t total = 0;
    for (int64_t i = 0; i < rows; ++i)
        total += isPresent(i) ? source.length(indices[i]) : 0;
    ARROW_ASSIGN_OR_RAISE(const TextRoom taken, TextRoom::allocate(rows, total));
    int32_t* offsets = taken.offsets();
    char* const first = taken.bytes();
    char* end = first;
    for (int64_t i = 0; i < rows; ++i) {
        offsets[i] = static_cast<int32_t>(end - first);
        if (isPresent(i))
            end = source.copy(indices[i], end);
    }
    return taken.finish(end, texts.type(), validity);
}

/// The ranges of one column.
struct Parts {
    const std::vector<Batch>& batches;
    int column;
    std::span<const RowRange> ranges;
    int64_t rows;

    const arrow::ArrayData& of(const RowRange& range) const
    {
        return *batches[range.batch]->column_data()[column];
    }
    const int32_t* offsetsOf(const RowRange& range) const
    {
        return of(range).GetValues<int32_t>(1) + range.offset;
    }
};

Result<BufferPtr> gatherValidity(const Parts& parts)
{
    BufferPtr bits;
    int64_t row = 0;
    for (const RowRange& range : parts.ranges) {
        const arrow::ArrayData& source = parts.of(range);
        if (source.GetNullCount() > 0) {
            if (!bits) {
                ARROW_ASSIGN_OR_RAISE(bits, arrow::AllocateBitmap(parts.rows));
                std::memset(bits->mutable_data(), 0xFF, bits->size());
            }
            arrow::internal::CopyBitmap(source.buffers[0]->data(), source.offset + range.offset,
                                        range.length, bits->mutable_data(), row);
        }
        row += range.length;
    }
    return bits;
}

Result<BufferPtr> gatherFixed(const Parts& parts, int64_t width)
{
    ARROW_ASSIGN_OR_RAISE(BufferPtr values, arrow::AllocateBuffer(parts.rows * width));
    uint8_t* end = values->mutable_data();
    for (const RowRange& range : parts.ranges) {
        const arrow::ArrayData& source = parts.of(range);
        end = std::copy_n(source.GetValues<uint8_t>(1, (source.offset + range.offset) * width),
                          range.length * width, end);
    }
    return values;
}

Result<ArrayPtr> gatherTexts(const Parts& parts, const BufferPtr& validity)
{
    int64_t total = 0;
    for (const RowRange& range : parts.ranges) {
        const int32_t* from = parts.offsetsOf(range);
        total += from[range.length] - from[0];
    }
    ARROW_ASSIGN_OR_RAISE(const TextRoom texts, TextRoom::allocate(parts.rows, total));
    int32_t* offsets = texts.offsets();
    int32_t used = 0;
    for (const RowRange& range : parts.ranges) {
        const int32_t* from = parts.offsetsOf(range);
        const int32_t bytes = from[range.length] - from[0];
        offsets = std::transform(from, from + range.length, offsets,
                                 [shift = used - from[0]](int32_t at) { return at + shift; });
        std::copy_n(parts.of(range).GetValues<char>(2, from[0]), bytes, texts.bytes() + used);
        used += bytes;
    }
    return texts.finish(texts.bytes() + used, parts.of(parts.ranges[0]).type, validity);
}

} // namespace

TextValues::TextValues(const arrow::Array& texts)
    : m_offsets(texts.data()->GetValues<int32_t>(1)), m_bytes(""), m_size(0)
{
    if (const BufferPtr& bytes = texts.data()->buffers[2]; bytes && bytes->size() > 0) {
        m_bytes = bytes->data_as<char>();
        m_size = bytes->size();
    }
}

Result<TextRoom> TextRoom::allocate(int64_t rows, int64_t bytes)
{
    ARROW_RETURN_NOT_OK(checkTextBytes(bytes));
    TextRoom room;
    room.m_rows = rows;
    ARROW_ASSIGN_OR_RAISE(room.m_offsets, arrow::AllocateBuffer((rows + 1) * 4));
    ARROW_ASSIGN_OR_RAISE(room.m_bytes, arrow::AllocateBuffer(bytes + TextValues::slack));
    return room;
}

int32_t* TextRoom::offsets() const
{
    return m_offsets->mutable_data_as<int32_t>();
}

char* TextRoom::bytes() const
{
    return m_bytes->mutable_data_as<char>();
}

ArrayPtr TextRoom::finish(const char* end, const std::shared_ptr<arrow::DataType>& type,
                          BufferPtr validity) const
{
    const int64_t used = end - bytes();
    offsets()[m_rows] = static_cast<int32_t>(used);
    // The memory budget counts the bytes that are used, so much unused room must not stay behind.
    const bool isRoomy = m_bytes->size() > 2 * used + 4096;
    return arrayOf(type, m_rows,
                   {std::move(validity), m_offsets,
                    isRoomy ? m_bytes->CopySlice(0, used).ValueOr(m_bytes)
                            : arrow::SliceBuffer(m_bytes, 0, used)});
}

Status checkTextBytes(int64_t bytes)
{
    if (bytes > std::numeric_limits<int32_t>::max())
        return fail("One batch of a column holds over 2 GB of text. Use shorter values");
    return Status::OK();
}

Result<ArrayPtr> takeValues(const ArrayPtr& values, const ArrayPtr& indices)
{
    if (!arrow::is_binary_like(values->type_id()) || indices->type_id() != arrow::Type::INT32)
        return arrow::compute::Take(*values, *indices,
                                    arrow::compute::TakeOptions::NoBoundsCheck());
    const std::span<const int32_t> rows(indices->data()->GetValues<int32_t>(1), indices->length());
    if (values->null_count() == 0 && indices->null_count() == 0)
        return takeTexts(*values, rows, nullptr, [](int64_t) { return true; });
    ARROW_ASSIGN_OR_RAISE(const BufferPtr validity, arrow::AllocateEmptyBitmap(indices->length()));
    uint8_t* bits = validity->mutable_data();
    for (int64_t i = 0; i < indices->length(); ++i)
        arrow::bit_util::SetBitTo(bits, i, indices->IsValid(i) && values->IsValid(rows[i]));
    return takeTexts(*values, rows, validity,
                     [bits](int64_t i) { return arrow::bit_util::GetBit(bits, i); });
}

Result<ArrayPtr> gatherValues(const std::vector<Batch>& batches, int column,
                              std::span<const RowRange> ranges, int64_t rows)
{
    const std::shared_ptr<arrow::DataType>& type = batches.front()->column_data()[column]->type;
    if (rows == 0)
        return arrow::MakeEmptyArray(type);
    const bool isText = arrow::is_binary_like(type->id());
    const Parts parts{batches, column, ranges, rows};
    if (!isText && type->byte_width() <= 0) {
        ARROW_ASSIGN_OR_RAISE(const auto builder, arrow::MakeBuilder(type));
        for (const RowRange& range : ranges)
            ARROW_RETURN_NOT_OK(
                builder->AppendArraySlice(parts.of(range), range.offset, range.length));
        return builder->Finish();
    }
    ARROW_ASSIGN_OR_RAISE(const BufferPtr validity, gatherValidity(parts));
    if (isText)
        return gatherTexts(parts, validity);
    ARROW_ASSIGN_OR_RAISE(const BufferPtr values, gatherFixed(parts, type->byte_width()));
    return arrayOf(type, rows, {validity, values});
}

} // namespace bucketscope

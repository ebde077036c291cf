#pragma once

#include "core/base/Batch.h"

#include <cstring>
#include <string_view>

/// Moving the values of one column about. Arrow's kernels make a call for each text and each
/// range, which costs several times as much as the few bytes that they move.
namespace bucketscope {

/// The buffers of a utf8 or binary array, at hand for a loop over its rows.
class TextValues {
public:
    /// The room that copy() needs beyond the value.
    static constexpr int64_t slack = 32;

    explicit TextValues(const arrow::Array& texts);

    int32_t length(int64_t row) const { return m_offsets[row + 1] - m_offsets[row]; }
    std::string_view at(int64_t row) const
    {
        return {m_bytes + m_offsets[row], m_bytes + m_offsets[row + 1]};
    }
    /// Whether so many bytes can be read from the start of a value, however short it is.
    bool canRead(int64_t row, int64_t bytes) const { return m_offsets[row] + bytes <= m_size; }

    /// Returns the end of the copy.
    char* copy(int64_t row, char* to) const
    {
        const std::string_view text = at(row);
        if (std::ssize(text) <= slack && canRead(row, slack)) [[likely]]
            std::memcpy(to, text.data(), slack);
        else
            std::memcpy(to, text.data(), text.size());
        return to + text.size();
    }

private:
    const int32_t* m_offsets;
    const char* m_bytes;
    int64_t m_size;
};

/// Room for the texts of an array, with TextValues::slack to spare, which a loop then fills.
class TextRoom {
public:
    static Result<TextRoom> allocate(int64_t rows, int64_t bytes);

    /// Where each row's text starts among the bytes.
    int32_t* offsets() const;
    char* bytes() const;
    /// `end` is that of the last text.
    ArrayPtr finish(const char* end, const std::shared_ptr<arrow::DataType>& type,
                    std::shared_ptr<arrow::Buffer> validity = nullptr) const;

private:
    int64_t m_rows = 0;
    std::shared_ptr<arrow::Buffer> m_offsets;
    std::shared_ptr<arrow::Buffer> m_bytes;
};

/// Refuses more text than one array can hold.
Status checkTextBytes(int64_t bytes);

/// As takeRows(), for one column.
Result<ArrayPtr> takeValues(const ArrayPtr& values, const ArrayPtr& indices);

/// As gatherRows(), for one column. `rows` is the total length of the ranges.
Result<ArrayPtr> gatherValues(const std::vector<Batch>& batches, int column,
                              std::span<const RowRange> ranges, int64_t rows);

} // namespace bucketscope

#pragma once

#include "core/base/Gather.h"
#include "core/table/Type.h"

#include <arrow/array/array_binary.h>
#include <arrow/buffer_builder.h>

namespace bucketscope {

/// The validity bits of `values`, from bit 0. Null when no value is NULL.
Result<std::shared_ptr<arrow::Buffer>> validityOf(const arrow::Array& values);

/// A utf8 array that is NULL where `like` is. For each other row, `write(row, bytes)` appends the
/// text and returns a Status.
template <typename Write>
Result<ArrayPtr> buildTexts(const arrow::Array& like, int64_t expectedBytes, Write write)
{
    const int64_t rows = like.length();
    arrow::TypedBufferBuilder<int32_t> offsets;
    arrow::BufferBuilder bytes;
    ARROW_RETURN_NOT_OK(offsets.Reserve(rows + 1));
    ARROW_RETURN_NOT_OK(bytes.Reserve(expectedBytes));
    offsets.UnsafeAppend(0);
    const int64_t nulls = like.null_count();
    for (int64_t row = 0; row < rows; ++row) {
        if (nulls == 0 || like.IsValid(row))
            ARROW_RETURN_NOT_OK(write(row, bytes));
        offsets.UnsafeAppend(static_cast<int32_t>(bytes.length()));
    }
    ARROW_RETURN_NOT_OK(checkTextBytes(bytes.length()));
    ARROW_ASSIGN_OR_RAISE(const auto validity, validityOf(like));
    ARROW_ASSIGN_OR_RAISE(const auto offsetBuffer, offsets.Finish());
    ARROW_ASSIGN_OR_RAISE(const auto byteBuffer, bytes.Finish(false));
    return std::make_shared<arrow::StringArray>(rows, offsetBuffer, byteBuffer, validity, nulls);
}

/// Each value of a utf8 or binary array as `change` returns it.
Result<ArrayPtr> mapTexts(const ArrayPtr& texts,
                          const std::function<std::string(std::string_view)>& change);

/// Cuts utf8 values to a VARCHAR or CHAR, and pads a CHAR. Other types pass unchanged.
Result<ArrayPtr> fitTexts(const ArrayPtr& texts, const Type& type);

/// For utf8 as well as binary arrays.
inline const arrow::BinaryArray& asTexts(const ArrayPtr& texts)
{
    return static_cast<const arrow::BinaryArray&>(*texts);
}

/// The values of a utf8 array, end to end.
std::string_view allBytes(const ArrayPtr& texts);

/// A quick look at a whole utf8 array. False means that no value has any of `bytes`.
bool holdsAny(const ArrayPtr& texts, std::string_view bytes);

/// Returns the end of the copy. Most values are short, and then two overlapping moves beat a call.
inline char* copyText(char* to, std::string_view text)
{
    const char* from = text.data();
    const size_t size = text.size();
    if (size > 16) {
        std::memcpy(to, from, size);
    } else if (size >= 8) {
        std::memcpy(to, from, 8);
        std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        std::memcpy(to, from, 4);
        std::memcpy(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
    return to + size;
}

/// What stands around and between the parts of an array, map or struct.
struct Punctuation {
    std::string open;
    std::string close;
    std::string betweenItems;
    std::string afterKey;
    std::string null;
    std::vector<std::string> labels; ///< Before each field of a struct; may be empty.
};

using PartPrinter = std::function<Result<ArrayPtr>(const ArrayPtr& values, const Type& type)>;

/// Nested values as utf8, from the texts that `printPart` gives for their children.
Result<ArrayPtr> joinNested(const ArrayPtr& values, const Type& type,
                            const Punctuation& punctuation, const PartPrinter& printPart);

} // namespace bucketscope

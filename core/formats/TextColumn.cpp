#include "core/formats/TextColumn.h"

#include "core/formats/ParseValue.h"
#include "core/hash/NestedParts.h"

#include <arrow/util/bitmap_ops.h>

#include <algorithm>

namespace bucketscope {

Result<std::shared_ptr<arrow::Buffer>> validityOf(const arrow::Array& values)
{
    if (values.null_count() == 0)
        return nullptr;
    if (!values.null_bitmap())
        return arrow::AllocateEmptyBitmap(values.length());
    if (values.offset() == 0)
        return values.null_bitmap();
    return arrow::internal::CopyBitmap(arrow::default_memory_pool(), values.null_bitmap_data(),
                                       values.offset(), values.length());
}

Result<ArrayPtr> mapTexts(const ArrayPtr& texts,
                          const std::function<std::string(std::string_view)>& change)
{
    const arrow::BinaryArray& source = asTexts(texts);
    return buildTexts(source, source.total_values_length(),
                      [&](int64_t row, arrow::BufferBuilder& bytes) {
                          return bytes.Append(change(source.GetView(row)));
                      });
}

Result<ArrayPtr> fitTexts(const ArrayPtr& texts, const Type& type)
{
    const bool pads = type.is(TypeKind::Char);
    if (!pads && !type.is(TypeKind::Varchar))
        return texts;
    const arrow::BinaryArray& source = asTexts(texts);
    return buildTexts(source, source.total_values_length(),
                      [&](int64_t row, arrow::BufferBuilder& bytes) {
                          const auto kept = parse::prefix(source.GetView(row), type.precision);
                          ARROW_RETURN_NOT_OK(bytes.Append(kept.text));
                          return bytes.Append(pads ? type.precision - kept.codePoints : 0, ' ');
                      });
}

std::string_view allBytes(const ArrayPtr& texts)
{
    const arrow::BinaryArray& values = asTexts(texts);
    const auto bytes = static_cast<size_t>(values.total_values_length());
    return bytes == 0 ? "" : std::string_view(values.GetView(0).data(), bytes);
}

bool holdsAny(const ArrayPtr& texts, std::string_view bytes)
{
    const std::string_view all = allBytes(texts);
    return std::ranges::any_of(bytes,
                               [all](char c) { return all.find(c) != std::string_view::npos; });
}

Result<ArrayPtr> joinNested(const ArrayPtr& values, const Type& type,
                            const Punctuation& punctuation, const PartPrinter& printPart)
{
    NestedParts parts(*values, type);
    for (size_t i = 0; i < parts.children.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(parts.children[i], printPart(parts.children[i], type.children[i]));
    }
    const std::string& betweenParts =
        type.is(TypeKind::Map) ? punctuation.afterKey : punctuation.betweenItems;
    std::string text;
    return buildTexts(*values, 0, [&](int64_t row, arrow::BufferBuilder& bytes) {
        text = punctuation.open;
        for (int64_t item = parts.begin(row); item < parts.end(row); ++item) {
            if (item > parts.begin(row))
                text += punctuation.betweenItems;
            for (size_t i = 0; i < parts.children.size(); ++i) {
                if (i > 0)
                    text += betweenParts;
                if (!punctuation.labels.empty())
                    text += punctuation.labels[i];
                const arrow::BinaryArray& child = asTexts(parts.children[i]);
                text += child.IsNull(item) ? punctuation.null : child.GetView(item);
            }
        }
        text += punctuation.close;
        return bytes.Append(text);
    });
}

} // namespace bucketscope

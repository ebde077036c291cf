#pragma once

#include "core/base/Batch.h"
#include "core/table/Type.h"

#include <arrow/array/array_nested.h>

namespace bucketscope {

/// Arrays, maps and structs seen alike: each row is a run of items, and an item has one value in
/// each child. A struct's row is one item. The array must outlive this.
class NestedParts {
public:
    NestedParts(const arrow::Array& values, const Type& type)
    {
        if (type.is(TypeKind::Struct)) {
            children = static_cast<const arrow::StructArray&>(values).fields();
            return;
        }
        const auto& lists = static_cast<const arrow::ListArray&>(values);
        ArrayPtr items = lists.values()->Slice(0, 0);
        if (lists.length() > 0) {
            m_offsets = lists.raw_value_offsets();
            items = lists.values()->Slice(m_offsets[0], begin(lists.length()));
        }
        if (type.is(TypeKind::Map))
            children = static_cast<const arrow::StructArray&>(*items).fields();
        else
            children = {items};
    }

    int64_t begin(int64_t row) const { return m_offsets ? m_offsets[row] - m_offsets[0] : row; }
    int64_t end(int64_t row) const { return begin(row + 1); }

    /// As in Type::children, and cut to the items of these rows.
    std::vector<ArrayPtr> children;

private:
    const int32_t* m_offsets = nullptr;
};

} // namespace bucketscope

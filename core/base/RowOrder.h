#pragma once

#include "core/base/Batch.h"

namespace bucketscope {

struct SortKey {
    int column = 0;
    bool descending = false;
    bool nullsFirst = true;
};
using SortKeys = std::vector<SortKey>;

/// Compares the rows of a batch in Hive's order: text by its bytes, and NaN above every number,
/// where Arrow's sort puts it beside NULL. The key columns are of primitive types.
class RowOrder {
public:
    RowOrder(Batch batch, const SortKeys& keys);

    const Batch& batch() const { return m_batch; }
    int64_t rows() const { return m_rows; }
    /// Negative when `row` comes before `otherRow` of `other`, which has the same keys.
    int compare(int64_t row, const RowOrder& other, int64_t otherRow) const;
    /// The first row from `first` on that comes after `otherRow`, or that does not come before it
    /// when `orEqual`. The rows from `first` on are in order.
    int64_t firstAfter(int64_t first, const RowOrder& other, int64_t otherRow, bool orEqual) const;
    /// The rows that do not come after the first row of `bar`, which has the same keys.
    std::vector<int32_t> notAfter(const RowOrder& bar) const;
    /// The first `count` rows in order. Equal rows keep their order.
    Result<Batch> sorted(int64_t count) const;

private:
    struct Key {
        SortKey order;
        const arrow::Array* values;
        bool hasNulls;
        /// Ordered as the values are. Equal ranks mean equal values only if `exact`.
        std::vector<uint64_t> ranks;
        bool exact;
    };

    Batch m_batch;
    int64_t m_rows;
    std::vector<Key> m_keys;
};

} // namespace bucketscope

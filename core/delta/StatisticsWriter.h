#pragma once

#include "core/base/Batch.h"
#include "core/table/Type.h"

namespace bucketscope {

/// Gathers the statistics of one file's rows.
class StatisticsWriter {
public:
    struct Gathered {
        /// The least and the greatest value, as extremesOf() gives them. Null before any rows, and
        /// for a type that has no order.
        ArrayPtr extremes;
        int64_t nulls = 0;
        bool hasNaN = false;
    };

    /// `columns` are the first of the rows' columns, under their stored names.
    explicit StatisticsWriter(Schema columns);

    Status add(const std::vector<Batch>& batches);
    int64_t rows() const { return m_rows; }
    const std::vector<Gathered>& gathered() const { return m_gathered; }
    /// The `stats` of an add. A bound is true as it stands, or else left out.
    Result<std::string> json() const;

private:
    Schema m_columns;
    std::vector<Gathered> m_gathered;
    int64_t m_rows = 0;
};

} // namespace bucketscope

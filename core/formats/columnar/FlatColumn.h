#pragma once

#include "core/base/Batch.h"

namespace parquet {
class ColumnDescriptor;
class PageReader;
} // namespace parquet

namespace bucketscope {

/// Reads a Parquet column chunk of plain numbers, dates or text, with the library's pages and
/// decoders. Unlike Arrow's reader it passes over unwanted pages without unpacking them, decodes no
/// levels where nothing is NULL, and builds text a column at a time. It may throw.
class FlatColumn {
public:
    using OpenPages = std::function<std::unique_ptr<parquet::PageReader>()>;

    /// Null for a column of any other kind. The pages are opened at the first read.
    static std::unique_ptr<FlatColumn> of(const parquet::ColumnDescriptor& column, OpenPages open);
    virtual ~FlatColumn() = default;

    /// At least one row, from a position at or after the end of the last call's.
    virtual Result<ArrayPtr> read(int64_t firstRow, int64_t rows) = 0;
};

} // namespace bucketscope

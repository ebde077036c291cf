#pragma once

#include "core/base/Batch.h"
#include "core/formats/text/Dialect.h"

namespace bucketscope {

/// How the rows of a text table become its lines.
struct LineFormat {
    /// So that the fields of a slice are still in the CPU's cache when they are joined.
    static constexpr int64_t sliceRows = 4096;

    Schema columns;
    Dialect dialect;

    static Result<LineFormat> of(const TableDefinition& table);

    /// A utf8 array of whole lines with their ends, from the first columns of the batch. A value
    /// that could not be read back fails, and names the remedy.
    Result<ArrayPtr> encode(const Batch& rows) const;
};

} // namespace bucketscope

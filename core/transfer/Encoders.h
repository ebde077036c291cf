#pragma once

#include "core/transfer/Export.h"

/// Rows as text, a batch at a time. Other folders use Export.h.
namespace bucketscope::transfer {

struct Encoded {
    std::string text;
    int64_t neutralized = 0;
};

/// Any number of threads may call one.
using Encoder = std::function<Result<Encoded>(const Batch&)>;

Encoder tsvEncoder(const Schema& schema);
Encoder jsonlEncoder(const Schema& schema);
Encoder csvEncoder(const Schema& schema, const ExportOptions& options);
/// The byte order mark and the header, as far as they are wanted.
Encoded csvHead(const Schema& schema, const ExportOptions& options);
Encoder clipboardEncoder(const Schema& schema, const ExportOptions& options);
Encoded clipboardHead(const Schema& schema, const ExportOptions& options);

/// Aligned columns, whose widths follow the first rows. Returns the number of rows.
Result<int64_t> writeAligned(const Schema& schema, const BatchStream& rows, const TextSink& sink);
/// The bytes of a Parquet file, which gets its footer only if all goes well. Returns the same.
Result<int64_t> writeParquet(const Schema& schema, const BatchStream& rows, const TextSink& sink);

} // namespace bucketscope::transfer

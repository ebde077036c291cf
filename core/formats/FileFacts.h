#pragma once

#include "core/formats/Formats.h"
#include "core/formats/ValueRange.h"

namespace bucketscope {

/// What a data file says of itself. Text says nothing of its columns, and has no blocks.
struct FileFacts {
    struct StoredColumn {
        Column column;
        ValueRange range;
        std::optional<int64_t> nulls;
    };

    FileFormat format = FileFormat::Text;
    std::string codec = "uncompressed";
    std::string writer;
    /// Its row groups or stripes.
    std::vector<Block> blocks;
    std::vector<StoredColumn> columns;
};

/// Reads no rows. The statistics are of the block with that index, or else of the whole file.
Result<FileFacts> readFileFacts(const StoragePtr& storage, const std::string& path, int64_t bytes,
                                std::optional<int> block = {});

// Its parts for each format, which may throw.
Result<FileFacts> parquetFacts(const SourceFile& file, std::optional<int> block);
Result<FileFacts> orcFacts(const SourceFile& file, std::optional<int> block);

} // namespace bucketscope

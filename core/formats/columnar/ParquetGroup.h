#pragma once

#include "core/formats/Formats.h"
#include "core/formats/columnar/Conform.h"

namespace parquet {
class ArrowReaderProperties;
class FileMetaData;
} // namespace parquet

namespace bucketscope {

/// A Parquet file whose footer has been read.
struct ParquetFile {
    SourceFile source;
    std::shared_ptr<parquet::FileMetaData> footer;
    /// For each of the table's columns the file's, or -1.
    std::vector<int> positions;
    /// Parquet numbers the leaves of nested columns.
    std::vector<int> rootOfLeaf;

    std::vector<int> leavesOf(int fileColumn) const;
};

parquet::ArrowReaderProperties arrowProperties();

/// The rows of one row group, as FileReader::readWhere() gives them. With no `sieve.passes`, all.
/// This and the stream may throw.
Result<BatchStream> readRowGroup(std::shared_ptr<const ParquetFile> file, int group,
                                 const Sieve& sieve, const std::vector<int>& others,
                                 const Job& job);

} // namespace bucketscope

#pragma once

#include "core/formats/FileReader.h"
#include "core/formats/FileWriter.h"

/// What each format provides. Their errors do not name the file: FileReader::open() and
/// FileWriter::open() see to that.
namespace bucketscope {

struct SourceFile {
    StoragePtr storage;
    std::string path;
    int64_t bytes = 0;
    std::shared_ptr<const TableDefinition> table;
};

using ReaderPtr = std::shared_ptr<FileReader>;
Result<ReaderPtr> openTextReader(SourceFile file);
Result<ReaderPtr> openParquetReader(SourceFile file);
Result<ReaderPtr> openOrcReader(SourceFile file);

using OutputPtr = std::shared_ptr<arrow::io::OutputStream>;
using WriterPtr = std::unique_ptr<FileWriter>;
Result<WriterPtr> openTextWriter(OutputPtr output, const TableDefinition& table,
                                 FileWriter::Input input);
Result<WriterPtr> openParquetWriter(OutputPtr output, const TableDefinition& table);
Result<WriterPtr> openOrcWriter(OutputPtr output, const TableDefinition& table);

Result<Schema> parquetColumns(const SourceFile& file);
Result<Schema> orcColumns(const SourceFile& file);

/// What `call` returns, with an exception from Parquet or ORC as a failure.
template <typename Call>
auto caught(Call call) -> decltype(call())
{
    try {
        return call();
    } catch (const std::exception& error) {
        return Status::IOError(error.what());
    }
}

} // namespace bucketscope

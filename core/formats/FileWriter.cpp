#include "core/formats/Formats.h"

#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

/// Catches a format's exceptions, names the file when I/O fails, and keeps empty batches away.
class NamingWriter : public FileWriter {
public:
    NamingWriter(WriterPtr writer, std::string path)
        : m_writer(std::move(writer)), m_path(std::move(path))
    {
    }

    Status write(const std::vector<Batch>& batches) override
    {
        std::vector<Batch> filled = batches;
        std::erase_if(filled, [](const Batch& batch) { return batch->num_rows() == 0; });
        if (filled.empty())
            return Status::OK();
        return named(caught([&] { return m_writer->write(filled); }));
    }

    Status close() override
    {
        return named(caught([&] { return m_writer->close(); }));
    }

private:
    /// A refused value has nothing to do with the staging file that it was bound for.
    Status named(const Status& status) const
    {
        return status.IsInvalid() ? status : about(m_path, status);
    }

    WriterPtr m_writer;
    std::string m_path;
};

Result<WriterPtr> openFormat(const OutputPtr& output, const TableDefinition& table,
                             FileWriter::Input input)
{
    if (table.format == FileFormat::Parquet)
        return openParquetWriter(output, table);
    if (table.format == FileFormat::Orc)
        return openOrcWriter(output, table);
    return openTextWriter(output, table, input);
}

} // namespace

Result<WriterPtr> FileWriter::open(Storage& storage, const std::string& path,
                                   const TableDefinition& table, Input input)
{
    ARROW_ASSIGN_OR_RAISE(const OutputPtr output, storage.openWrite(path));
    ARROW_ASSIGN_OR_RAISE(WriterPtr writer,
                          about(path, caught([&] { return openFormat(output, table, input); })));
    return std::make_unique<NamingWriter>(std::move(writer), path);
}

} // namespace bucketscope

#include "core/base/Columns.h"
#include "core/formats/FormatOptions.h"
#include "core/formats/Formats.h"
#include "core/formats/text/Dialect.h"
#include "core/table/StatedColumns.h"

#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

/// Catches a format's exceptions, and puts the file's name on its errors.
class NamingReader : public FileReader {
public:
    /// `reader` is null for an empty file.
    NamingReader(ReaderPtr reader, std::string path)
        : m_reader(std::move(reader)), m_path(std::move(path))
    {
    }

    std::vector<Block> blocks(int64_t textBlockBytes) const override
    {
        return m_reader ? m_reader->blocks(textBlockBytes) : std::vector<Block>();
    }

    bool splitsAnywhere() const override { return m_reader && m_reader->splitsAnywhere(); }

    BatchStream read(const Block& block, const std::vector<int>& columns,
                     const Job& job) const override
    {
        return named(m_reader ? m_reader->read(block, columns, job) : streamOf({}), job);
    }

    BatchStream readWhere(const Block& block, const Sieve& sieve, const std::vector<int>& others,
                          const Job& job) const override
    {
        return named(m_reader ? m_reader->readWhere(block, sieve, others, job) : streamOf({}), job);
    }

    BatchStream readLines(const Block& block, const std::vector<int>& columns,
                          const LineFormat& target, const Job& job) const override
    {
        return named(m_reader ? m_reader->readLines(block, columns, target, job) : streamOf({}),
                     job);
    }

    Result<int64_t> countRows(const Job& job) const override
    {
        return m_reader ? about(m_path, m_reader->countRows(job)) : 0;
    }

    ColumnStatistics statistics(const Block& block, int column) const override
    {
        // Statistics that cannot be decoded promise nothing.
        return caught([&]() -> Result<ColumnStatistics> {
                   return m_reader ? m_reader->statistics(block, column) : ColumnStatistics();
               })
            .ValueOr(ColumnStatistics());
    }

private:
    BatchStream named(BatchStream rows, const Job& job) const
    {
        return [stream = std::move(rows), path = m_path, job]() -> Result<Batch> {
            ARROW_RETURN_NOT_OK(job.check());
            return about(path, caught([&] { return stream(); }));
        };
    }

    ReaderPtr m_reader;
    std::string m_path;
};

Result<ReaderPtr> openFormat(SourceFile file)
{
    if (file.bytes == 0)
        return nullptr;
    if (file.table->format == FileFormat::Parquet)
        return openParquetReader(std::move(file));
    if (file.table->format == FileFormat::Orc)
        return openOrcReader(std::move(file));
    return openTextReader(std::move(file));
}

} // namespace

Result<ReaderPtr> FileReader::open(StoragePtr storage, const std::string& path, int64_t bytes,
                                   std::shared_ptr<const TableDefinition> table)
{
    const auto openFile = [&] {
        return openFormat({std::move(storage), path, bytes, std::move(table)});
    };
    ARROW_ASSIGN_OR_RAISE(ReaderPtr reader, about(path, caught(openFile)));
    return std::make_shared<NamingReader>(std::move(reader), path);
}

BatchStream FileReader::readWhere(const Block& block, const Sieve& sieve,
                                  const std::vector<int>& others, const Job& job) const
{
    std::vector<int> wanted = sieve.tested;
    wanted.insert(wanted.end(), others.begin(), others.end());
    std::vector<int> ascending = wanted;
    std::ranges::sort(ascending);
    for (int& column : wanted)
        column = static_cast<int>(std::ranges::lower_bound(ascending, column) - ascending.begin());
    return mapped(read(block, ascending, job), [=](const Batch& batch) -> Result<Batch> {
        ARROW_RETURN_NOT_OK(job.check());
        ARROW_ASSIGN_OR_RAISE(const Batch rows, batch->SelectColumns(wanted));
        ARROW_ASSIGN_OR_RAISE(
            const ArrayPtr mask,
            sieve.passes(columnsOf(rows, 0, static_cast<int>(sieve.tested.size()))));
        return filterRows(rows, mask);
    });
}

BatchStream FileReader::readLines(const Block& /*block*/, const std::vector<int>& /*columns*/,
                                  const LineFormat& /*target*/, const Job& /*job*/) const
{
    return [] { return Status::NotImplemented("Only text has lines to copy"); };
}

Status checkFormatSettings(const TableDefinition& table)
{
    if (!isColumnar(table.format))
        return dialectOf(table).status();
    if (table.hash == HashScheme::Spark)
        ARROW_RETURN_NOT_OK(
            checkOptions(table, {"compression", "parquet.compression", "orc.compress",
                                 "mergeSchema", "path", "serialization.format"}));
    // Others' files are read whatever their compression, and they are never written to.
    return table.external ? Status::OK() : compressionOf(table).status();
}

} // namespace bucketscope

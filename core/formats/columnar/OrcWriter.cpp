#include "core/formats/FormatOptions.h"
#include "core/formats/Formats.h"
#include "core/formats/columnar/OrcInput.h"
#include "core/formats/columnar/OrcVectors.h"
#include "core/formats/columnar/Packed.h"

#include <arrow/array/array_nested.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <orc/OrcFile.hh>

namespace bucketscope {
namespace {

class Sink : public orc::OutputStream {
public:
    explicit Sink(OutputPtr output) : m_output(std::move(output)) {}

    uint64_t getLength() const override { return m_length; }
    uint64_t getNaturalWriteSize() const override { return 128 << 10; }
    const std::string& getName() const override { return m_name; }
    void close() override { raise(m_output->Close()); }

    void write(const void* bytes, size_t length) override
    {
        raise(m_output->Write(bytes, static_cast<int64_t>(length)));
        m_length += length;
    }

private:
    static void raise(const Status& status)
    {
        if (!status.ok())
            throw std::runtime_error(status.message());
    }

    OutputPtr m_output;
    uint64_t m_length = 0;
    std::string m_name = "output";
};

orc::WriterOptions optionsFor(Compression compression)
{
    constexpr std::array kinds = {orc::CompressionKind_NONE, orc::CompressionKind_SNAPPY,
                                  orc::CompressionKind_ZLIB, orc::CompressionKind_ZSTD};
    orc::WriterOptions options;
    options.setCompression(kinds[static_cast<size_t>(compression)]);
    options.setMemoryPool(&checkedOrcPool());
    options.setUseTightNumericVector(true);
    // A stripe is then always full, so each add() ends one.
    options.setStripeSize(0);
    // Each of a writer's many streams keeps buffers of these sizes.
    options.setMemoryBlockSize(4 << 10);
    options.setOutputBufferCapacity(4 << 10);
    return options;
}

class OrcWriter : public FileWriter {
public:
    OrcWriter(OutputPtr output, const Schema& columns, Compression compression)
        : m_row{.kind = TypeKind::Struct,
                .children = columnTypes(columns),
                .fieldNames = columnNames(columns)},
          m_orcType(orcTypeOf(m_row)), m_sink(std::move(output)),
          m_writer(orc::createWriter(*m_orcType, &m_sink, optionsFor(compression)))
    {
    }

    Status write(const std::vector<Batch>& batches) override
    {
        ARROW_ASSIGN_OR_RAISE(const Batch all, concatenate(batches));
        std::vector<ArrayPtr> columns = all->columns();
        for (ArrayPtr& column : columns) {
            ARROW_ASSIGN_OR_RAISE(column, packed(column));
        }
        const auto rows =
            std::make_shared<arrow::StructArray>(m_row.toArrow(), all->num_rows(), columns);
        const auto vector = m_writer->createRowBatch(rows->length());
        ARROW_RETURN_NOT_OK(toOrc(rows, m_row, *vector));
        m_writer->add(*vector);
        return Status::OK();
    }

    Status close() override
    {
        m_writer->close();
        return Status::OK();
    }

private:
    Type m_row;
    std::unique_ptr<orc::Type> m_orcType;
    Sink m_sink;
    std::unique_ptr<orc::Writer> m_writer;
};

} // namespace

Result<WriterPtr> openOrcWriter(OutputPtr output, const TableDefinition& table)
{
    ARROW_ASSIGN_OR_RAISE(const Compression compression, compressionOf(table));
    return std::make_unique<OrcWriter>(std::move(output), table.columns, compression);
}

} // namespace bucketscope

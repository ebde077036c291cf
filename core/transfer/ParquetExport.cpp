#include "core/formats/Formats.h"
#include "core/transfer/ColumnNames.h"
#include "core/transfer/Encoders.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

namespace bucketscope::transfer {
namespace {

constexpr int64_t groupBytes = 32 << 20;

/// Drops what is written after Close().
class SinkStream : public arrow::io::OutputStream {
public:
    explicit SinkStream(const TextSink& sink) : m_sink(sink) {}

    using OutputStream::Write;
    Status Write(const void* data, int64_t bytes) override
    {
        m_position += bytes;
        if (m_closed || !m_status.ok())
            return Status::OK();
        m_status = m_sink({static_cast<const char*>(data), static_cast<size_t>(bytes)});
        return m_status;
    }

    Status Close() override
    {
        m_closed = true;
        return Status::OK();
    }

    bool closed() const override { return m_closed; }
    Result<int64_t> Tell() const override { return m_position; }
    /// The sink's own failure, which Parquet would reword.
    const Status& status() const { return m_status; }

private:
    const TextSink& m_sink;
    Status m_status;
    int64_t m_position = 0;
    bool m_closed = false;
};

/// Other engines read neither repeated names nor a column with no type.
Schema storableColumns(Schema columns)
{
    const std::vector<std::string> names = madeUnique(columnNames(columns));
    for (size_t i = 0; i < columns.size(); ++i) {
        columns[i].name = names[i];
        if (columns[i].type.is(TypeKind::Void))
            columns[i].type = {TypeKind::String};
    }
    return columns;
}

Result<Batch> storableRows(const Batch& batch)
{
    std::vector<ArrayPtr> columns = batch->columns();
    for (ArrayPtr& column : columns) {
        if (column->type_id() == arrow::Type::NA) {
            ARROW_ASSIGN_OR_RAISE(column, arrow::MakeArrayOfNull(arrow::utf8(), column->length()));
        }
    }
    return makeBatch(std::move(columns), batch->num_rows());
}

Result<int64_t> writeGroups(const BatchStream& rows, FileWriter& writer)
{
    std::vector<Batch> group;
    int64_t bytes = 0;
    int64_t count = 0;
    ARROW_RETURN_NOT_OK(forEachBatch(mapped(rows, storableRows), [&](const Batch& batch) {
        group.push_back(batch);
        count += batch->num_rows();
        bytes += bytesOf(batch);
        if (bytes < groupBytes)
            return Status::OK();
        bytes = 0;
        return writer.write(std::exchange(group, {}));
    }));
    if (!group.empty())
        ARROW_RETURN_NOT_OK(writer.write(group));
    ARROW_RETURN_NOT_OK(writer.close());
    return count;
}

} // namespace

Result<int64_t> writeParquet(const Schema& schema, const BatchStream& rows, const TextSink& sink)
{
    const auto output = std::make_shared<SinkStream>(sink);
    ARROW_ASSIGN_OR_RAISE(const WriterPtr writer,
                          openParquetWriter(output, {.columns = storableColumns(schema),
                                                     .format = FileFormat::Parquet}));
    auto count = caught([&] { return writeGroups(rows, *writer); });
    // A writer adds a footer as it is destroyed, which would make a part pass for the whole.
    ARROW_RETURN_NOT_OK(output->Close() & output->status());
    return count;
}

} // namespace bucketscope::transfer

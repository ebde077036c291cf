#include "tests/core/formats/Files.h"

#include "core/formats/FileWriter.h"
#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"
#include "core/sql/Parser.h"

#include <arrow/array/array_nested.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>

#include <numeric>

namespace bucketscope::testing::files {

TableDefinition tableOf(FileFormat format, const std::string& columns, Properties serde)
{
    TableDefinition table{.format = format, .serdeProperties = std::move(serde)};
    const Type row = must(sql::parseType("struct<" + columns + ">"));
    for (size_t i = 0; i < row.children.size(); ++i)
        table.columns.push_back({row.fieldNames[i], row.children[i]});
    return table;
}

Batch batchOf(const TableDefinition& table, const std::string& json)
{
    const auto row = arrow::struct_(toArrow(table.columns)->fields());
    const ArrayPtr rows = must(arrow::json::ArrayFromJSONString(row, json));
    return makeBatch(static_cast<const arrow::StructArray&>(*rows).fields(), rows->length());
}

Result<std::shared_ptr<FileReader>> openFile(const std::string& path, const TableDefinition& table)
{
    static const auto storage = std::make_shared<Storage>();
    return FileReader::open(storage, path, must(storage->stat(path)).bytes,
                            std::make_shared<TableDefinition>(table));
}

Result<std::vector<Batch>> readBatches(const std::string& path, const TableDefinition& table,
                                       int64_t blockBytes, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const auto reader, openFile(path, table));
    std::vector<int> columns(table.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    std::vector<Batch> batches;
    for (const Block& block : reader->blocks(blockBytes)) {
        ARROW_RETURN_NOT_OK(
            forEachBatch(reader->read(block, columns, job), [&](const Batch& batch) {
                batches.push_back(batch);
                return Status::OK();
            }));
    }
    return batches;
}

Status writeBatches(const std::string& path, const TableDefinition& table,
                    const std::vector<Batch>& batches)
{
    Storage storage;
    ARROW_ASSIGN_OR_RAISE(const auto writer, FileWriter::open(storage, path, table));
    for (const Batch& batch : batches)
        ARROW_RETURN_NOT_OK(writer->write({batch}));
    return writer->close();
}

QString printed(const TableDefinition& table, const std::vector<Batch>& batches)
{
    std::string text;
    for (const Batch& batch : batches) {
        std::vector<ArrayPtr> columns;
        for (const Column& column : table.columns) {
            const ArrayPtr values = batch->column(static_cast<int>(columns.size()));
            must(values->Validate());
            if (!values->type()->Equals(column.type.toArrow()))
                must(fail("Column {} came as {}", column.name, values->type()->ToString()));
            columns.push_back(must(formatValues(values, column.type)));
        }
        for (int64_t row = 0; row < batch->num_rows(); ++row) {
            for (const ArrayPtr& column : columns) {
                text += column->IsNull(row) ? "NULL" : asTexts(column).GetView(row);
                text += '|';
            }
            text.back() = '\n';
        }
    }
    return QString::fromStdString(text);
}

QString rowsIn(const std::string& path, const TableDefinition& table, int64_t blockBytes,
               const Job& job)
{
    return printed(table, must(readBatches(path, table, blockBytes, job)));
}

std::string Folder::path(const std::string& name) const
{
    return childPath(m_folder.path().toStdString(), name);
}

std::string Folder::with(std::string_view content, const std::string& name) const
{
    writeFile(path(name), content);
    return path(name);
}

} // namespace bucketscope::testing::files

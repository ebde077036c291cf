#include "core/warehouse/delta/DeltaTable.h"

#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/delta/StatisticsReader.h"
#include "core/delta/Vacuum.h"
#include "core/warehouse/Folders.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

/// Gives the fields of structs the table's names, in place of those that the files use.
class RenamingReader : public FileReader {
public:
    RenamingReader(std::shared_ptr<FileReader> file, std::shared_ptr<const TableDefinition> table)
        : m_file(std::move(file)), m_table(std::move(table))
    {
    }

    std::vector<Block> blocks(int64_t bytes) const override { return m_file->blocks(bytes); }
    Result<int64_t> countRows(const Job& job) const override { return m_file->countRows(job); }

    ColumnStatistics statistics(const Block& block, int column) const override
    {
        return m_file->statistics(block, column);
    }

    BatchStream read(const Block& block, const std::vector<int>& columns,
                     const Job& job) const override
    {
        return mapped(m_file->read(block, columns, job),
                      [table = m_table, columns](const Batch& batch) -> Result<Batch> {
                          std::vector<ArrayPtr> arrays = batch->columns();
                          for (size_t i = 0; i < arrays.size(); ++i) {
                              const Type& type = table->columns[columns[i]].type;
                              ARROW_ASSIGN_OR_RAISE(arrays[i], arrays[i]->View(type.toArrow()));
                          }
                          return makeBatch(std::move(arrays), batch->num_rows());
                      });
    }

private:
    std::shared_ptr<FileReader> m_file;
    std::shared_ptr<const TableDefinition> m_table;
};

Result<PartitionValues> valuesOf(const DeltaFile& file, const DeltaSchema& schema)
{
    PartitionValues values(schema.table.partitionColumns.size());
    for (size_t i = 0; i < values.size(); ++i) {
        const std::string name = lowerCase(schema.stored->partitionColumns[i].name);
        for (const auto& [column, value] : file.partitionValues) {
            if (value && !value->empty() && lowerCase(column) == name) {
                ARROW_ASSIGN_OR_RAISE(values[i],
                                      fromLoggedValue(*value, schema.table.partitionColumns[i]));
            }
        }
    }
    return values;
}

/// The log's count is believed only of the very file that it describes.
Status lookAt(Storage& storage, DataFile& file, const DeltaFile& logged)
{
    ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(file.location));
    file.modified = entry.modified;
    file.changed = entry.changed;
    if (!entry.isFile()) {
        file.problem = fmt::format("{} is in the Delta log, but not on disk. VACUUM deletes the "
                                   "files of old versions.",
                                   file.location);
    } else if (entry.bytes != logged.bytes || entry.bytes == 0) {
        file.problem = fmt::format("{} has {}, and the Delta log says {}.", file.location,
                                   counted(entry.bytes, "byte"), formatCount(logged.bytes));
    } else {
        file.rows = readLoggedStatistics(logged, {}).rows;
    }
    return Status::OK();
}

} // namespace

Result<TableSnapshot> snapshotOfState(const TableSnapshot& outline, DeltaState state)
{
    auto definition = std::make_shared<TableDefinition>(state.schema.table);
    definition->external = outline.definition->external;
    definition->location = outline.definition->location;
    TableSnapshot table{.name = outline.name,
                        .definition = definition,
                        .folder = outline.folder,
                        .generation = state.version,
                        .readOnly = outline.readOnly || !definition->location.empty(),
                        .origin = outline.origin,
                        .part = outline.part};
    std::map<std::pair<std::string, PartitionValues>, std::vector<DataFile>> partitions;
    if (definition->partitionColumns.empty())
        partitions[{}];
    for (const auto& [path, file] : state.files) {
        if (!table.part.empty() && path != table.part && !folders::isInside(path, table.part))
            continue;
        ARROW_ASSIGN_OR_RAISE(const PartitionValues values, valuesOf(file, state.schema));
        partitions[{partitionPath(definition->partitionColumns, values), values}].push_back(
            {path, locationOf(table.folder, path), 0, file.bytes});
    }
    for (auto& [key, files] : partitions) {
        for (DataFile& file : files) {
            file.partition = static_cast<int>(table.partitions.size());
            table.files.push_back(std::move(file));
        }
        table.partitions.push_back({key.first, key.second});
    }
    table.delta = std::make_shared<const DeltaState>(std::move(state));
    return table;
}

Result<SnapshotPtr> readDeltaTable(const StoragePtr& storage, const TableSnapshot& outline,
                                   std::optional<int64_t> version, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(DeltaState state, DeltaLog(storage, outline.folder).read(version, job));
    ARROW_ASSIGN_OR_RAISE(TableSnapshot table,
                          about(outline.folder, snapshotOfState(outline, std::move(state))));
    ARROW_RETURN_NOT_OK(parallelFor(table.files.size(), job, [&](size_t i) {
        return lookAt(*storage, table.files[i], table.delta->files.at(table.files[i].path));
    }));
    return std::make_shared<const TableSnapshot>(std::move(table));
}

Result<SnapshotPtr> readDeltaTableAsOf(const StoragePtr& storage, const TableSnapshot& table,
                                       const sql::AsOf& moment, const Job& job)
{
    ARROW_RETURN_NOT_OK(requireDelta(table, "AS OF"));
    if (const auto* version = std::get_if<int64_t>(&moment))
        return readDeltaTable(storage, table, *version, job);
    ARROW_ASSIGN_OR_RAISE(
        const int64_t version,
        DeltaLog(storage, table.folder).versionAt(std::get<std::string>(moment), job));
    return readDeltaTable(storage, table, version, job);
}

Status requireDelta(const TableSnapshot& table, std::string_view statement)
{
    if (table.delta)
        return Status::OK();
    return fail("{0} is for Delta tables, and {1} is none. Make one with CREATE TABLE ... USING "
                "DELTA AS SELECT * FROM {1}",
                statement, table.name.text());
}

Result<std::shared_ptr<FileReader>> openDeltaFile(const StoragePtr& storage,
                                                  const TableSnapshot& table, const DataFile& file)
{
    const auto& stored = table.delta->schema.stored;
    ARROW_ASSIGN_OR_RAISE(auto reader,
                          FileReader::open(storage, file.location, file.bytes, stored));
    if (columnTypes(stored->columns) == columnTypes(table.definition->columns))
        return reader;
    return std::make_shared<RenamingReader>(std::move(reader), table.definition);
}

} // namespace bucketscope

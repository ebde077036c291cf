#include "core/warehouse/AcidReader.h"

#include "core/base/Columns.h"
#include "core/formats/Detect.h"
#include "core/formats/FileReader.h"
#include "core/table/FileName.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

using History = AcidTable::History;
using ReaderPtr = std::shared_ptr<FileReader>;

enum Operation { Insert, Update, Delete };
enum EventColumn {
    OperationColumn,
    OriginalTransaction,
    Bucket,
    RowNumber,
    CurrentTransaction,
    Row
};
const std::vector<int> identityColumns = {OperationColumn, OriginalTransaction, Bucket, RowNumber,
                                          CurrentTransaction};

struct Event {
    int32_t operation;
    History::RowId row;
    int64_t transaction;
};

Event eventAt(const Batch& events, int64_t index)
{
    const auto& columns = events->column_data();
    const auto narrow = [&](int column) { return columns[column]->GetValues<int32_t>(1)[index]; };
    const auto wide = [&](int column) { return columns[column]->GetValues<int64_t>(1)[index]; };
    int32_t bucket = narrow(Bucket);
    // A row of an original file is known by its plain bucket number, which Hive 3 packs in bits
    // 16-27.
    if (wide(OriginalTransaction) == 0 && bucket >> 29 == 1)
        bucket = bucket >> 16 & 0xfff;
    return {narrow(OperationColumn),
            {wide(OriginalTransaction), bucket, wide(RowNumber)},
            wide(CurrentTransaction)};
}

/// Null for a plain ORC file. Fields go by position, as some deltas name them `_col1`...
Result<ReaderPtr> openEvents(const StoragePtr& storage, const DataFile& file, const Schema& table)
{
    if (file.bytes == 0)
        return nullptr;
    ARROW_ASSIGN_OR_RAISE(const Schema stored,
                          storedColumns(storage, file.location, file.bytes, FileFormat::Orc));
    if (!acidRowColumns(stored))
        return nullptr;
    Type row = stored.back().type;
    for (size_t i = 0; i < std::min(table.size(), row.children.size()); ++i)
        row.children[i] = table[i].type;
    const TableDefinition events{.columns = eventColumns(std::move(row)),
                                 .format = FileFormat::Orc};
    return FileReader::open(storage, file.location, file.bytes,
                            std::make_shared<TableDefinition>(events));
}

Status loadChanges(History& history, const DataFile& delta, const StoragePtr& storage,
                   const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const ReaderPtr reader, openEvents(storage, delta, {}));
    const int statement = AcidFolder::of(delta)->statement;
    for (const Block& block : reader ? reader->blocks(INT64_MAX) : std::vector<Block>()) {
        ARROW_RETURN_NOT_OK(
            forEachBatch(reader->read(block, identityColumns, job), [&](const Batch& events) {
                for (int64_t i = 0; i < events->num_rows(); ++i) {
                    const auto [operation, row, transaction] = eventAt(events, i);
                    if (operation == Insert)
                        continue;
                    History::Change& latest = history.latest[row];
                    if (std::pair(transaction, statement) >=
                        std::pair(latest.transaction, latest.statement))
                        latest = {transaction, statement, operation == Update ? &delta : nullptr};
                }
                return Status::OK();
            }));
    }
    return Status::OK();
}

Status load(History& history, const StoragePtr& storage,
            const std::shared_ptr<const TableDefinition>& table, const Job& job)
{
    const std::scoped_lock lock(history.mutex);
    if (history.isLoaded)
        return Status::OK();
    for (const DataFile& delta : history.deltas)
        ARROW_RETURN_NOT_OK(loadChanges(history, delta, storage, job));
    std::map<int, int64_t> rowsOfBucket;
    for (const DataFile& file : history.originals) {
        ARROW_ASSIGN_OR_RAISE(const auto reader,
                              FileReader::open(storage, file.location, file.bytes, table));
        ARROW_ASSIGN_OR_RAISE(const int64_t rows, reader->countRows(job));
        int64_t& before = rowsOfBucket[claimedBucket(baseName(file.path)).value_or(0)];
        history.firstRows[file.path] = std::exchange(before, before + rows);
    }
    history.isLoaded = true;
    return Status::OK();
}

class LiveRows : public FileReader, public std::enable_shared_from_this<LiveRows> {
public:
    LiveRows(StoragePtr storage, DataFile file, std::shared_ptr<const TableDefinition> table,
             std::shared_ptr<History> history, ReaderPtr stored, bool hasEvents)
        : m_storage(std::move(storage)), m_file(std::move(file)), m_table(std::move(table)),
          m_history(std::move(history)), m_stored(std::move(stored)), m_hasEvents(hasEvents)
    {
    }

    std::vector<Block> blocks(int64_t textBlockBytes) const override
    {
        std::vector<Block> all = m_stored->blocks(textBlockBytes);
        for (Block& block : all)
            block.rows.reset();
        return all;
    }

    BatchStream read(const Block& block, const std::vector<int>& columns,
                     const Job& job) const override
    {
        return deferred([self = shared_from_this(), block, columns, job]() -> Result<BatchStream> {
            ARROW_RETURN_NOT_OK(load(*self->m_history, self->m_storage, self->m_table, job));
            return self->m_hasEvents ? self->readEvents(block, columns, job)
                                     : self->readPlain(block, columns, job);
        });
    }

    Result<int64_t> countRows(const Job& job) const override
    {
        int64_t rows = 0;
        for (const Block& block : blocks(INT64_MAX)) {
            ARROW_RETURN_NOT_OK(forEachBatch(read(block, {}, job), [&](const Batch& batch) {
                rows += batch->num_rows();
                return Status::OK();
            }));
        }
        return rows;
    }

private:
    bool isLive(const Event& event) const
    {
        const auto found = m_history->latest.find(event.row);
        if (event.operation == Delete || found == m_history->latest.end())
            return event.operation != Delete;
        const History::Change& latest = found->second;
        return event.operation == Update && latest.transaction == event.transaction &&
               latest.updatedIn && latest.updatedIn->path == m_file.path;
    }

    BatchStream readEvents(const Block& block, const std::vector<int>& columns,
                           const Job& job) const
    {
        std::vector<int> stored = identityColumns;
        if (!columns.empty())
            stored.push_back(Row);
        return mapped(
            m_stored->read(block, stored, job),
            [self = shared_from_this(), columns](const Batch& events) -> Result<Batch> {
                std::vector<int32_t> live = rowNumbers(events->num_rows());
                std::erase_if(live, [&](int32_t i) { return !self->isLive(eventAt(events, i)); });
                std::vector<ArrayPtr> fields;
                for (const int column : columns) {
                    const auto& row =
                        static_cast<const arrow::StructArray&>(*events->columns()[Row]);
                    const auto type = self->m_table->columns[column].type.toArrow();
                    ARROW_ASSIGN_OR_RAISE(fields.emplace_back(),
                                          column < row.num_fields()
                                              ? row.GetFlattenedField(column)
                                              : arrow::MakeArrayOfNull(type, row.length()));
                }
                return takeRows(makeBatch(std::move(fields), events->num_rows()),
                                toArray(std::move(live)));
            });
    }

    /// Rows with no stored identity are numbered through their bucket's files.
    BatchStream readPlain(const Block& block, const std::vector<int>& columns, const Job& job) const
    {
        const auto folder = AcidFolder::of(m_file);
        int32_t bucket = claimedBucket(baseName(m_file.path)).value_or(0);
        if (folder)
            bucket = 1 << 29 | bucket << 16 | std::max(folder->statement, 0);
        int64_t next = folder ? 0 : m_history->firstRows.at(m_file.path);
        for (const Block& earlier : m_stored->blocks(INT64_MAX))
            next += earlier.index < block.index ? *earlier.rows : 0;
        return mapped(m_stored->read(block, columns, job),
                      [history = m_history, write = folder ? folder->last : 0, bucket,
                       next](const Batch& rows) mutable {
                          std::vector<int32_t> live = rowNumbers(rows->num_rows());
                          std::erase_if(live, [&](int32_t i) {
                              return history->latest.contains({write, bucket, next + i});
                          });
                          next += rows->num_rows();
                          return takeRows(rows, toArray(std::move(live)));
                      });
    }

    StoragePtr m_storage;
    DataFile m_file;
    std::shared_ptr<const TableDefinition> m_table;
    std::shared_ptr<History> m_history;
    ReaderPtr m_stored;
    bool m_hasEvents;
};

} // namespace

Schema eventColumns(Type row)
{
    const Type narrow{TypeKind::Int};
    const Type wide{TypeKind::BigInt};
    return {{"operation", narrow}, {"originaltransaction", wide}, {"bucket", narrow},
            {"rowid", wide},       {"currenttransaction", wide},  {"row", std::move(row)}};
}

Result<ReaderPtr> openLiveRows(const StoragePtr& storage, const DataFile& file,
                               const std::shared_ptr<const TableDefinition>& table,
                               std::shared_ptr<History> history)
{
    ARROW_ASSIGN_OR_RAISE(ReaderPtr stored, openEvents(storage, file, table->columns));
    const bool hasEvents = stored != nullptr;
    if (!hasEvents) {
        ARROW_ASSIGN_OR_RAISE(stored, FileReader::open(storage, file.location, file.bytes, table));
    }
    return std::make_shared<LiveRows>(storage, file, table, std::move(history), std::move(stored),
                                      hasEvents);
}

} // namespace bucketscope

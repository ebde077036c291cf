#include "core/transfer/Import.h"

#include "core/base/Text.h"
#include "core/base/s3/Remote.h"
#include "core/formats/Detect.h"
#include "core/formats/TextColumn.h"
#include "core/table/PartitionPath.h"
#include "core/table/StatedColumns.h"
#include "core/transfer/ColumnNames.h"
#include "core/transfer/ImportSource.h"

#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

using namespace transfer;

Result<SourcePtr> openSource(const StoragePtr& storage, const std::string& path,
                             const CsvOptions& options, bool readsAll, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Entry file, storage->stat(absolutePath(path)));
    // Whatever else it is, reading it as CSV says best what is wrong with it.
    const FileFormat format =
        file.bytes > 0 ? detectFormat(storage, file.path, file.bytes).ValueOr(FileFormat::Csv)
                       : FileFormat::Csv;
    if (!isColumnar(format))
        return openCsvSource(*storage, path, options, readsAll, job);
    if (options != CsvOptions())
        return fail("{} is a Parquet or ORC file, so the choices for CSV text do not apply", path);
    return openColumnarSource(storage, file, format, job);
}

/// One try at writing a file's rows to a table.
class Attempt {
public:
    Attempt(const ImportRequest& request, ImportSource& source)
        : m_request(request), m_source(source)
    {
    }

    Result<ImportSummary> run(const Warehouse& warehouse, const TableName& name, const Job& job)
    {
        ARROW_ASSIGN_OR_RAISE(const WriteSummary written, write(warehouse, name, job));
        ImportSummary summary{written, m_plan.table.allColumns(),
                              fmt::format("Imported {} into {}, in {}.",
                                          counted(written.rows, "row"), name.text(),
                                          counted(written.files, "file")),
                              m_source.notes(m_plan)};
        summary.notes.insert(summary.notes.end(), m_plan.notes.begin(), m_plan.notes.end());
        if (m_nulledPartitionValues > 0) {
            summary.notes.push_back({fmt::format("Stored {} of partition columns as NULL.",
                                                 counted(m_nulledPartitionValues, "empty value"))});
        }
        return summary;
    }

private:
    Result<WriteSummary> write(const Warehouse& warehouse, const TableName& name, const Job& job)
    {
        const WriteOptions options{.emptyTextToDefaultPartition = m_request.emptyPartitionAsNull};
        if (m_request.append) {
            const auto rows = [this](const TableSnapshot& table) -> Result<Pieces> {
                ARROW_RETURN_NOT_OK(settle(planAppend(*table.definition, m_source.headings())));
                return pieces();
            };
            return insertRows(warehouse, name, rows, options, job);
        }
        ARROW_RETURN_NOT_OK(settle(planNewTable(m_request, m_source.headings().texts)));
        const auto rows = [this](const TableSnapshot&) { return pieces(); };
        return createTable(warehouse, name, m_plan.table, rows, options, job);
    }

    Status settle(Result<ImportPlan> plan)
    {
        ARROW_ASSIGN_OR_RAISE(m_plan, about(m_request.path, std::move(plan)));
        m_plan.cutsTimestamps = m_request.cutTimestamps;
        ARROW_ASSIGN_OR_RAISE(const std::vector<Type> types, m_source.settleTypes(m_plan));
        size_t position = 0;
        for (Schema* columns : {&m_plan.table.columns, &m_plan.table.partitionColumns}) {
            for (Column& column : *columns) {
                if (const auto source = m_plan.sources[position++])
                    column.type = types[*source];
            }
        }
        return m_plan.table.validate();
    }

    Pieces pieces()
    {
        Pieces pieces = m_source.pieces(m_plan);
        for (BatchStream& piece : pieces) {
            piece = mapped(std::move(piece), [this](const Batch& batch) -> Result<Batch> {
                int position = static_cast<int>(m_plan.table.columns.size());
                for (const Column& column : m_plan.table.partitionColumns)
                    ARROW_RETURN_NOT_OK(checkPartitionValues(column, batch->column(position++)));
                return batch;
            });
        }
        return pieces;
    }

    Status checkPartitionValues(const Column& column, const ArrayPtr& values)
    {
        if (!column.type.isText())
            return Status::OK();
        int64_t count = 0;
        for (const auto text : asTexts(values))
            count += text == "" || text == defaultPartitionName ? 1 : 0;
        m_nulledPartitionValues += count;
        if (count == 0 || m_request.emptyPartitionAsNull)
            return Status::OK();
        return asking(ImportChoice::EmptyPartition,
                      fail("Partition column {} holds empty text. No folder can stand for that, so "
                           "it would become NULL. Partition by another column, or accept NULL.",
                           column.name));
    }

    const ImportRequest& m_request;
    ImportSource& m_source;
    ImportPlan m_plan;
    std::atomic<int64_t> m_nulledPartitionValues = 0;
};

Result<TableName> targetOf(const Warehouse& warehouse, const ImportRequest& request)
{
    TableName name{request.table.database.empty() ? "default" : request.table.database,
                   request.table.table};
    ARROW_RETURN_NOT_OK(checkObjectName("database", name.database));
    ARROW_RETURN_NOT_OK(checkObjectName("table", name.table));
    if (request.append) {
        if (!request.types.empty())
            return fail("Rows that are appended take the table's types, so choose none");
        ARROW_RETURN_NOT_OK(warehouse.homeOf(name));
        return name;
    }
    ARROW_ASSIGN_OR_RAISE(const bool exists, warehouse.hasTable(name));
    if (exists) {
        return asking(ImportChoice::Append,
                      fail("Table {} already exists. Pick another name, or add the rows to it.",
                           name.text()));
    }
    return name;
}

/// The outermost folder that creating `folder` would create, or "".
Result<std::string> firstMissing(Storage& storage, const std::string& folder)
{
    std::string missing;
    for (std::string path = folder; path.size() > 1; path = parentPath(path)) {
        ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(path));
        if (entry.exists())
            break;
        missing = path;
    }
    return missing;
}

/// Stops at a folder that holds anything: another process may have come to use it.
Status removeEmptyFolders(Storage& storage, const std::string& innermost,
                          const std::string& outermost)
{
    for (std::string path = innermost; path.size() >= outermost.size(); path = parentPath(path)) {
        ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(path));
        if (!entries.empty())
            break;
        ARROW_RETURN_NOT_OK(storage.remove(path));
    }
    return Status::OK();
}

} // namespace

Result<ImportPreview> previewImport(const StoragePtr& storage, const std::string& path,
                                    const CsvOptions& options)
{
    const Job job;
    ARROW_ASSIGN_OR_RAISE(const SourcePtr source, openSource(storage, path, options, false, job));
    return source->preview();
}

Result<ImportSummary> importFile(const Warehouse& warehouse, const ImportRequest& request,
                                 const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const TableName name, targetOf(warehouse, request));
    ARROW_ASSIGN_OR_RAISE(const SourcePtr source,
                          openSource(warehouse.storage(), request.path, request.csv, true, job));
    auto summary = Attempt(request, *source).run(warehouse, name, job);
    ARROW_ASSIGN_OR_RAISE(const bool mayDiffer, source->reconsider(summary.status()));
    return mayDiffer ? Attempt(request, *source).run(warehouse, name, job) : summary;
}

Result<ImportSummary> importFile(const StoragePtr& storage, const std::string& warehouseFolder,
                                 const ImportRequest& request, const Job& job)
{
    ARROW_RETURN_NOT_OK(remote::checkLocal(warehouseFolder));
    const std::string folder = absolutePath(warehouseFolder);
    ARROW_ASSIGN_OR_RAISE(const std::string missing, firstMissing(*storage, folder));
    if (!missing.empty()) {
        // Most mistakes show before anything is created.
        ARROW_RETURN_NOT_OK(targetOf(Warehouse(storage), request));
        ARROW_RETURN_NOT_OK(previewImport(storage, request.path, request.csv));
    }
    ARROW_ASSIGN_OR_RAISE(const Warehouse warehouse, Warehouse::open(storage, warehouseFolder));
    auto summary = importFile(warehouse, request, job);
    if (!summary.ok() && !missing.empty())
        return summary.status() & removeEmptyFolders(*storage, folder, missing);
    return summary;
}

std::string suggestTableName(std::string_view path)
{
    constexpr size_t longest = 100;
    std::string name = baseName(path);
    if (lowerCase(name).ends_with(".gz"))
        name.erase(name.rfind('.'));
    name = identifierFrom(name.substr(0, name.rfind('.')));
    std::erase_if(name, [](unsigned char byte) { return byte >= 0x80; });
    name = name.erase(0, name.find_first_not_of('_')).substr(0, longest);
    if (name.empty())
        return "imported";
    return name[0] <= '9' ? "t_" + name : name;
}

} // namespace bucketscope

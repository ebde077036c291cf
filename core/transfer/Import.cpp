#include "core/transfer/Import.h"

#include "core/base/Text.h"
#include "core/transfer/ColumnReading.h"
#include "core/transfer/ImportPlan.h"

#include <arrow/array/util.h>

#include <algorithm>

namespace bucketscope {
namespace {

using namespace transfer;

/// Types are guessed from the head of the file, and the rows are written in one pass. Only if a
/// later value contradicts the guess is the whole file surveyed, and the write begun again.
class Importer {
public:
    Importer(const Warehouse& warehouse, TableName name, const ImportRequest& request,
             const CsvFile& file, const Job& job)
        : m_warehouse(warehouse), m_name(std::move(name)), m_request(request), m_file(file),
          m_job(job)
    {
    }

    Result<ImportSummary> run()
    {
        ARROW_ASSIGN_OR_RAISE(const FileProfile head, profileHead(m_file));
        auto summary = attempt(head);
        if (head.complete || !isMisfit(summary.status()))
            return summary;
        ARROW_ASSIGN_OR_RAISE(const FileProfile all, profileAll(m_file, head, m_job));
        return attempt(all);
    }

private:
    Result<ImportSummary> attempt(const FileProfile& profile)
    {
        PassReport report;
        ImportSummary summary;
        const CsvLayout& layout = m_file.layout();
        if (m_request.append) {
            const auto rows = [&](const TableSnapshot& table) -> Result<Pieces> {
                ARROW_ASSIGN_OR_RAISE(
                    m_plan, planAppend(*table.definition, layout.headings, layout.hasHeader));
                ARROW_RETURN_NOT_OK(settleTypes(profile));
                return pieces(report);
            };
            ARROW_ASSIGN_OR_RAISE(summary.written,
                                  insertRows(m_warehouse, m_name, rows, {}, m_job));
        } else {
            ARROW_ASSIGN_OR_RAISE(m_plan, planNewTable(m_request, layout.headings));
            ARROW_RETURN_NOT_OK(settleTypes(profile));
            const auto rows = [&](const TableSnapshot&) { return pieces(report); };
            ARROW_ASSIGN_OR_RAISE(summary.written,
                                  createTable(m_warehouse, m_name, m_plan.table, rows, {}, m_job));
        }
        summary.columns = m_plan.table.allColumns();
        summary.summary =
            fmt::format("Imported {} into {}, in {}.", counted(summary.written.rows, "row"),
                        m_name.text(), counted(summary.written.files, "file"));
        summary.notes = notes(summary.columns, report);
        return summary;
    }

    Status settleTypes(const FileProfile& profile)
    {
        m_readings = chooseReadings(m_file, profile, m_plan.chosen);
        // A later value may settle what the head leaves in doubt.
        const auto isOpen = [](const ColumnReading& it) { return it.provisional; };
        if (!profile.complete && std::ranges::any_of(m_readings, isOpen))
            return Status::TypeError("The first rows do not settle the types");
        size_t position = 0;
        for (Schema* columns : {&m_plan.table.columns, &m_plan.table.partitionColumns}) {
            for (Column& column : *columns) {
                if (const auto source = m_plan.sources[position++])
                    column.type = m_readings[*source].storedType();
            }
        }
        return m_plan.table.validate();
    }

    Pieces pieces(PassReport& report) const
    {
        m_job.progress->begin("Importing", m_file.text().size());
        const auto convert = [this, schema = std::make_shared<Schema>(m_plan.table.allColumns())](
                                 std::span<const FieldColumn> fields) -> Result<Batch> {
            const int64_t rows = std::ssize(fields[0].fields);
            std::vector<ArrayPtr> columns;
            for (const Column& column : *schema) {
                const auto source = m_plan.sources[columns.size()];
                ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                                      source ? convertColumn(m_file, column.name, fields[*source],
                                                             m_readings[*source])
                                             : arrow::MakeArrayOfNull(column.type.toArrow(), rows));
            }
            return makeBatch(std::move(columns), rows);
        };
        return m_file.pieces(convert, report, m_job);
    }

    std::vector<std::string> notes(const Schema& columns, const PassReport& report) const
    {
        std::vector<std::string> notes;
        const CsvText& text = m_file.text();
        const int64_t firstLine = text.lineAt(m_file.layout().tableOffset);
        if (m_file.layout().hasTitles) {
            notes.push_back(fmt::format(
                "Took line {} as the header, and passed over the title above it (--skip-lines).",
                firstLine));
        }
        if (!m_file.layout().hasHeader && !m_file.options().header.has_value()) {
            notes.push_back(fmt::format("Line {} looks like data, so it was imported as a row. If "
                                        "it is the header, say so (--header).",
                                        firstLine));
        }
        if (report.emptyRows > 0) {
            notes.push_back(fmt::format("Passed over {} of bare separators (--keep-empty-rows).",
                                        counted(report.emptyRows, "row")));
        }
        if (report.totalRow >= 0) {
            notes.push_back(
                fmt::format("Line {} looks like a row of totals, and was imported like any other.",
                            text.lineAt(report.totalRow)));
        }
        for (size_t i = 0; i < columns.size(); ++i) {
            if (const auto source = m_plan.sources[i]; source && m_readings[*source].cause)
                notes.push_back(explainText(m_file, columns[i].name, m_readings[*source]));
        }
        notes.insert(notes.end(), m_plan.notes.begin(), m_plan.notes.end());
        return notes;
    }

    const Warehouse& m_warehouse;
    TableName m_name;
    const ImportRequest& m_request;
    const CsvFile& m_file;
    const Job& m_job;
    ImportPlan m_plan;
    std::vector<ColumnReading> m_readings;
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
        return fail("Table {} already exists. Pick another name, or add the rows to it (--append).",
                    name.text());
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

Result<ImportSummary> importCsv(const Warehouse& warehouse, const ImportRequest& request,
                                const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const TableName name, targetOf(warehouse, request));
    ARROW_ASSIGN_OR_RAISE(const CsvFile file,
                          about(request.path, CsvFile::open(*warehouse.storage(), request.path,
                                                            request.csv, true, job)));
    return about(request.path, Importer(warehouse, name, request, file, job).run());
}

Result<ImportSummary> importCsv(const StoragePtr& storage, const std::string& warehouseFolder,
                                const ImportRequest& request, const Job& job)
{
    const std::string folder = absolutePath(warehouseFolder);
    ARROW_ASSIGN_OR_RAISE(const std::string missing, firstMissing(*storage, folder));
    if (!missing.empty()) {
        // Most mistakes show before anything is created.
        ARROW_RETURN_NOT_OK(targetOf(Warehouse(storage), request));
        ARROW_RETURN_NOT_OK(previewCsv(storage, request.path, request.csv));
    }
    ARROW_ASSIGN_OR_RAISE(const Warehouse warehouse, Warehouse::open(storage, warehouseFolder));
    auto summary = importCsv(warehouse, request, job);
    if (!summary.ok() && !missing.empty())
        return summary.status() & removeEmptyFolders(*storage, folder, missing);
    return summary;
}

} // namespace bucketscope

#include "core/base/Text.h"
#include "core/transfer/ColumnNames.h"
#include "core/transfer/ColumnReading.h"
#include "core/transfer/ImportSource.h"

#include <algorithm>
#include <set>

namespace bucketscope::transfer {
namespace {

/// Types are guessed from the head of the file, so that the rows can be written in one pass. Only
/// if a later value contradicts the guess is the whole file surveyed.
class CsvSource : public ImportSource {
public:
    CsvSource(std::string path, CsvFile file, FileProfile head, Job job)
        : m_path(std::move(path)), m_file(std::move(file)), m_profile(std::move(head)),
          m_job(std::move(job))
    {
    }

    Headings headings() const override
    {
        return {m_file.layout().headings, m_file.layout().hasHeader};
    }

    Result<ImportPreview> preview() const override
    {
        const std::vector<ColumnReading> readings = chooseReadings(m_file, m_profile, {});
        ImportPreview result{.options = foundOptions(readings),
                             .fileBytes = m_file.text().fileBytes()};
        const auto names = columnNamesFrom(m_file.layout().headings);
        for (const ColumnReading& reading : readings) {
            const std::string& name = names[result.columns.size()];
            result.columns.push_back(
                {name, reading.storedType(), explainText(m_file, name, reading)});
        }
        const auto addRows = [&rows = result.rows](std::span<const FieldColumn> columns) {
            for (size_t i = 0; i < columns[0].fields.size() && rows.size() < ImportPreview::maxRows;
                 ++i) {
                auto& row = rows.emplace_back();
                for (const FieldColumn& column : columns) {
                    const Field field = column.fields[i];
                    row.push_back(isNull(field) ? std::nullopt : std::optional<std::string>(field));
                }
            }
            return Batch();
        };
        ARROW_RETURN_NOT_OK(about(m_path, m_file.head(addRows)));
        if (m_file.findTotalRow())
            result.notes.push_back({"The last line looks like a row of totals, and will be "
                                    "imported like any other."});
        return result;
    }

    Result<std::vector<Type>> settleTypes(const ImportPlan& plan) override
    {
        for (const auto& [source, type] : plan.chosen) {
            if (type.isNested() || type.is(TypeKind::Void)) {
                return fail("Column {} is of type {}, which is not read from CSV. Import it as "
                            "STRING, and convert it with INSERT ... SELECT.",
                            columnNamesFrom(m_file.layout().headings)[source], type.name());
            }
        }
        m_readings = chooseReadings(m_file, m_profile, plan.chosen);
        // A later value may settle what the head leaves in doubt.
        if (!m_profile.complete && std::ranges::any_of(m_readings, &ColumnReading::provisional))
            return Status::TypeError("The first rows do not settle the types");
        std::vector<Type> types(m_readings.size());
        std::ranges::transform(m_readings, types.begin(), &ColumnReading::storedType);
        return types;
    }

    Pieces pieces(const ImportPlan& plan) override
    {
        m_job.progress->begin("Importing", m_file.text().size());
        m_report = std::make_unique<PassReport>();
        const auto convertAll = [this, &plan](std::span<const FieldColumn> columns) {
            return plan.arrange(std::ssize(columns[0].fields),
                                [&](size_t source, const std::string& name) {
                                    return convert(name, columns[source], m_readings[source]);
                                });
        };
        Pieces pieces = m_file.pieces(convertAll, *m_report, m_job);
        for (BatchStream& piece : pieces)
            piece = [this, next = std::move(piece)] { return about(m_path, next()); };
        return pieces;
    }

    Result<bool> reconsider(const Status& failure) override
    {
        if (m_profile.complete || !isMisfit(failure))
            return false;
        ARROW_ASSIGN_OR_RAISE(m_profile, about(m_path, profileAll(m_file, m_profile, m_job)));
        return true;
    }

    std::vector<ImportNote> notes(const ImportPlan& plan) const override
    {
        std::vector<ImportNote> notes = notesOnRows();
        const Schema columns = plan.table.allColumns();
        for (size_t i = 0; i < columns.size(); ++i) {
            if (const auto source = plan.sources[i]; source && m_readings[*source].cause)
                notes.push_back(explainText(m_file, columns[i].name, m_readings[*source]));
        }
        return notes;
    }

private:
    int64_t firstLine() const { return m_file.text().lineAt(m_file.layout().tableOffset); }

    /// A spelling counts as found if all columns that it bears on agree.
    CsvOptions foundOptions(const std::vector<ColumnReading>& readings) const
    {
        CsvOptions found = m_file.options();
        found.separator = m_file.layout().dialect.separator;
        found.header = m_file.layout().hasHeader;
        found.skipLines = static_cast<int>(firstLine() - 1);
        std::set<char> marks;
        std::set<DateOrder> orders;
        for (const ColumnReading& reading : readings) {
            if (reading.type.isNumber() && reading.decimalMark)
                marks.insert(*reading.decimalMark);
            if (reading.type.isTemporal() && reading.dateOrder)
                orders.insert(*reading.dateOrder);
        }
        if (marks.size() == 1)
            found.decimalMark = *marks.begin();
        if (orders.size() == 1)
            found.dateOrder = *orders.begin();
        return found;
    }

    Result<ArrayPtr> convert(const std::string& name, const FieldColumn& column,
                             const ColumnReading& reading) const
    {
        return convertColumn(name, column.fields, reading, [&](size_t row) {
            return fmt::format("Line {}",
                               m_file.text().lineAt(column.offsetOf(column.fields[row])));
        });
    }

    std::vector<ImportNote> notesOnRows() const
    {
        std::vector<ImportNote> notes;
        if (m_file.layout().hasTitles) {
            notes.push_back(
                {fmt::format("Took line {} as the header, and passed over the title above it.",
                             firstLine()),
                 ImportChoice::SkipLines});
        }
        if (!m_file.layout().hasHeader && !m_file.options().header.has_value()) {
            notes.push_back({fmt::format("Line {} looks like data, so it was imported as a row. If "
                                         "it is the header, say so.",
                                         firstLine()),
                             ImportChoice::Header});
        }
        if (m_report->emptyRows > 0) {
            notes.push_back({fmt::format("Passed over {}, which can be kept as NULLs instead.",
                                         counted(m_report->emptyRows, "empty row")),
                             ImportChoice::EmptyRows});
        }
        if (m_report->nullLines > 0) {
            notes.push_back({fmt::format("Read {} among the values as NULL.",
                                         counted(m_report->nullLines, "blank line"))});
        }
        if (const auto offset = m_file.findTotalRow()) {
            notes.push_back(
                {fmt::format("Line {} looks like a row of totals, and was imported like any other.",
                             m_file.text().lineAt(*offset))});
        }
        return notes;
    }

    std::string m_path;
    CsvFile m_file;
    FileProfile m_profile;
    Job m_job;
    std::vector<ColumnReading> m_readings;
    std::unique_ptr<PassReport> m_report;
};

} // namespace

Result<SourcePtr> openCsvSource(Storage& storage, const std::string& path,
                                const CsvOptions& options, bool readsAll, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(CsvFile file,
                          about(path, CsvFile::open(storage, path, options, readsAll, job)));
    ARROW_ASSIGN_OR_RAISE(FileProfile head, about(path, profileHead(file)));
    return std::make_unique<CsvSource>(path, std::move(file), std::move(head), job);
}

} // namespace bucketscope::transfer

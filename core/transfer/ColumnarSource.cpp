#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/formats/Detect.h"
#include "core/formats/FileReader.h"
#include "core/formats/PrintValue.h"
#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"
#include "core/table/StatedColumns.h"
#include "core/transfer/ColumnNames.h"
#include "core/transfer/ColumnReading.h"
#include "core/transfer/ImportSource.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <numeric>

namespace bucketscope::transfer {
namespace {

bool holdsTimestamps(const Type& type)
{
    return type.is(TypeKind::Timestamp) || std::ranges::any_of(type.children, holdsTimestamps);
}

/// Nested and binary values have no plain text to be converted through.
bool converts(const Type& from, const Type& to)
{
    if (from == to)
        return true;
    if (from.isNested() || from.is(TypeKind::Binary))
        return to.is(TypeKind::String);
    return !to.isNested() && !to.is(TypeKind::Binary) && !to.is(TypeKind::Void);
}

/// A value changes type through its text, so it must fit as one in a CSV file must. None rounds.
Result<ArrayPtr> convert(const ArrayPtr& values, const Type& from, const Column& to,
                         int64_t firstRow)
{
    if (from == to.type)
        return values;
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, formatValues(values, from));
    std::vector<Field> fields;
    for (const auto text : asTexts(texts))
        fields.push_back(!text ? Field() : text->empty() ? Field("") : *text);
    const ColumnReading reading{
        .type = to.type, .chosen = true, .decimalMark = '.', .takesPlus = true};
    const auto placeOf = [firstRow](size_t row) {
        return "Row " + formatCount(firstRow + static_cast<int64_t>(row) + 1);
    };
    auto converted = convertColumn(to.name, fields, reading, placeOf);
    if (!converted.ok()) // The choices for CSV text are of no help here.
        return asking(ImportChoice::None, converted.status());
    return converted;
}

class ColumnarSource : public ImportSource {
public:
    ColumnarSource(StoragePtr storage, Entry file, TableDefinition stored, Job job)
        : m_storage(std::move(storage)), m_file(std::move(file)), m_stored(std::move(stored)),
          m_names(columnNamesFrom(columnNames(m_stored.columns))), m_job(std::move(job))
    {
    }

    Status open()
    {
        return FileReader::open(m_storage, m_file.path, m_file.bytes,
                                std::make_shared<const TableDefinition>(m_stored))
            .Value(&m_reader);
    }

    Headings headings() const override
    {
        return {columnNames(m_stored.columns), !std::ranges::all_of(m_names, isPlaceholder)};
    }

    Result<ImportPreview> preview() const override
    {
        ImportPreview result{.format = m_stored.format, .fileBytes = m_file.bytes};
        for (size_t i = 0; i < m_names.size(); ++i)
            result.columns.push_back({m_names[i], m_stored.columns[i].type});
        const auto first = limited(chained(read(allColumns(), m_job)), ImportPreview::maxRows);
        ARROW_RETURN_NOT_OK(
            forEachBatch(first, [&](const Batch& batch) { return addRows(batch, result); }));
        return result;
    }

    Result<std::vector<Type>> settleTypes(const ImportPlan& plan) override
    {
        for (const int i : allColumns()) {
            const auto choice = plan.chosen.find(i);
            const auto chosen =
                choice == plan.chosen.end() ? std::nullopt : std::optional(choice->second);
            if (holdsTimestamps(m_stored.columns[i].type))
                ARROW_RETURN_NOT_OK(keepFineDigits(i, chosen, plan.cutsTimestamps));
            const Type& own = m_stored.columns[i].type;
            m_types.push_back(chosen.value_or(own));
            if (!converts(own, m_types.back())) {
                return fail("{}: Column {} is of type {}, which import does not turn into {}. "
                            "Import it as it is, and convert it with INSERT ... SELECT.",
                            m_file.path, m_names[i], own.name(), m_types.back().name());
            }
        }
        return m_types;
    }

    Pieces pieces(const ImportPlan& plan) override
    {
        Pieces pieces = read(allColumns(), withOwnTally());
        int64_t rows = 0;
        const std::vector<Block> blocks = m_reader->blocks(m_file.bytes);
        for (size_t i = 0; i < pieces.size(); ++i) {
            pieces[i] =
                mapped(std::move(pieces[i]), [this, &plan, row = rows](const Batch& batch) mutable {
                    m_job.progress->advance(batch->num_rows());
                    return arrange(plan, batch, std::exchange(row, row + batch->num_rows()));
                });
            rows += blocks[i].rows.value_or(0);
        }
        m_job.progress->begin("Importing", rows);
        return pieces;
    }

    std::vector<ImportNote> notes(const ImportPlan& /*plan*/) const override { return m_notes; }

private:
    std::vector<int> allColumns() const
    {
        std::vector<int> columns(m_names.size());
        std::iota(columns.begin(), columns.end(), 0);
        return columns;
    }

    Job withOwnTally() const
    {
        Job job = m_job;
        job.tally = std::make_shared<Tally>();
        return job;
    }

    Pieces read(const std::vector<int>& columns, const Job& job) const
    {
        Pieces pieces;
        for (const Block& block : m_reader->blocks(m_file.bytes))
            pieces.push_back(m_reader->read(block, columns, job));
        return pieces;
    }

    Status addRows(const Batch& batch, ImportPreview& preview) const
    {
        const size_t first = preview.rows.size();
        preview.rows.resize(first + batch->num_rows());
        for (const int i : allColumns()) {
            const Type& type = m_stored.columns[i].type;
            ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts,
                                  type.is(TypeKind::Binary)
                                      ? mapTexts(batch->column(i), print::base64)
                                      : formatValues(batch->column(i), type));
            size_t row = first;
            for (const auto text : asTexts(texts))
                preview.rows[row++].emplace_back(text);
        }
        return Status::OK();
    }

    Result<Batch> arrange(const ImportPlan& plan, const Batch& batch, int64_t firstRow) const
    {
        const auto column = [&](size_t source, const std::string& name) {
            return convert(batch->column(static_cast<int>(source)), m_stored.columns[source].type,
                           {name, m_types[source]}, firstRow);
        };
        return about(m_file.path, plan.arrange(batch->num_rows(), column));
    }

    Result<int64_t> countCutTimestamps(int column) const
    {
        const Job job = withOwnTally();
        Pieces pieces = read({column}, job);
        job.progress->begin("Checking the timestamps", std::ssize(pieces));
        ARROW_RETURN_NOT_OK(parallelFor(pieces.size(), job, [&](size_t i) {
            job.progress->advance(1);
            return forEachBatch(std::exchange(pieces[i], nullptr),
                                [](const Batch&) { return Status::OK(); });
        }));
        return job.tally->cutTimestamps.load();
    }

    /// A column with digits finer than a microsecond is read as text where the format allows it.
    Status keepFineDigits(int column, const std::optional<Type>& chosen, bool mayCut)
    {
        ARROW_ASSIGN_OR_RAISE(const int64_t cut, countCutTimestamps(column));
        if (cut == 0)
            return Status::OK();
        const std::string fact =
            fmt::format("Column {} has {} with digits finer than a microsecond", m_names[column],
                        counted(cut, "timestamp"));
        const bool takesText = !chosen || chosen->isText();
        if (mayCut) {
            m_notes.push_back({fact + ", which were cut."});
            return Status::OK();
        }
        m_stored.columns[column].type = {TypeKind::String};
        if (takesText && open().ok() && countCutTimestamps(column).ValueOr(cut) == 0) {
            m_notes.push_back({fact + ", so it is text."});
            return Status::OK();
        }
        ARROW_RETURN_NOT_OK(m_job.check());
        return asking(ImportChoice::CutTimestamps,
                      fail("{}: {}, which a TIMESTAMP does not hold. To import it, accept that "
                           "they are cut.",
                           m_file.path, fact));
    }

    StoragePtr m_storage;
    Entry m_file;
    TableDefinition m_stored; ///< With the types that the columns are read as.
    std::vector<std::string> m_names;
    Job m_job;
    std::shared_ptr<FileReader> m_reader;
    std::vector<Type> m_types; ///< That they are written as.
    std::vector<ImportNote> m_notes;
};

} // namespace

Result<SourcePtr> openColumnarSource(const StoragePtr& storage, const Entry& file,
                                     FileFormat format, const Job& job)
{
    TableDefinition stored{.format = format};
    ARROW_ASSIGN_OR_RAISE(stored.columns, storedColumns(storage, file.path, file.bytes, format));
    auto source = std::make_unique<ColumnarSource>(storage, file, std::move(stored), job);
    ARROW_RETURN_NOT_OK(source->open());
    return source;
}

} // namespace bucketscope::transfer

#include "core/warehouse/CsvHeader.h"

#include "core/base/Text.h"
#include "core/formats/FileReader.h"
#include "core/table/FileName.h"
#include "core/warehouse/FolderMemory.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace bucketscope {
namespace {

using Line = std::vector<std::string>;

Result<std::vector<Line>> firstLines(const StoragePtr& storage, const DataFile& file,
                                     const TableDefinition& definition, const Job& job)
{
    constexpr int64_t headBytes = 64 << 10;
    constexpr int64_t mostLines = 50;
    ARROW_ASSIGN_OR_RAISE(const auto reader,
                          FileReader::open(storage, file.location, file.bytes,
                                           std::make_shared<TableDefinition>(definition)));
    std::vector<int> columns(definition.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    ARROW_ASSIGN_OR_RAISE(const Batch rows,
                          reader->read(reader->blocks(headBytes).front(), columns, {job.stop})());
    std::vector<Line> lines(rows ? std::min(rows->num_rows(), mostLines) : 0);
    for (int64_t row = 0; row < std::ssize(lines); ++row) {
        for (const ArrayPtr& column : rows->columns())
            lines[row].emplace_back(
                trimmed(static_cast<const arrow::StringArray&>(*column)[row].value_or("")));
    }
    return lines;
}

/// A number, a date or a time, in any spelling.
bool isFigure(const std::string& text)
{
    return text.find_first_of("0123456789") != std::string::npos &&
           text.find_first_not_of("0123456789+-.,:/ eET") == std::string::npos;
}

/// A header has no figures, and either stands above a column of them or starts other files too.
/// Over nothing but words it is taken for one only where headers are the custom.
bool startsWithHeader(const std::vector<std::vector<Line>>& files, bool isCustomary)
{
    const std::vector<Line>& lines = files.front();
    const Line& first = lines.front();
    const auto names =
        std::ranges::count_if(first, [](const std::string& name) { return !name.empty(); });
    const bool startsThemAll =
        files.size() > 1 &&
        std::ranges::all_of(files, [&](const auto& other) { return other.front() == first; });
    // As in country,2023,2024.
    const bool mayHoldFigures =
        isCustomary && startsThemAll && !std::ranges::all_of(first, isFigure);
    if ((!mayHoldFigures && std::ranges::any_of(first, isFigure)) ||
        names < std::ssize(first) - 1 || names == 0)
        return false;
    const auto body = lines | std::views::drop(1);
    for (size_t column = 0; column < first.size(); ++column) {
        if (std::ranges::any_of(body, [&](const Line& line) {
                return line[column] == first[column] && !first[column].empty();
            }))
            return false;
    }
    if (startsThemAll)
        return true;
    for (size_t column = 0; column < first.size(); ++column) {
        const auto figures =
            std::ranges::count_if(body, [&](const Line& line) { return isFigure(line[column]); });
        const auto startsWithFigure = [&](const auto& other) {
            return isFigure(other.front()[column]);
        };
        if (!first[column].empty() && std::ranges::none_of(files, startsWithFigure) &&
            2 * figures > std::ssize(lines) - 1)
            return true;
    }
    return isCustomary;
}

/// The names, a line each, or "" when there is no header.
Result<std::string> findHeader(const StoragePtr& storage, const TableSnapshot& table,
                               const TableDefinition& definition, bool isCustomary, const Job& job)
{
    std::vector<std::vector<Line>> files;
    std::vector<const DataFile*> sources;
    for (const DataFile& file : table.files) {
        if (file.bytes == 0 || !file.problem.empty())
            continue;
        // A damaged file is reported when it is counted or queried.
        auto lines = firstLines(storage, file, definition, job);
        ARROW_RETURN_NOT_OK(job.check());
        if (!lines.ok() || lines->empty())
            continue;
        sources.push_back(&file);
        files.push_back(std::move(*lines));
        if (constexpr size_t enoughFiles = 4;
            files.size() == enoughFiles && !startsWithHeader(files, isCustomary))
            return "";
        if (files.size() > 1)
            files.back().resize(1);
    }
    if (files.empty() || !startsWithHeader(files, isCustomary))
        return "";
    // Columns go by position, so files with other headers would be misread.
    for (size_t i = 1; i < files.size(); ++i) {
        if (lowerCase(joined(files[i].front(), "\n")) !=
            lowerCase(joined(files[0].front(), "\n"))) {
            return fail(
                "{} and {} start with different headers, so they are not one table. Open each "
                "file alone.",
                sources[0]->location, sources[i]->location);
        }
    }
    Line names = files[0].front();
    for (std::string& name : names)
        std::ranges::replace(name, '\n', ' ');
    return lowerCase(joined(names, "\n"));
}

} // namespace

Status takeHeader(const StoragePtr& storage, const TableSnapshot& table,
                  TableDefinition& definition, const Job& job)
{
    const bool isByEngine = std::ranges::any_of(table.files, [](const DataFile& file) {
        const NamedBy writer = namedBy(baseName(file.path));
        return writer == NamedBy::Hive || writer == NamedBy::Spark;
    });
    const bool isCsv = definition.format == FileFormat::Csv;
    if (isByEngine && !isCsv)
        return Status::OK(); // Hive writes no header.
    if (isCsv && !isByEngine) {
        definition.serdeProperties["escape"] = "\"";
        // With one column, a blank line is how these programs write NULL.
        if (definition.columns.size() == 1)
            definition.serdeProperties["keepBlankLines"] = "true";
    }

    TableSnapshot headless = table;
    headless.definition = std::make_shared<TableDefinition>(definition);
    std::optional<std::string> header = recallResult(*storage, headless, "header");
    if (!header) {
        ARROW_ASSIGN_OR_RAISE(header,
                              findHeader(storage, table, definition, isCsv && !isByEngine, job));
        rememberResult(*storage, headless, "header", *header);
    }
    if (header->empty())
        return Status::OK();
    if (isCsv)
        definition.serdeProperties["header"] = "true";
    else
        definition.tableProperties["skip.header.line.count"] = "1";
    auto column = definition.columns.begin();
    for (const auto range :
         std::views::split(*header, '\n') | std::views::take(definition.columns.size())) {
        const std::string name(range.begin(), range.end());
        if (!name.empty() && !findColumn(definition.columns, name))
            column->name = name;
        ++column;
    }
    return Status::OK();
}

} // namespace bucketscope

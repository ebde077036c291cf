#include "core/analysis/design/CutLayout.h"

#include "core/analysis/design/Design.h"
#include "core/analysis/design/FileSizes.h"
#include "core/base/Columns.h"
#include "core/base/RowOrder.h"
#include "core/delta/ZOrder.h"
#include "core/table/FileName.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

Result<std::vector<int32_t>> sortedFiles(const Batch& keys, int files)
{
    const int64_t rows = keys->num_rows();
    Batch numbered = sideBySide(keys, makeBatch({toArray(rowNumbers(rows))}, rows));
    SortKeys order(keys->num_columns());
    for (int i = 0; i < std::ssize(order); ++i)
        order[i].column = i;
    if (!order.empty()) {
        ARROW_ASSIGN_OR_RAISE(numbered, RowOrder(numbered, order).sorted(rows));
    }
    const auto* inOrder = numbered->column_data().back()->GetValues<int32_t>(1);
    std::vector<int32_t> fileOfRow(rows);
    for (int64_t place = 0; place < rows; ++place)
        fileOfRow[inOrder[place]] = static_cast<int32_t>(place * files / rows);
    return fileOfRow;
}

/// With the cuts that OPTIMIZE makes.
std::vector<int32_t> zOrderedFiles(const Batch& keys, int files)
{
    const std::vector<uint64_t> places = ZOrder(keys).keys(keys);
    std::vector<uint64_t> sorted = places;
    std::ranges::sort(sorted);
    const std::vector<ZStretch> stretches = cutZOrder(sorted, files);
    std::vector<int64_t> firstFiles(stretches.size());
    for (size_t i = 1; i < stretches.size(); ++i)
        firstFiles[i] = firstFiles[i - 1] + stretches[i - 1].parts;
    std::vector<int32_t> fileOfRow = stretchesOf(places, stretches);
    for (int64_t row = 0; row < std::ssize(fileOfRow); ++row) {
        const int32_t stretch = fileOfRow[row];
        const int64_t part = row * stretches[stretch].parts / std::ssize(fileOfRow);
        fileOfRow[row] =
            static_cast<int32_t>(std::min<int64_t>(firstFiles[stretch] + part, files - 1));
    }
    return fileOfRow;
}

Result<std::vector<int32_t>> cutRows(const Batch& rows, const Schema& schema,
                                     const CutLayout& layout)
{
    const Batch keys = columnsNamed(rows, schema, layout.columns);
    if (layout.isZOrdered)
        return zOrderedFiles(keys, layout.files);
    return sortedFiles(keys, layout.files);
}

} // namespace

Result<SnapshotPtr> predictCut(const TableSnapshot& plain, const Batch& wholeRows,
                               const EvenSample& sample, const CutLayout& layout, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(std::vector<int32_t> files, cutRows(sample.rows, sample.schema, layout));
    std::vector<int64_t> sampled(layout.files);
    for (const int32_t file : files)
        ++sampled[file];

    // A stretch with no rows gets no file, and the next takes its number.
    TableSnapshot table = plain;
    table.files.clear();
    std::vector<int32_t> numbers;
    numbers.reserve(sampled.size());
    for (const int64_t rows : sampled) {
        numbers.push_back(static_cast<int32_t>(table.files.size()));
        if (rows > 0)
            table.files.push_back({.path = dataFileName(*plain.definition, numbers.back(), 0),
                                   .rows = rows * plain.knownRows() / std::ssize(files)});
    }
    const auto byFile = [&](std::vector<int32_t> fileOfRow) {
        for (int32_t& file : fileOfRow)
            file = std::min<int32_t>(numbers[file], std::ssize(table.files) - 1);
        return RowsByFile(fileOfRow, table.files.size());
    };
    std::vector<SortColumn> sortColumns;
    for (size_t i = 0; !layout.isZOrdered && i < layout.columns.size(); ++i)
        sortColumns.push_back({layout.columns[i]});
    ARROW_ASSIGN_OR_RAISE(std::vector<int32_t> wholeFiles,
                          cutRows(wholeRows, plain.definition->columns, layout));
    ARROW_RETURN_NOT_OK(
        predictSizes(table, wholeRows, byFile(std::move(wholeFiles)), sortColumns, job));
    return withStatistics(table, sample, byFile(std::move(files)), sortColumns);
}

} // namespace bucketscope

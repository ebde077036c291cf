#include "core/analysis/design/FileSizes.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/formats/FileWriter.h"

#include <arrow/io/memory.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <cmath>

namespace bucketscope {
namespace {

/// Counts what is written, and keeps none of it.
class Scales : public Storage {
public:
    Result<std::shared_ptr<arrow::io::OutputStream>> openWrite(const std::string& /*path*/) override
    {
        return m_output;
    }
    int64_t bytes() const { return m_output->GetExtentBytesWritten(); }

private:
    std::shared_ptr<arrow::io::MockOutputStream> m_output =
        std::make_shared<arrow::io::MockOutputStream>();
};

Result<int64_t> encodedBytes(const TableDefinition& table, const std::vector<Batch>& rows)
{
    Scales scales;
    ARROW_ASSIGN_OR_RAISE(const auto writer, FileWriter::open(scales, "A trial file", table));
    ARROW_RETURN_NOT_OK(writer->write(rows));
    ARROW_RETURN_NOT_OK(writer->close());
    return scales.bytes();
}

struct Trial {
    int64_t rows = 0;
    size_t file = 0;
    double bytes = 0;
};

/// The files on either side of each step in size, so that a few hot files, which compress
/// differently, are weighed apart from the rest.
std::vector<Trial> chooseTrials(const TableSnapshot& table)
{
    std::vector<Trial> all;
    all.reserve(table.files.size());
    for (size_t file = 0; file < table.files.size(); ++file)
        all.push_back({*table.files[file].rows, file});
    std::ranges::stable_sort(all, {}, &Trial::rows);
    // A file of a few rows is as large as those very rows, and all are quickly weighed.
    if (all.size() <= 64 && table.knownRows() <= 20'000)
        return all;
    all.erase(std::ranges::unique(all, {}, &Trial::rows).begin(), all.end());
    const auto step = [&](size_t i) { return std::floor(2 * std::log2(all[i].rows + 0.1)); };
    std::vector<Trial> chosen;
    for (size_t i = 0; i < all.size(); ++i) {
        if (i == 0 || i + 1 == all.size() || step(i) != step(i - 1) || step(i) != step(i + 1))
            chosen.push_back(all[i]);
    }
    return chosen;
}

int64_t bytesAt(const std::vector<Trial>& trials, int64_t rows)
{
    const auto above = std::ranges::lower_bound(trials, rows, {}, &Trial::rows);
    if (above->rows == rows)
        return std::llround(above->bytes);
    const Trial& below = *(above - 1);
    const double way = static_cast<double>(rows - below.rows) / (above->rows - below.rows);
    return std::llround(std::lerp(below.bytes, above->bytes, way));
}

} // namespace

Status predictSizes(TableSnapshot& table, const Batch& sample, const RowsByFile& sampleByFile,
                    const std::vector<SortColumn>& sortColumns, const Job& job)
{
    // Beyond this many rows, size is in proportion to them.
    constexpr int64_t mostRows = 100'000;
    const TableDefinition& definition = *table.definition;
    std::vector<Trial> trials = chooseTrials(table);
    ARROW_RETURN_NOT_OK(parallelFor(trials.size(), job, [&](size_t i) -> Status {
        Trial& trial = trials[i];
        const auto chosen = sampleByFile.around(trial.file, std::min(trial.rows, mostRows));
        if (chosen.empty())
            return encodedBytes(definition, {}).Value(&trial.bytes);
        ARROW_ASSIGN_OR_RAISE(const Batch rows,
                              takeSorted(columnsOf(sample, 0, std::ssize(definition.columns)),
                                         definition.columns, chosen, sortColumns));
        ARROW_ASSIGN_OR_RAISE(trial.bytes, encodedBytes(definition, {rows}));
        trial.bytes *= static_cast<double>(trial.rows) / rows->num_rows();
        return Status::OK();
    }));
    for (DataFile& file : table.files)
        file.bytes = bytesAt(trials, *file.rows);
    for (const Trial& trial : trials)
        table.files[trial.file].bytes = std::llround(trial.bytes);
    return Status::OK();
}

std::vector<int64_t> sortedSizes(const TableSnapshot& table)
{
    std::vector<int64_t> sizes(std::max<size_t>(1, table.files.size()));
    std::ranges::transform(table.files, sizes.begin(), &DataFile::bytes);
    std::ranges::sort(sizes);
    return sizes;
}

} // namespace bucketscope

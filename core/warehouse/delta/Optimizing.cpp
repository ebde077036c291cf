#include "core/warehouse/delta/Optimizing.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/delta/Clustering.h"
#include "core/delta/ZOrder.h"
#include "core/table/KeyColumns.h"
#include "core/warehouse/Destination.h"
#include "core/warehouse/delta/DeltaChange.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <cmath>

namespace bucketscope {
namespace {

/// Files of one partition that are rewritten together.
using Bundle = std::vector<const DataFile*>;

Result<std::vector<int>> keyColumns(const DeltaChange& change,
                                    const std::vector<std::string>& names)
{
    const TableDefinition& table = *change.table().definition;
    ARROW_RETURN_NOT_OK(checkKeyColumns(table, "ZORDER BY", names));
    if (std::ssize(names) > ZOrder::maxColumns)
        return fail("ZORDER BY takes at most {} columns, and works best on two",
                    ZOrder::maxColumns);
    std::vector<int> positions;
    for (const std::string& name : names) {
        const int position = positions.emplace_back(*findColumn(table.columns, name));
        if (position >= change.staging().properties.indexedColumns) {
            return fail("Only the first {} get statistics, so ordering by {} would skip no file. "
                        "Raise the table property delta.dataSkippingNumIndexedCols.",
                        counted(change.staging().properties.indexedColumns, "column"), name);
        }
    }
    return positions;
}

/// How many files of the target size it would fill.
double fillOf(const DataFile& file, const FileTarget& target)
{
    return std::max(static_cast<double>(file.bytes) / static_cast<double>(target.bytes),
                    static_cast<double>(file.rows.value_or(0)) / static_cast<double>(target.rows));
}

/// Each file joins the first bundle that has room. Older files go first, which keeps rows that
/// came together in one file.
std::vector<Bundle> packSmallFiles(Bundle files, const DeltaChange& change)
{
    std::ranges::stable_sort(files, {}, [&](const DataFile* file) {
        return change.table().delta->files.at(file->path).time;
    });
    constexpr double full = 1 + 1e-9;
    std::vector<Bundle> bundles;
    std::vector<double> fills;
    for (const DataFile* file : files) {
        const double fill = fillOf(*file, change.staging().properties.target);
        const size_t place =
            std::ranges::find_if(fills, [fill](double so) { return so + fill <= full; }) -
            fills.begin();
        bundles.resize(std::max(bundles.size(), place + 1));
        fills.resize(bundles.size());
        bundles[place].push_back(file);
        fills[place] += fill;
    }
    std::erase_if(bundles, [](const Bundle& bundle) { return bundle.size() < 2; });
    return bundles;
}

std::vector<Bundle> chooseBundles(const TableSnapshot& table, const DeltaChange& change,
                                  const OptimizeRequest& request)
{
    std::vector<Bundle> ofPartition(table.partitions.size());
    for (const DataFile& file : table.files)
        ofPartition[file.partition].push_back(&file);
    std::vector<Bundle> bundles;
    for (const int partition : request.partitions) {
        const Bundle& files = ofPartition[partition];
        if (request.zOrderBy.empty())
            std::ranges::move(packSmallFiles(files, change), std::back_inserter(bundles));
        else if (!files.empty())
            bundles.push_back(files);
    }
    return bundles;
}

/// The bundle as a table of its own.
SnapshotPtr tableOf(const Bundle& bundle, const TableSnapshot& whole)
{
    TableSnapshot table{.name = whole.name,
                        .definition = whole.definition,
                        .folder = whole.folder,
                        .partitions = {whole.partitions[bundle.front()->partition]},
                        .delta = whole.delta};
    for (const DataFile* file : bundle)
        table.files.emplace_back(*file).partition = 0;
    return std::make_shared<TableSnapshot>(std::move(table));
}

Result<StagedFiles> writeAnew(const SnapshotPtr& table, const std::vector<int>& keys,
                              const OptimizeRequest& request, const Staging& staging,
                              const Job& job)
{
    Job reading = job;
    reading.progress = std::make_shared<Progress>();
    const auto read = [&](const std::vector<int>& columns) {
        return request.read(table, columns, reading);
    };
    if (!keys.empty() && table->knownRows() > 0) {
        const auto& [bytes, rows] = staging.properties.target;
        const int64_t files = std::max<int64_t>(
            std::llround(static_cast<double>(table->bytes()) / static_cast<double>(bytes)),
            (table->knownRows() - 1) / rows + 1);
        return writeZOrdered({read, table->knownRows(), keys, std::min(files, table->knownRows())},
                             staging, job);
    }
    ARROW_ASSIGN_OR_RAISE(Pieces rows, read(rowNumbers(std::ssize(staging.stored->columns))));
    DataWriter writer(staging, {}, job);
    ARROW_RETURN_NOT_OK(
        writer.append(mapped(inOrder(std::move(rows), job), [&](const Batch& batch) {
            job.progress->advance(2 * batch->num_rows());
            return batch;
        })));
    return writer.finish();
}

/// OPTIMIZE tells readers that no row changed, so it makes sure.
Result<StagedFiles> rewrite(const SnapshotPtr& table, const std::vector<int>& keys,
                            const OptimizeRequest& request, const Staging& staging, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(StagedFiles files, writeAnew(table, keys, request, staging, job));
    int64_t rows = 0;
    for (const StagedFile& file : files)
        rows += file.rows;
    if (rows != table->knownRows()) {
        return fail("The files hold {} where the log states {}. Check the table to see which.",
                    counted(rows, "row"), formatCount(table->knownRows()));
    }
    return files;
}

} // namespace

Result<OptimizeSummary> optimizeFiles(DeltaChange& change, const OptimizeRequest& request,
                                      const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const std::vector<int> keys, keyColumns(change, request.zOrderBy));
    const Staging& staging = change.staging();
    ARROW_ASSIGN_OR_RAISE(
        const SnapshotPtr table,
        countRows(staging.storage, {std::make_shared<TableSnapshot>(change.table())}, job));
    const std::vector<Bundle> bundles = chooseBundles(*table, change, request);
    int64_t rows = 0;
    for (const Bundle& bundle : bundles) {
        for (const DataFile* file : bundle)
            rows += file->rows.value_or(0);
    }
    job.progress->begin(keys.empty() ? "Merging files" : "Z-ordering", 2 * rows);

    // Many bundles get a thread each, and a few share all threads in turn.
    const int abreast =
        std::ssize(bundles) >= (keys.empty() ? 1 : 4) * job.threads ? job.threads : 1;
    Job outer = job;
    outer.threads = abreast;
    Job inner = job;
    inner.threads = job.threads / abreast;
    inner.memory = std::make_shared<MemoryBudget>(job.memory->limit() / abreast);
    std::vector<StagedFiles> written(bundles.size());
    ARROW_RETURN_NOT_OK(parallelFor(bundles.size(), outer, [&](size_t i) {
        return rewrite(tableOf(bundles[i], *table), keys, request, staging, inner)
            .Value(&written[i]);
    }));
    ARROW_RETURN_NOT_OK(refuseCutTimestamps(*job.tally));

    OptimizeSummary summary;
    change.onlyRearrange();
    for (size_t i = 0; i < bundles.size(); ++i) {
        for (const DataFile* file : bundles[i])
            change.remove(*file);
        change.add(table->partitions[bundles[i].front()->partition].values, written[i]);
        summary.filesBefore += std::ssize(bundles[i]);
        summary.filesAfter += std::ssize(written[i]);
    }
    return summary;
}

} // namespace bucketscope

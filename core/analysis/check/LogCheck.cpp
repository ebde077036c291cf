#include "core/analysis/check/LogCheck.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/delta/DeltaLog.h"
#include "core/delta/StatisticsReader.h"
#include "core/delta/StatisticsWriter.h"

#include <arrow/array/array_base.h>
#include <arrow/compute/exec.h>
#include <arrow/scalar.h>

namespace bucketscope {
namespace {

/// Whether the `end` of the extremes is "less" or "greater" than a bound that was stated.
Result<bool> isBeyond(const ArrayPtr& extremes, int end, const ScalarPtr& bound)
{
    if (!extremes || !bound)
        return false;
    ARROW_ASSIGN_OR_RAISE(const ScalarPtr value, extremes->GetScalar(end));
    ARROW_ASSIGN_OR_RAISE(
        const arrow::Datum result,
        arrow::compute::CallFunction(end == 0 ? "less" : "greater", {value, bound}));
    return result.scalar()->Equals(arrow::BooleanScalar(true));
}

Result<std::vector<std::string>> mistakesOf(const StoragePtr& storage, const TableSnapshot& table,
                                            size_t index, const Job& job)
{
    const Schema& columns = table.definition->columns;
    StatisticsWriter actual(columns);
    ARROW_ASSIGN_OR_RAISE(const auto reader, table.openFile(storage, index));
    for (const Block& block : reader->blocks(table.files[index].bytes)) {
        ARROW_RETURN_NOT_OK(forEachBatch(reader->read(block, rowNumbers(std::ssize(columns)), job),
                                         [&](const Batch& batch) { return actual.add({batch}); }));
    }
    const LoggedStatistics logged = readLoggedStatistics(
        table.delta->files.at(table.files[index].path), table.delta->schema.stored->columns);
    std::vector<std::string> mistakes;
    if (logged.rows && logged.rows != actual.rows())
        mistakes.push_back(fmt::format("it has {}, not {}", counted(actual.rows(), "row"),
                                       formatCount(*logged.rows)));
    for (size_t i = 0; i < columns.size(); ++i) {
        const StatisticsWriter::Gathered& found = actual.gathered()[i];
        const auto& [min, max, nulls] = logged.columns[i];
        ARROW_ASSIGN_OR_RAISE(const bool below, isBeyond(found.extremes, 0, min));
        ARROW_ASSIGN_OR_RAISE(const bool above, isBeyond(found.extremes, 1, max));
        if (below || above)
            mistakes.push_back(fmt::format("{} has values {} the stated {}", columns[i].name,
                                           below ? "below" : "above",
                                           below ? "minimum" : "maximum"));
        // Writers count the NULLs of nested columns in different ways, and no query uses those.
        if (nulls && nulls != found.nulls && !columns[i].type.isNested())
            mistakes.push_back(fmt::format("{} has {}, not {}", columns[i].name,
                                           counted(found.nulls, "NULL"), formatCount(*nulls)));
    }
    return mistakes;
}

} // namespace

Result<RowCheck> checkAgainstLog(const StoragePtr& storage, const TableSnapshot& table,
                                 const Job& job)
{
    RowCheck check;
    check.faults.resize(table.files.size());
    job.progress->begin("Checking the log's statistics", table.bytes());
    ARROW_RETURN_NOT_OK(parallelFor(table.files.size(), job, [&](size_t i) {
        FileFault& fault = check.faults[i];
        fault.file = static_cast<int>(i);
        fault.problem = mistakesOf(storage, table, i, job).Value(&fault.examples).message();
        job.progress->advance(table.files[i].bytes);
        return job.check();
    }));
    std::erase_if(check.faults, [](const FileFault& fault) {
        return fault.examples.empty() && fault.problem.empty();
    });
    return check;
}

Finding judgeLog(const TableSnapshot& table, const RowCheck& check)
{
    std::vector<std::string> details;
    for (const FileFault& fault : check.faults) {
        if (!fault.examples.empty())
            details.push_back(table.files[fault.file].path + ": " + joined(fault.examples, "; "));
    }
    if (details.empty()) {
        return {Finding::Kind::InPlace, Finding::Severity::Fine,
                table.damagedFiles() > 0 ? "The log is true to every readable file"
                                         : "The log is true to every file",
                fmt::format("All {} were read, and fit the counts and ranges that queries skip by.",
                            counted(table.knownRows(), "row"))};
    }
    return {Finding::Kind::WrongStatistics,
            Finding::Severity::Error,
            "The log is wrong about " + counted(std::ssize(details), "file"),
            "Queries count rows and skip files by the log's statistics, so they can miss rows "
            "without a word, here and in Spark.",
            "Rewrite the table. Here: SET bucketscope.shortcuts=false, then CREATE TABLE ... USING "
            "DELTA AS SELECT.",
            std::move(details)};
}

} // namespace bucketscope

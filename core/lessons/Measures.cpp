#include "core/lessons/Measures.h"

#include "core/analysis/Distribution.h"
#include "core/base/Text.h"
#include "core/lessons/JoinScene.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace bucketscope::lessons {

namespace {

constexpr int maxListed = 40;
constexpr size_t maxValueBytes = 2000;

using Measurer = std::function<Result<std::string>(const Subject&, std::string_view)>;

std::string listed(std::vector<std::string> items)
{
    if (items.size() < 2)
        return items.empty() ? "none" : items.front();
    const std::string last = std::move(items.back());
    items.pop_back();
    return joined(items, ", ") + " and " + last;
}

Result<std::string> listedColumn(const ResultSet& result, int column)
{
    if (result.rowCount() > maxListed)
        return fail("The query may give at most {} rows", maxListed);
    ARROW_ASSIGN_OR_RAISE(const TextRows rows, textRows(result, maxListed));
    const auto cells = std::views::transform(rows, [=](const auto& row) { return row[column]; });
    return listed({cells.begin(), cells.end()});
}

template <typename Of>
Measurer ofTable(Of of)
{
    return [of](const Subject& subject, std::string_view name) -> Result<std::string> {
        ARROW_ASSIGN_OR_RAISE(const SnapshotPtr table, subject.table(name));
        return fmt::to_string(of(Distribution(table)));
    };
}

template <typename Of>
Measurer ofFilesRead(Of of)
{
    return [of](const Subject& subject, std::string_view source) -> Result<std::string> {
        ARROW_ASSIGN_OR_RAISE(const Reading reading, subject.reading(source));
        std::vector<DataFile> read;
        for (size_t index = 0; index < reading.scan.files.size(); ++index) {
            if (reading.scan.files[index].verdict == Verdict::Read)
                read.push_back(reading.scan.table->files[index]);
        }
        return fmt::to_string(of(read));
    };
}

template <typename Of>
Measurer ofJoin(bool trustsNames, Of of)
{
    return [=](const Subject& subject, std::string_view argument) -> Result<std::string> {
        ARROW_ASSIGN_OR_RAISE(const JoinScene scene, stageJoin(subject, argument, trustsNames));
        return fmt::to_string(of(scene));
    };
}

int64_t largestShare(const Distribution& table)
{
    const auto largest = table.largest(Measure::Rows);
    return largest ? table.shares()[*largest].rows : 0;
}

int64_t rowsOf(const std::vector<DataFile>& files)
{
    int64_t rows = 0;
    for (const DataFile& file : files)
        rows += file.rows.value_or(0);
    return rows;
}

std::string bucketsOf(const std::vector<DataFile>& files)
{
    std::set<int> buckets;
    for (const DataFile& file : files) {
        if (file.bucket)
            buckets.insert(*file.bucket + 1);
    }
    const auto numbers =
        std::views::transform(buckets, [](int bucket) { return std::to_string(bucket); });
    return listed({numbers.begin(), numbers.end()});
}

/// One column of the script's last result.
Result<std::string> resultColumn(const Subject& subject, std::string_view name)
{
    const ResultSetPtr rows = subject.results.empty() ? nullptr : subject.results.back().rows;
    const auto column = rows ? findColumn(rows->schema(), lowerCase(trimmed(name))) : std::nullopt;
    if (!column)
        return fail("The script must end with a SELECT that gives the column {}", name);
    return listedColumn(*rows, *column);
}

/// What EXPLAIN says of the script's last query.
Result<std::string> lastPlan(const Subject& subject, std::string_view /*argument*/)
{
    if (subject.results.empty() || !subject.results.back().rows)
        return fail("The script must end with a SELECT");
    return joined(subject.results.back().plan.lines, " ");
}

const std::map<std::string, Measurer>& measurers()
{
    using Table = const Distribution&;
    using Join = const JoinScene&;
    static const std::map<std::string, Measurer> all = {
        {"files", ofTable([](Table table) { return table.total().files; })},
        {"folders", ofTable([](Table table) { return table.table().partitions.size(); })},
        {"bytes", ofTable([](Table table) { return table.total().bytes; })},
        {"file_size", ofTable([](Table table) {
             return formatBytes(table.total().bytes / std::max<int64_t>(1, table.total().files));
         })},
        {"largest", ofTable(largestShare)},
        {"empty",
         ofTable([](Table table) { return std::ranges::count(table.shares(), 0, &Amount::rows); })},
        {"skew", ofTable([](Table table) {
             return fmt::format("{:.1f}", table.skew(Measure::Rows).value_or(1));
         })},
        {"files_read", ofFilesRead([](const auto& files) { return files.size(); })},
        {"rows_read", ofFilesRead(rowsOf)},
        {"buckets_read", ofFilesRead(bucketsOf)},
        {"result", resultColumn},
        {"plan", lastPlan},
        {"bucket_pairs", ofJoin(false, [](Join join) { return join.pairs.size(); })},
        {"rows_moved", ofJoin(false, [](Join join) { return join.rowsMoved(); })},
        {"paired_matches", ofJoin(true, [](Join join) { return join.pairedMatches(); })},
    };
    return all;
}

Result<std::string> queryValue(const Subject& subject, std::string_view query)
{
    ARROW_ASSIGN_OR_RAISE(const StatementResult result, subject.scratch.query(query, subject.job));
    if (result.rows->schema().size() != 1)
        return fail("The query must give one column");
    return listedColumn(*result.rows, 0);
}

Result<std::string> oneOf(std::string_view argument, uint32_t draw)
{
    const std::vector<std::string> options = splitAt(argument, '|');
    if (options.size() < 2)
        return fail("Write one_of(a | b), with two or more values");
    return options[draw % options.size()];
}

} // namespace

std::vector<std::string> measureNames()
{
    const auto keys = std::views::keys(measurers());
    std::vector<std::string> names(keys.begin(), keys.end());
    names.emplace_back("one_of");
    return names;
}

Result<std::string> measure(const Subject& subject, const std::string& function,
                            std::string_view argument, uint32_t draw)
{
    ARROW_ASSIGN_OR_RAISE(std::string value, function.empty() ? queryValue(subject, argument)
                                             : function == "one_of"
                                                 ? oneOf(argument, draw)
                                                 : measurers().at(function)(subject, argument));
    if (value.size() > maxValueBytes)
        return fail("A value may have at most {}", counted(maxValueBytes, "byte"));
    std::ranges::replace(value, '\n', ' ');
    return value;
}

Result<bool> holds(const Subject& subject, std::string_view condition)
{
    ARROW_ASSIGN_OR_RAISE(const std::string value,
                          queryValue(subject, fmt::format("SELECT {}", condition)));
    if (value != "true" && value != "false" && value != "NULL")
        return fail("A condition is needed here, such as {{files}} < 10");
    return value == "true";
}

} // namespace bucketscope::lessons

#include "core/analysis/Findings.h"
#include "core/base/Text.h"
#include "core/table/StatedColumns.h"

#include <algorithm>

namespace bucketscope {
namespace {

using Kind = Finding::Kind;
using Severity = Finding::Severity;

int64_t lowerMedian(std::vector<int64_t> values)
{
    const auto median = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, median);
    return *median;
}

std::vector<int64_t> byPartition(const TableSnapshot& table, Measure measure)
{
    std::vector<int64_t> sizes(table.partitions.size());
    for (const DataFile& file : table.files)
        sizes[file.partition] += measure == Measure::Rows ? file.rows.value_or(0) : file.bytes;
    return sizes;
}

std::optional<Finding> unreadableFiles(const TableSnapshot& table)
{
    std::vector<std::string> details;
    for (const DataFile& file : table.files) {
        if (!file.problem.empty())
            details.push_back(file.problem);
    }
    if (details.empty())
        return std::nullopt;
    return Finding{
        Kind::UnreadableFile,
        Severity::Error,
        counted(std::ssize(details), "file") + " cannot be read",
        fmt::format(
            "Damaged, stray or of another format: {} of {}. The totals are partial, and a query "
            "that needs one fails.",
            formatCount(std::ssize(details)), counted(std::ssize(table.files), "file")),
        table.delta ? "Restore them from their source, or go back to a version without them."
                    : "Restore them from their source, or move them out of the table's folder.",
        std::move(details)};
}

std::optional<Finding> noData(const TableSnapshot& table)
{
    if (table.rows() != 0)
        return std::nullopt;
    return Finding{Kind::NoRows, Severity::Note, "The table is empty", "There is no data to judge.",
                   table.readOnly ? ""
                   : table.delta  ? "Add rows with INSERT in the SQL tab."
                                  : "Add rows with INSERT or LOAD DATA in the SQL tab."};
}

/// Partitions follow the data and are not meant to be even, so only a large gap counts.
std::optional<Finding> partitionSkew(const TableSnapshot& table)
{
    constexpr int64_t timesTheMedian = 5;
    std::vector<int64_t> rows = byPartition(table, Measure::Rows);
    const auto largest = std::ranges::max_element(rows);
    if (largest == rows.end() || !table.isCounted())
        return std::nullopt;
    const Partition& partition = table.partitions[largest - rows.begin()];
    const int64_t most = std::exchange(*largest, 0);
    std::erase(rows, 0);
    if (rows.empty())
        return std::nullopt;
    const int64_t median = lowerMedian(rows);
    if (most < timesTheMedian * median ||
        !isBeyondChance(most, static_cast<double>(median), std::ssize(rows)))
        return std::nullopt;
    return Finding{Kind::PartitionSkew, Severity::Warning, "Partitions are uneven",
                   fmt::format("{} holds {} of all rows, {} the median of the others, because one "
                               "value is far commoner than the rest.",
                               partition.path, formatShare(most, table.knownRows()),
                               formatSkew(static_cast<double>(most) / static_cast<double>(median))),
                   "Partition by a column that spreads the rows, or add a second level or buckets "
                   "to split this one."};
}

std::optional<Finding> smallFiles(const TableSnapshot& table)
{
    constexpr size_t manyFiles = 100;
    constexpr int64_t smallBytes = 1 << 20;
    std::vector<int64_t> sizes(table.files.size());
    std::ranges::transform(table.files, sizes.begin(), &DataFile::bytes);
    if (sizes.size() < manyFiles || lowerMedian(sizes) >= smallBytes)
        return std::nullopt;
    return Finding{
        Kind::SmallFiles, Severity::Warning, "Files are small",
        fmt::format("{}, median {}. Each costs time to open.", counted(std::ssize(sizes), "file"),
                    formatBytes(lowerMedian(sizes))),
        table.delta ? "Merge them with OPTIMIZE, or use fewer partitions."
                    : "Every write adds a file for each partition and bucket. Use fewer of those, "
                      "and merge appends with CONCATENATE."};
}

std::optional<Finding> tooManyPartitions(const TableSnapshot& table)
{
    constexpr size_t manyPartitions = 200;
    constexpr int64_t smallBytes = 16 << 20;
    const std::vector<int64_t> sizes = byPartition(table, Measure::Bytes);
    if (sizes.size() < manyPartitions || lowerMedian(sizes) >= smallBytes)
        return std::nullopt;
    return Finding{
        Kind::TooManyPartitions, Severity::Warning, "Too many partitions",
        fmt::format("{}, median {}: {} has too many values for this much data, so listing folders "
                    "costs more than reading them.",
                    counted(std::ssize(sizes), "partition"), formatBytes(lowerMedian(sizes)),
                    joined(columnNames(table.definition->partitionColumns), ", ")),
        "Partition by something coarser, such as the month, and bucket by the finer column."};
}

std::optional<Finding> schemaDrift(const TableSnapshot& table)
{
    std::vector<int64_t> filesOf(table.fileColumns.size());
    for (const DataFile& file : table.files) {
        if (file.columns)
            ++filesOf[*file.columns];
    }
    // For each column, the files that give it each type.
    std::map<std::string, std::map<std::string, int64_t>> columns;
    int64_t files = 0;
    for (size_t i = 0; i < filesOf.size(); ++i) {
        const Schema& stated = table.fileColumns[i];
        if (hasPlaceholderNames(stated))
            continue;
        files += filesOf[i];
        for (const Column& column : stated)
            columns[column.name][column.type.name()] += filesOf[i];
    }
    std::vector<std::string> details;
    for (const auto& [name, types] : columns) {
        std::vector<std::string> parts;
        int64_t missing = files;
        for (const auto& [type, count] : types) {
            parts.push_back(fmt::format("{} in {}", type, counted(count, "file")));
            missing -= count;
        }
        if (missing > 0)
            parts.push_back("missing from " + formatCount(missing));
        if (parts.size() > 1)
            details.push_back(fmt::format("{}: {}", name, joined(parts, ", ")));
    }
    if (details.empty())
        return std::nullopt;
    return Finding{Kind::SchemaDrift,
                   Severity::Warning,
                   "Files differ in their columns",
                   fmt::format("The {} disagree on {} ({}), because the table changed between "
                               "writes. A missing column reads as NULL here.",
                               counted(files, "file"), counted(std::ssize(details), "column"),
                               details.front()),
                   "Rewrite the older files, or read with mergeSchema in Spark, which otherwise "
                   "takes the columns of one file.",
                   std::move(details)};
}

} // namespace

std::vector<Finding> fileFindings(const TableSnapshot& table)
{
    std::vector<Finding> findings;
    for (const auto find :
         {unreadableFiles, noData, partitionSkew, smallFiles, tooManyPartitions, schemaDrift}) {
        if (auto finding = find(table))
            findings.push_back(std::move(*finding));
    }
    return findings;
}

} // namespace bucketscope

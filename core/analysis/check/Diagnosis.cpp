#include "core/analysis/check/Diagnosis.h"

#include "core/analysis/check/LogCheck.h"
#include "core/base/Text.h"

#include <algorithm>
#include <set>

namespace bucketscope {
namespace {

using Kind = Finding::Kind;
using Severity = Finding::Severity;

/// Only Bucketscope's CONCATENATE moves and sorts rows. Hive's just joins files.
std::string_view repairOf(const TableSnapshot& table)
{
    const bool isOurs =
        table.origin == TableSnapshot::Origin::Warehouse && !table.definition->external;
    return isOurs ? "ALTER TABLE ... CONCATENATE" : "INSERT OVERWRITE";
}

Finding wrongHash(const TableCheck& check)
{
    const BucketLayout found = *check.detected();
    const std::string_view declaration =
        found.hash == HashScheme::Spark   ? "as a Spark table (USING ...)"
        : found.hash == HashScheme::Hive2 ? "with 'bucketing_version'='2'"
                                          : "as a Hive table with 'bucketing_version'='1'";
    return {
        Kind::WrongHash, Severity::Error, "Written with another hash",
        fmt::format(
            "The table is declared with the {} hash, but its rows fit the {} hash, so {} of "
            "{} are not where a bucket join or sample looks for them.",
            schemeName(check.declared->hash), schemeName(found.hash),
            formatCount(check.rows.misplacedRows()), counted(check.table->knownRows(), "row")),
        fmt::format("Declare it {}, or rewrite it with the engine that reads it.", declaration)};
}

Finding countMismatch(const TableCheck& check)
{
    const TableSnapshot& table = *check.table;
    std::set<int> counts;
    std::vector<std::string> details;
    for (const auto& [partition, count] : check.rows.otherCounts) {
        counts.insert(count);
        if (!table.partitions[partition].path.empty())
            details.push_back(
                fmt::format("{}: {}", table.partitions[partition].path, counted(count, "bucket")));
    }
    const bool isEverywhere =
        counts.size() == 1 && check.rows.otherCounts.size() == table.partitions.size();
    return {Kind::BucketCountMismatch,
            Severity::Error,
            "Another number of buckets",
            fmt::format(
                "The table has {}, but {} written with {}, so a bucket join or sample misses rows.",
                counted(table.definition->bucketCount, "bucket"),
                isEverywhere ? "its files were"
                             : fmt::format("{} of its {} {}", formatCount(std::ssize(details)),
                                           counted(std::ssize(table.partitions), "partition"),
                                           details.size() == 1 ? "was" : "were"),
                counts.size() == 1 ? formatCount(*counts.begin()) : "other counts"),
            isEverywhere
                ? fmt::format("Declare it INTO {} BUCKETS, or rewrite it.", *counts.begin())
                : fmt::format("Rewrite those partitions with {}.", repairOf(table)),
            std::move(details)};
}

/// Those that no other count explains.
std::optional<Finding> misplacedRows(const TableCheck& check)
{
    const std::map<int, int> explained(check.rows.otherCounts.begin(),
                                       check.rows.otherCounts.end());
    int64_t rows = 0;
    std::vector<std::string> details;
    for (const FileFault& fault : check.rows.faults) {
        const DataFile& file = check.table->files[fault.file];
        if (fault.misplacedRows == 0 || explained.contains(file.partition))
            continue;
        rows += fault.misplacedRows;
        details.push_back(fmt::format(
            "{} ({}): {}; {}", file.path,
            file.bucket ? fmt::format("bucket {}", *file.bucket + 1) : "no bucket",
            counted(fault.misplacedRows, "misplaced row"), joined(fault.examples, "; ")));
    }
    if (rows == 0)
        return std::nullopt;
    const auto found = check.detected();
    const bool hasOtherKey = check.declared && found && found->key != check.declared->key;
    return Finding{
        Kind::MisplacedRows,
        Severity::Error,
        counted(rows, "row") + " in the wrong bucket",
        fmt::format("{} of {}, in {}, hash to another bucket than their file's name claims, so "
                    "Hive and Spark lose them in bucket joins without a word. {}",
                    formatCount(rows), counted(check.table->knownRows(), "row"),
                    counted(std::ssize(details), "file"),
                    hasOtherKey ? fmt::format("The files fit {} instead.", found->text())
                                : "Such files were renamed, or loaded without being hashed."),
        fmt::format("Rewrite the table with {}. Until then, turn off its bucket joins and "
                    "bucket pruning in Hive and Spark.",
                    repairOf(*check.table)),
        std::move(details)};
}

std::optional<Finding> unsorted(const TableCheck& check)
{
    std::vector<std::string> details;
    for (const FileFault& fault : check.rows.faults) {
        if (fault.firstUnsortedRow > 0) {
            details.push_back(fmt::format("{}: row {} belongs before the row above it",
                                          check.table->files[fault.file].path,
                                          formatCount(fault.firstUnsortedRow)));
        }
    }
    if (details.empty())
        return std::nullopt;
    return Finding{
        Kind::Unsorted,
        Severity::Error,
        counted(std::ssize(details), "file") + " not sorted",
        fmt::format("The table is declared SORTED BY {}, but {} of {} were written in another "
                    "order, so a sort-merge join can lose rows.",
                    check.table->definition->sortColumns[0].name, formatCount(std::ssize(details)),
                    counted(std::ssize(check.table->files), "file")),
        fmt::format("Rewrite the table with {}, or take SORTED BY out of its definition.",
                    repairOf(*check.table)),
        std::move(details)};
}

void addPlacementFindings(std::vector<Finding>& findings, const TableCheck& check)
{
    const auto found = check.detected();
    if (check.declared && found && found->key == check.declared->key &&
        found->hash != check.declared->hash) {
        findings.push_back(wrongHash(check));
    } else {
        if (!check.rows.otherCounts.empty())
            findings.push_back(countMismatch(check));
        if (auto finding = misplacedRows(check))
            findings.push_back(std::move(*finding));
    }
    if (auto finding = unsorted(check))
        findings.push_back(std::move(*finding));
    if (findings.empty()) {
        findings.push_back(
            {Kind::InPlace, Severity::Fine,
             check.table->damagedFiles() > 0 ? "Every readable row is in its right bucket"
                                             : "Every row is in its right bucket",
             fmt::format("All {} were hashed{}.", counted(check.table->knownRows(), "row"),
                         check.table->definition->sortColumns.empty()
                             ? ""
                             : ", and are in the declared order")});
    }
}

} // namespace

std::vector<Finding> diagnose(const TableCheck& check)
{
    std::vector<Finding> findings;
    if (check.table->knownRows() > 0 && check.table->definition->isBucketed()) {
        addPlacementFindings(findings, check);
        std::ranges::move(findSkewCauses(check), std::back_inserter(findings));
    }
    if (check.table->delta && check.table->knownRows() > 0)
        findings.push_back(judgeLog(*check.table, check.rows));
    std::ranges::move(fileFindings(*check.table), std::back_inserter(findings));
    std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
    return findings;
}

} // namespace bucketscope

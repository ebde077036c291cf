#include "core/analysis/Findings.h"

#include "core/analysis/SkewThreshold.h"
#include "core/base/Text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace bucketscope {

namespace {

using Kind = Finding::Kind;
using Severity = Finding::Severity;

constexpr double chanceThreshold = 0.001;

/// Chernoff's bound on the chance of a count this high, when rows fall at random.
double chanceOfAtLeast(double count, double expected)
{
    if (count <= expected)
        return 1;
    return expected > 0 ? std::exp(count - expected - count * std::log(count / expected)) : 0;
}

std::string keyOf(const Distribution& distribution)
{
    return joined(distribution.table().definition->bucketColumns, ", ");
}

Finding judgeBalance(const Distribution& distribution, int largest)
{
    const int64_t rows = distribution.shares()[largest].rows;
    const auto skew = distribution.skew(Measure::Rows);
    if (isOverfull(rows, distribution.evenShare(Measure::Rows), distribution.shares().size())) {
        return {Kind::Skew, Severity::Warning, fmt::format("Bucket {} is skewed", largest + 1),
                fmt::format("It holds {} of all rows, {} the even share. Work on it ends last, "
                            "and a sample of it is too large.",
                            formatShare(rows, distribution.total().rows), formatSkew(skew))};
    }
    if (*skew >= skewThreshold) {
        return {Kind::Even, Severity::Note, "Too few rows to judge skew",
                "With so few rows to a bucket, chance alone gives differences this large."};
    }
    return {Kind::Even, Severity::Fine, "No bucket is overfull",
            fmt::format("The largest holds {} the even share.", formatSkew(skew))};
}

std::optional<Finding> findEmptyBuckets(const Distribution& distribution)
{
    const auto& shares = distribution.shares();
    const auto empty = std::ranges::count(shares, 0, &Amount::rows);
    const double expected = shares.size() * std::exp(-distribution.evenShare(Measure::Rows));
    if (distribution.total().damaged > 0 || !isBeyondChance(empty, expected, 1))
        return std::nullopt;
    return Finding{Kind::EmptyBuckets, Severity::Warning,
                   fmt::format("{} of {} {} empty", formatCount(empty),
                               counted(shares.size(), "bucket"), empty == 1 ? "is" : "are"),
                   fmt::format("The values of {} are too few or too regular to reach them all. "
                               "Try another key or another number of buckets.",
                               keyOf(distribution))};
}

std::optional<Finding> findStrayFiles(const Distribution& distribution)
{
    int64_t stray = distribution.total().files;
    for (const Amount& share : distribution.shares())
        stray -= share.files;
    if (stray == 0)
        return std::nullopt;
    return Finding{Kind::StrayFiles, Severity::Warning, counted(stray, "file") + " in no bucket",
                   "The chart leaves out files whose names match no bucket. INSERT OVERWRITE "
                   "puts their rows in place."};
}

} // namespace

std::string_view kindName(Kind kind)
{
    constexpr std::array names = {"no-data",
                                  "unreadable-file",
                                  "schema-drift",
                                  "small-files",
                                  "too-many-partitions",
                                  "partition-skew",
                                  "not-bucketed",
                                  "stray-files",
                                  "even",
                                  "skew",
                                  "empty-buckets",
                                  "in-place",
                                  "misplaced-rows",
                                  "wrong-hash",
                                  "bucket-count-mismatch",
                                  "unsorted",
                                  "hot-key",
                                  "null-keys",
                                  "few-keys",
                                  "patterned-keys",
                                  "wrong-statistics"};
    return names[static_cast<size_t>(kind)];
}

std::string_view severityName(Severity severity)
{
    constexpr std::array names = {"fine", "note", "warning", "error"};
    return names[static_cast<size_t>(severity)];
}

bool isBeyondChance(int64_t count, double expected, int64_t places)
{
    return places * chanceOfAtLeast(count, expected) < chanceThreshold;
}

bool isOverfull(int64_t rows, double evenShare, int64_t buckets)
{
    return rows >= skewThreshold * evenShare && isBeyondChance(rows, evenShare, buckets);
}

std::vector<Finding> findingsOf(const Distribution& distribution)
{
    std::vector<Finding> findings = fileFindings(distribution.table());
    if (distribution.table().rows() == 0)
        return findings;
    const auto add = [&findings](std::optional<Finding> finding) {
        if (finding)
            findings.push_back(std::move(*finding));
    };
    if (distribution.axis() == Distribution::Axis::Buckets) {
        if (const auto largest = distribution.largest(Measure::Rows)) {
            add(judgeBalance(distribution, *largest));
            add(findEmptyBuckets(distribution));
        }
        add(findStrayFiles(distribution));
    } else if (distribution.table().origin != TableSnapshot::Origin::Files &&
               !distribution.table().delta && !distribution.table().definition->isBucketed()) {
        add(Finding{Kind::NotBucketed, Severity::Note, "Not bucketed",
                    "A bucket sample or a join cannot skip any of these files by key. To change "
                    "that, copy the rows into a table with CLUSTERED BY."});
    }
    std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
    return findings;
}

const DataFile* fileNamedBy(const TableSnapshot& table, std::string_view detail)
{
    const auto beginsWith = [detail](const std::string& name) {
        return detail.starts_with(name) && detail.find_first_of(" :", name.size()) == name.size();
    };
    const auto found = std::ranges::find_if(table.files, [&](const DataFile& file) {
        return beginsWith(file.path) || beginsWith(file.location);
    });
    return found == table.files.end() ? nullptr : &*found;
}

} // namespace bucketscope

#include "core/analysis/Distribution.h"

#include "core/base/Text.h"

#include <algorithm>
#include <utility>

namespace bucketscope {

void Amount::add(const DataFile& file)
{
    rows += file.rows.value_or(0);
    bytes += file.bytes;
    ++files;
    damaged += file.problem.empty() ? 0 : 1;
    uncounted += file.problem.empty() && !file.rows ? 1 : 0;
}

std::string Amount::text(Measure measure) const
{
    if (measure == Measure::Bytes)
        return formatBytes(bytes);
    return (damaged + uncounted > 0 ? "at least " : "") + counted(rows, "row");
}

Amount amountOf(const TableSnapshot& table, const TablePart& part)
{
    Amount amount;
    for (const DataFile& file : table.files) {
        if (part.contains(table, file))
            amount.add(file);
    }
    return amount;
}

Bins Bins::atMost(int limit, int items)
{
    limit = std::max(limit, 1);
    return {items, std::max(1, (items + limit - 1) / limit)};
}

Distribution::Distribution(SnapshotPtr table)
    : m_table(std::move(table)), m_counted(m_table->isCounted())
{
    const TableDefinition& definition = *m_table->definition;
    // The other buckets of a file that was opened alone are out of sight, not empty.
    const bool isLoneFile = m_table->files.size() == 1 && m_table->files[0].path == m_table->part;
    if (definition.isBucketed() && !isLoneFile) {
        m_axis = Axis::Buckets;
        m_shares.resize(definition.bucketCount);
    } else if (!definition.partitionColumns.empty() && !isLoneFile) {
        m_axis = Axis::Partitions;
        m_shares.resize(m_table->partitions.size());
    }
    for (const DataFile& file : m_table->files) {
        m_total.add(file);
        if (m_axis == Axis::Files)
            m_shares.emplace_back().add(file);
        else if (m_axis == Axis::Partitions)
            m_shares[file.partition].add(file);
        else if (file.bucket && *file.bucket < definition.bucketCount)
            m_shares[*file.bucket].add(file);
    }
    if (m_axis == Axis::Partitions) {
        m_partitions = partitionsInOrder(*m_table);
        std::erase_if(m_partitions, [this](int each) { return m_table->holdsStrays(each); });
        for (const std::vector<Amount> byName = std::exchange(m_shares, {});
             const int partition : m_partitions)
            m_shares.push_back(byName[partition]);
    }
}

std::string_view Distribution::noun() const
{
    if (m_axis == Axis::Buckets)
        return "bucket";
    return m_axis == Axis::Partitions ? "partition" : "file";
}

double Distribution::evenShare(Measure measure) const
{
    // Not m_total, which also holds the files that are in no bucket.
    double sum = 0;
    for (const Amount& share : m_shares)
        sum += share.of(measure);
    return m_shares.empty() ? 0 : sum / m_shares.size();
}

int Distribution::largestOf(int first, int end, Measure measure) const
{
    const auto size = [measure](const Amount& share) { return share.of(measure); };
    const auto begin = m_shares.begin();
    return std::ranges::max_element(begin + first, begin + end, {}, size) - begin;
}

std::optional<int> Distribution::largest(Measure measure) const
{
    if (evenShare(measure) == 0 || (measure == Measure::Rows && !m_counted))
        return std::nullopt;
    return largestOf(0, m_shares.size(), measure);
}

std::optional<double> Distribution::skew(Measure measure) const
{
    const auto share = largest(measure);
    if (!share)
        return std::nullopt;
    return m_shares[*share].of(measure) / evenShare(measure);
}

std::vector<int> Distribution::peaks(const Bins& bins, Measure measure) const
{
    std::vector<int> peaks(bins.count());
    for (int bin = 0; bin < bins.count(); ++bin)
        peaks[bin] = largestOf(bins.first(bin), std::min(bins.first(bin + 1), bins.items), measure);
    return peaks;
}

TablePart Distribution::part(int share) const
{
    if (m_axis == Axis::Buckets)
        return {.bucket = share};
    if (m_axis == Axis::Partitions)
        return {.folder = m_table->partitions[m_partitions[share]].path};
    return TablePart::ofFile(*m_table, m_table->files[share]);
}

std::optional<int> Distribution::shareOf(const TablePart& part) const
{
    if (part.isWholeTable())
        return std::nullopt;
    const auto pathOf = [this](int partition) { return m_table->partitions[partition].path; };
    const auto& files = m_table->files;
    auto share = std::ssize(m_shares);
    if (m_axis == Axis::Partitions)
        share = std::ranges::find(m_partitions, part.folder, pathOf) - m_partitions.begin();
    else if (m_axis == Axis::Files)
        share = std::ranges::find(files, part.file, &DataFile::path) - files.begin();
    else if (part.bucket)
        share = *part.bucket;
    return share < std::ssize(m_shares) ? std::optional<int>(share) : std::nullopt;
}

std::string Distribution::label(int share) const
{
    if (m_axis == Axis::Buckets)
        return std::to_string(share + 1);
    if (m_axis == Axis::Partitions)
        return partitionLabel(m_table->partitions[m_partitions[share]]);
    return m_table->files[share].path;
}

std::string formatSkew(std::optional<double> skew)
{
    return skew ? fmt::format("{:.1f}×", *skew) : "no data";
}

std::string formatShare(int64_t part, int64_t whole)
{
    const double percent = whole > 0 ? 100.0 * part / whole : 0;
    return percent > 0 && percent < 0.1 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

} // namespace bucketscope

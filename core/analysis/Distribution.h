#pragma once

#include "core/analysis/TablePart.h"

namespace bucketscope {

enum class Measure { Rows, Bytes };

/// What some files hold. A file that has not been counted adds no rows.
struct Amount {
    int64_t rows = 0;
    int64_t bytes = 0;
    int64_t files = 0;
    int64_t damaged = 0;   ///< Of those files.
    int64_t uncounted = 0; ///< Of the files that are not damaged.

    void add(const DataFile& file);
    int64_t of(Measure measure) const { return measure == Measure::Rows ? rows : bytes; }
    /// "4,310 rows", "at least 4,310 rows" or "28.4 MB"
    std::string text(Measure measure) const;
};

Amount amountOf(const TableSnapshot& table, const TablePart& part);

/// Runs of equal length that cut `items` down to few enough to draw.
struct Bins {
    int items = 0;
    int width = 1;

    static Bins atMost(int limit, int items);
    int count() const { return (items + width - 1) / width; }
    int of(int item) const { return item / width; }
    int first(int bin) const { return bin * width; }
};

/// How a table's rows and bytes are shared out: among its buckets if it has any, or else its
/// partitions, or else its files.
class Distribution {
public:
    enum class Axis { Buckets, Partitions, Files };

    explicit Distribution(SnapshotPtr table);

    const TableSnapshot& table() const { return *m_table; }
    Axis axis() const { return m_axis; }
    /// "bucket", "partition" or "file"
    std::string_view noun() const;
    const std::vector<Amount>& shares() const { return m_shares; }
    const Amount& total() const { return m_total; }
    /// Whether the rows of every readable file are known.
    bool isCounted() const { return m_counted; }

    double evenShare(Measure measure) const;
    /// The first of the largest shares. None when there is no data.
    std::optional<int> largest(Measure measure) const;
    /// The largest share over the even one, so at least 1. None when there is no data.
    std::optional<double> skew(Measure measure) const;
    /// The largest share of each bin. A sum or a mean would hide one outlier among thousands.
    std::vector<int> peaks(const Bins& bins, Measure measure) const;

    TablePart part(int share) const;
    /// The one share that `part` lies in, if there is one.
    std::optional<int> shareOf(const TablePart& part) const;
    /// Short, for an axis: "6", "2025-01" or "000000_0".
    std::string label(int share) const;

private:
    int largestOf(int first, int end, Measure measure) const;

    SnapshotPtr m_table;
    Axis m_axis = Axis::Files;
    std::vector<Amount> m_shares;
    std::vector<int> m_partitions; ///< Of each share, when shares are partitions.
    Amount m_total;
    bool m_counted = false;
};

/// "7.3×", or "no data".
std::string formatSkew(std::optional<double> skew);
/// "86.3%", or "<0.1%" for a trace.
std::string formatShare(int64_t part, int64_t whole);

} // namespace bucketscope

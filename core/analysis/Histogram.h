#pragma once

#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

struct HistogramBar {
    std::string label; ///< For the axis: the value, or where the range starts.
    std::string range; ///< "64 kB to under 128 kB"
    int64_t count = 0;

    bool operator==(const HistogramBar&) const = default;
};
using Histogram = std::vector<HistogramBar>;

/// A bar for each doubling of size, from the smallest file to the largest. Empty files come first.
Histogram fileSizeHistogram(const TableSnapshot& table);

/// Ranges of one round width (1, 2 or 5 times a power of ten) that start at a multiple of it.
struct RoundBins {
    double start = 0;
    double width = 1;
    int count = 1;

    /// About `most` or fewer, none narrower than `narrowest`. The bounds are finite.
    static RoundBins covering(double low, double high, int most, double narrowest);
    int of(double value) const;
    double edge(int bin) const { return start + bin * width; }
};

} // namespace bucketscope

#pragma once

#include "core/base/Batch.h"

namespace bucketscope {

/// Gives rows their place on a Z-shaped curve through some columns. Each value is first replaced by
/// its rank among a sample, so only the order of a column's values matters: not their range, their
/// skew or a prefix that they share. Thread-safe.
class ZOrder {
public:
    static constexpr int maxColumns = 16;

    /// `sample` has 1 to maxColumns columns of primitive types, and any number of rows.
    explicit ZOrder(const Batch& sample);

    /// For each row of a batch with the sample's columns, the bits of their ranks interleaved:
    /// highest bit first, first column first. NULL ranks lowest, and NaN highest.
    std::vector<uint64_t> keys(const Batch& rows) const;

private:
    /// Sets the bits that one column gives to each row's key.
    using Ranking = std::function<void(const arrow::Array&, std::span<uint64_t>)>;
    std::vector<Ranking> m_rankings;
};

/// A stretch of the curve, up to the next one's first key.
struct ZStretch {
    uint64_t firstKey = 0;
    /// More than one only where too many rows have one key. They are then dealt out in row order.
    int64_t parts = 1;

    bool operator==(const ZStretch&) const = default;
};

/// Cuts the curve into `parts` files or row groups of about equal rows, going by the sorted keys of
/// a sample. The first stretch starts at 0. Cuts lie where the curve leaves a rectangle: a file
/// that straddled such a jump would span both sides of it, and few filters could skip it.
std::vector<ZStretch> cutZOrder(std::span<const uint64_t> sortedKeys, int64_t parts);

/// For each key, the position of its stretch.
std::vector<int32_t> stretchesOf(std::span<const uint64_t> keys,
                                 std::span<const ZStretch> stretches);

} // namespace bucketscope

#pragma once

#include "core/analysis/design/KeyScan.h"

namespace bucketscope {

class Spool;

struct SkewPoint {
    int buckets = 0;
    double skew = 1;
};

/// Every count up to 128, then four to each doubling up to 4,096.
const std::vector<int>& curveCounts();

/// One scan of a table under a design's partitions, key and hash. It keeps each row's hash and
/// partition, on disk beyond the memory budget, and so answers for any bucket count without the
/// table. Thread-safe.
class WhatIf {
public:
    static Result<std::shared_ptr<const WhatIf>>
    scan(const StoragePtr& storage, const OpenTable& table, const Design& design, const Job& job);

    /// The table after a rewrite into a design that shares this scan. Its files have exact rows,
    /// estimated bytes and no location.
    Result<SnapshotPtr> predict(const Design& design, const Job& job) const;

    /// Exact, for each of curveCounts(). Empty if there is no key.
    Result<std::vector<SkewPoint>> curve(const Job& job) const;

    /// None if there is no key.
    const std::optional<KeyFacts>& key() const { return m_key; }
    /// A partition column with text that its folder would turn into NULL, or "".
    const std::string& alteredColumn() const { return m_alteredColumn; }
    /// Rows from all over the table, with the design's columns. Null if it has none.
    const Batch& sample() const { return m_sample; }

private:
    Status keep(const Batch& values, const Schema& columns, std::vector<int32_t> hashes);
    /// Calls `use` with the thread's number and each kept batch: hashes, then partition numbers.
    Status replay(const Job& job, const std::function<void(int, const Batch&)>& use) const;
    /// By partition number, then bucket.
    Result<std::vector<int64_t>> countCells(int buckets, const Job& job) const;

    struct Numbered {
        Partition partition;
        uint16_t number = 0;
    };

    SnapshotPtr m_source;
    Design m_design;
    std::shared_ptr<Spool> m_rows;
    std::optional<KeyFacts> m_key;
    Batch m_sample;

    std::mutex m_mutex; ///< Guards what follows, during the scan.
    std::map<std::string, Numbered> m_partitions;
    std::string m_alteredColumn;
};

} // namespace bucketscope

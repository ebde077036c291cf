#pragma once

#include "core/warehouse/Writing.h"

namespace bucketscope {

struct RowPartitions;

/// Works out which file each row of a write belongs in. Thread-safe.
class RowRouter {
public:
    static constexpr int64_t mostFiles = 500'000;

    RowRouter(std::shared_ptr<const TableDefinition> table, WriteOptions options);

    /// The data columns, labelled for RowBins with label() of their partition and bucket.
    Result<Batch> route(const Batch& rows);

    /// Whether each row is followed by its line of text, which route() then gives in its place.
    bool hasLines(const Batch& rows) const;

    int filesPerPartition() const { return std::max(m_table->bucketCount, 1); }
    int64_t label(int partition, int bucket) const
    {
        return int64_t{partition} * filesPerPartition() + bucket;
    }
    /// The number of each partition, by its path: those that rows went to, or else the one that
    /// the statement names. Call it once routing is over.
    const std::map<std::string, int>& partitions() const { return m_partitions; }

private:
    Result<std::vector<int>> numberPartitions(const RowPartitions& found);

    std::shared_ptr<const TableDefinition> m_table;
    WriteOptions m_options;
    std::mutex m_mutex; ///< Guards m_partitions.
    std::map<std::string, int> m_partitions;
};

} // namespace bucketscope

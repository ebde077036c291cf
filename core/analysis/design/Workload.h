#pragma once

#include "core/analysis/design/Design.h"
#include "core/warehouse/Warehouse.h"

namespace bucketscope {

struct WorkloadRequest {
    TableName table;
    /// Queries, with semicolons between them.
    std::string script;
    Design design;
    /// What the other layouts go by. With none, it is what the queries filter or join on.
    std::vector<std::string> columns;
    /// How many files the other layouts get, where that is a choice.
    int files = 32;
};

/// What one query reads of the table.
struct QueryCost {
    int64_t files = 0;
    int64_t bytes = 0;
    /// Whether all its joins go bucket by bucket. None if it has no join.
    std::optional<bool> joinsByBucket;
    /// The plan's reasons, a line each.
    std::string why;
};

struct LayoutCost {
    std::string name;
    /// Why the table cannot be laid out so, in place of what follows.
    std::string problem;
    int64_t files = 0;
    int64_t medianBytes = 0;
    std::vector<QueryCost> queries;
    /// HiveQL that makes a Z-ordered copy. The others are made with a Design.
    std::string script;
};

struct WorkloadReport {
    /// Today's, the design's, and then unsorted, sorted, partitioned, bucketed and Z-ordered.
    std::vector<LayoutCost> layouts;
    std::vector<std::string> filterColumns;
    std::vector<std::string> joinColumns;
    /// The rows from which the files' ranges were estimated. None when that was all of them.
    std::optional<int64_t> sampledRows;
};

/// Has the engine plan each query on each layout. Nothing is written, and no query is run.
Result<WorkloadReport> weighWorkload(const Warehouse& warehouse, const WorkloadRequest& request,
                                     const Job& job);

/// Queries to start from: one value of each of a few columns. Reads one row.
Result<std::string> exampleWorkload(const StoragePtr& storage, const OpenTable& table,
                                    const Job& job);

} // namespace bucketscope

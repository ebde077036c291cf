#pragma once

#include "core/query/QueryContext.h"
#include "core/query/plan/Node.h"

namespace bucketscope {

/// Makes a bound query ready to run, and returns what it will do. `feedsWrite` for the query of an
/// INSERT, which Hive never runs as a bare SELECT.
Result<QueryPlan> planQuery(Node& root, const QueryContext& context, bool feedsWrite);

// The passes of planQuery(), in order. Each has a file of its own.

/// Moves each condition as near to its table as it can go, and finds the keys of joins.
void pushConditionsDown(Node& node);
/// Chooses the files and blocks of a scan, and puts a filter on it for what that leaves open.
/// `feedsSeededRand` if it or a step above it drawsSeededRand().
Status planScan(Node& node, const QueryContext& context, bool isBareSelect, bool feedsSeededRand);
/// Leaves each step with only the columns that those above it use.
void dropUnusedColumns(Node& root);
/// Chooses how each join and GROUP BY runs.
void useBuckets(Node& root, bool allowed);
QueryPlan explain(const Node& root);

} // namespace bucketscope

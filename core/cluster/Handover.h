#pragma once

#include "core/analysis/design/Design.h"
#include "core/analysis/sample/SampleQueries.h"
#include "core/cluster/Cluster.h"
#include "core/cluster/Registration.h"

/// The jobs of the forms, run on a cluster that has the table under the same name. `here` is the
/// warehouse that the form describes it from.
namespace bucketscope {

/// Words a cancel, since what was under way on a server is not ours to take back.
Status afterCluster(const Status& status);

/// The sample's rows, or its own figures with no estimates.
Result<StatementResult> sampleOn(Cluster& cluster, const Warehouse& here,
                                 const SampleQueries& queries, const Job& job);

// Each says what it did, and then any notes, a line each.

Result<std::string> rewriteOn(Cluster& cluster, const Warehouse& here, const TableSnapshot& table,
                              const Design& design, const TableName& copy, const Job& job);
Result<std::string> registerOn(Cluster& cluster, const Warehouse& here, const TableSnapshot& table,
                               const Registration& registration, const Job& job);

} // namespace bucketscope

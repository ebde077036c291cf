#pragma once

#include "core/query/QueryContext.h"
#include "core/query/plan/Node.h"

namespace bucketscope {

// The ways in which planScan() rules out files. Each looks only at the files that are still to be
// read, and adds its reason to the plan.

/// By the conditions on partition columns, or else by those on them and INPUT__FILE__NAME. Returns
/// the conditions that this does not settle for every row.
Result<Expressions> skipByPath(ScanStep& scan, bool useFileName);

/// By a bucket sample. True when every row that is left belongs to the sample.
bool skipByBucketSample(ScanStep& scan);
/// By =, IN and IS NULL on the bucket key.
Status skipByBucketKey(ScanStep& scan);

/// Chooses the blocks of a PERCENT, byte or ROWS sample.
Status takeBlockSample(ScanStep& scan, const QueryContext& context, bool cutsAtRow);

/// By the smallest and largest value of each row group.
Status skipByStatistics(ScanStep& scan, const QueryContext& context);

/// The value of each partition column, with a row for each of the table's partitions.
Result<Batch> partitionValues(const TableSnapshot& table);

/// "1 file is", "84 files are"
std::string filesAre(int64_t count);

} // namespace bucketscope

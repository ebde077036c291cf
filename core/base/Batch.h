#pragma once

#include "core/base/Errors.h"

#include <arrow/type_fwd.h>

#include <functional>
#include <span>

namespace bucketscope {

using ArrayPtr = std::shared_ptr<arrow::Array>;
using ScalarPtr = std::shared_ptr<arrow::Scalar>;

/// Columns go by position: the names in a batch's own schema mean nothing. A batch may have rows
/// and no columns.
using Batch = std::shared_ptr<arrow::RecordBatch>;

/// Gives the next batch, or null after the last. It opens nothing before the first call and lets
/// go of everything when destroyed. One thread at a time may call it.
using BatchStream = std::function<Result<Batch>()>;

/// Streams that are independent of each other, so that any thread may run any of them. Their rows
/// are in the order of the vector. How work is cut into pieces never depends on the thread count.
using Pieces = std::vector<BatchStream>;

/// The most rows that a reader or an operator should put in a batch.
constexpr int64_t batchRows = 65536;

Batch makeBatch(std::vector<ArrayPtr> columns, int64_t rows);
/// The bytes of the batch's own rows, not those of larger buffers that it is a slice of.
int64_t bytesOf(const Batch& batch);
/// The rows at `indices`, which must be in range; a null index gives a row of NULLs.
Result<Batch> takeRows(const Batch& batch, const ArrayPtr& indices);
/// The rows where `mask` is true.
Result<Batch> filterRows(const Batch& batch, const ArrayPtr& mask);
/// One batch from one or more.
Result<Batch> concatenate(const std::vector<Batch>& batches);

struct RowRange {
    int32_t batch;
    int32_t offset;
    int32_t length;
};
/// The rows of `ranges`, in that order. Each names one of `batches`, of which there is at least
/// one.
Result<Batch> gatherRows(const std::vector<Batch>& batches, std::span<const RowRange> ranges);

BatchStream streamOf(std::vector<Batch> batches);
/// A stream that is made at its first call.
BatchStream deferred(std::function<Result<BatchStream>()> open);
/// One piece after another, on the caller's thread.
BatchStream chained(Pieces pieces);
/// Each batch as `change` returns it. Batches that end up with no rows are left out.
BatchStream mapped(BatchStream input, std::function<Result<Batch>(const Batch&)> change);
/// At most `count` rows, after the first `offset`. The input is let go as soon as they are in.
BatchStream limited(BatchStream input, int64_t count, int64_t offset = 0);
Status forEachBatch(const BatchStream& stream, const std::function<Status(const Batch&)>& use);

/// Makes Arrow's compute kernels available. Opening a Storage does it; repeats are harmless.
void initializeArrow();

} // namespace bucketscope

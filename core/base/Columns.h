#pragma once

#include "core/base/Batch.h"

namespace bucketscope {

/// Arrays with no NULLs that take over the vector's memory.
ArrayPtr toArray(std::vector<int32_t> values);
ArrayPtr toArray(std::vector<int64_t> values);
ArrayPtr toArray(std::vector<double> values);
/// Indices for takeRows(), in which a negative row is NULL.
Result<ArrayPtr> toIndices(std::vector<int32_t> rows);
/// 0, 1, ... count - 1
std::vector<int32_t> rowNumbers(int64_t count);

std::vector<Batch> slicesOf(const Batch& batch, int64_t rows);
/// The columns from `first` up to `end`.
Batch columnsOf(const Batch& batch, int first, int end);
/// The columns of both, which are equally long.
Batch sideBySide(const Batch& left, const Batch& right);

/// The batches of the stream that `expand` makes of each batch, in turn.
BatchStream expanded(BatchStream input, std::function<BatchStream(const Batch&)> expand);

/// Small batches joined, until they have `rows` rows, or as much as a batch should hold.
BatchStream enlarged(BatchStream input, int64_t rows);

} // namespace bucketscope

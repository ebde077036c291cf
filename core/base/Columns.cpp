#include "core/base/Columns.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <numeric>

namespace bucketscope {
namespace {

template <typename ArrayType, typename T>
ArrayPtr adopt(std::vector<T> values, const std::shared_ptr<arrow::Buffer>& validity = nullptr)
{
    const auto length = std::ssize(values);
    return std::make_shared<ArrayType>(length, arrow::Buffer::FromVector(std::move(values)),
                                       validity);
}

} // namespace

ArrayPtr toArray(std::vector<int32_t> values)
{
    return adopt<arrow::Int32Array>(std::move(values));
}

ArrayPtr toArray(std::vector<int64_t> values)
{
    return adopt<arrow::Int64Array>(std::move(values));
}

ArrayPtr toArray(std::vector<double> values)
{
    return adopt<arrow::DoubleArray>(std::move(values));
}

Result<ArrayPtr> toIndices(std::vector<int32_t> rows)
{
    if (std::ranges::all_of(rows, [](int32_t row) { return row >= 0; }))
        return toArray(std::move(rows));
    ARROW_ASSIGN_OR_RAISE(const auto validity, arrow::AllocateEmptyBitmap(std::ssize(rows)));
    for (size_t i = 0; i < rows.size(); ++i) {
        arrow::bit_util::SetBitTo(validity->mutable_data(), i, rows[i] >= 0);
        rows[i] = std::max(rows[i], 0);
    }
    return adopt<arrow::Int32Array>(std::move(rows), validity);
}

std::vector<int32_t> rowNumbers(int64_t count)
{
    std::vector<int32_t> rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

std::vector<Batch> slicesOf(const Batch& batch, int64_t rows)
{
    std::vector<Batch> slices;
    for (int64_t first = 0; first < batch->num_rows(); first += rows)
        slices.push_back(batch->Slice(first, rows));
    return slices;
}

Batch columnsOf(const Batch& batch, int first, int end)
{
    const auto& columns = batch->columns();
    return makeBatch({columns.begin() + first, columns.begin() + end}, batch->num_rows());
}

Batch sideBySide(const Batch& left, const Batch& right)
{
    std::vector<ArrayPtr> columns = left->columns();
    columns.insert(columns.end(), right->columns().begin(), right->columns().end());
    return makeBatch(std::move(columns), left->num_rows());
}

BatchStream expanded(BatchStream input, std::function<BatchStream(const Batch&)> expand)
{
    return [input = std::move(input), expand = std::move(expand),
            current = BatchStream()]() mutable -> Result<Batch> {
        while (true) {
            ARROW_ASSIGN_OR_RAISE(Batch batch, current ? current() : Batch());
            if (batch)
                return batch;
            current = nullptr;
            ARROW_ASSIGN_OR_RAISE(batch, input());
            if (!batch)
                return batch;
            current = expand(batch);
        }
    };
}

BatchStream enlarged(BatchStream input, int64_t rows)
{
    return
        [input = std::move(input), wanted = std::min(rows, batchRows)]() mutable -> Result<Batch> {
            constexpr int64_t enoughBytes = 8 << 20;
            std::vector<Batch> parts;
            int64_t count = 0;
            for (int64_t bytes = 0; input && count < wanted && bytes < enoughBytes;) {
                ARROW_ASSIGN_OR_RAISE(Batch batch, input());
                if (!batch) {
                    input = nullptr;
                    break;
                }
                count += batch->num_rows();
                bytes += count < wanted ? bytesOf(batch) : 0;
                parts.push_back(std::move(batch));
            }
            return parts.empty() ? Batch() : concatenate(parts);
        };
}

} // namespace bucketscope

#include "core/base/Batch.h"

#include "core/base/Gather.h"

#include <arrow/array/array_primitive.h>
#include <arrow/array/concatenate.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/initialize.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

namespace bucketscope {

Batch makeBatch(std::vector<ArrayPtr> columns, int64_t rows)
{
    arrow::FieldVector fields;
    fields.reserve(columns.size());
    for (const ArrayPtr& column : columns)
        fields.push_back(arrow::field("", column->type()));
    return arrow::RecordBatch::Make(arrow::schema(std::move(fields)), rows, std::move(columns));
}

int64_t bytesOf(const Batch& batch)
{
    const Result<int64_t> referenced = arrow::util::ReferencedBufferSize(*batch);
    return referenced.ok() ? *referenced : arrow::util::TotalBufferSize(*batch);
}

Result<Batch> takeRows(const Batch& batch, const ArrayPtr& indices)
{
    std::vector<ArrayPtr> columns;
    for (const ArrayPtr& column : batch->columns()) {
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), takeValues(column, indices));
    }
    return arrow::RecordBatch::Make(batch->schema(), indices->length(), std::move(columns));
}

Result<Batch> filterRows(const Batch& batch, const ArrayPtr& mask)
{
    const int64_t kept = static_cast<const arrow::BooleanArray&>(*mask).true_count();
    if (kept == batch->num_rows())
        return batch;
    if (kept == 0 || batch->num_columns() == 0)
        return batch->Slice(0, kept);
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum filtered, arrow::compute::Filter(batch, mask));
    return filtered.record_batch();
}

Result<Batch> concatenate(const std::vector<Batch>& batches)
{
    if (batches.size() == 1)
        return batches.front();
    int64_t rows = 0;
    for (const Batch& batch : batches)
        rows += batch->num_rows();
    std::vector<ArrayPtr> columns;
    for (int i = 0; i < batches.front()->num_columns(); ++i) {
        std::vector<ArrayPtr> parts;
        parts.reserve(batches.size());
        for (const Batch& batch : batches)
            parts.push_back(batch->column(i));
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), arrow::Concatenate(parts));
    }
    return arrow::RecordBatch::Make(batches.front()->schema(), rows, std::move(columns));
}

Result<Batch> gatherRows(const std::vector<Batch>& batches, std::span<const RowRange> ranges)
{
    int64_t rows = 0;
    for (const RowRange& range : ranges)
        rows += range.length;
    if (ranges.size() == 1)
        return batches[ranges[0].batch]->Slice(ranges[0].offset, rows);
    const auto& schema = batches.front()->schema();
    std::vector<ArrayPtr> columns;
    for (int i = 0; i < schema->num_fields(); ++i) {
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), gatherValues(batches, i, ranges, rows));
    }
    return arrow::RecordBatch::Make(schema, rows, std::move(columns));
}

BatchStream streamOf(std::vector<Batch> batches)
{
    return [batches = std::move(batches), next = size_t{0}]() mutable -> Result<Batch> {
        return next < batches.size() ? std::move(batches[next++]) : Batch();
    };
}

BatchStream deferred(std::function<Result<BatchStream>()> open)
{
    return [open = std::move(open), stream = BatchStream()]() mutable -> Result<Batch> {
        if (!stream) {
            ARROW_ASSIGN_OR_RAISE(stream, open());
            open = nullptr;
        }
        return stream();
    };
}

BatchStream chained(Pieces pieces)
{
    return [pieces = std::move(pieces), current = size_t{0}]() mutable -> Result<Batch> {
        for (; current < pieces.size(); pieces[current++] = nullptr) {
            ARROW_ASSIGN_OR_RAISE(Batch batch, pieces[current]());
            if (batch)
                return batch;
        }
        return Batch();
    };
}

BatchStream mapped(BatchStream input, std::function<Result<Batch>(const Batch&)> change)
{
    return [input = std::move(input), change = std::move(change)]() -> Result<Batch> {
        while (true) {
            ARROW_ASSIGN_OR_RAISE(Batch batch, input());
            if (!batch)
                return batch;
            ARROW_ASSIGN_OR_RAISE(batch, change(batch));
            if (batch->num_rows() > 0)
                return batch;
        }
    };
}

BatchStream limited(BatchStream input, int64_t count, int64_t offset)
{
    return [input = std::move(input), count, offset]() mutable -> Result<Batch> {
        while (count > 0) {
            ARROW_ASSIGN_OR_RAISE(Batch batch, input());
            if (!batch)
                break;
            const int64_t skipped = std::min(offset, batch->num_rows());
            const int64_t taken = std::min(count, batch->num_rows() - skipped);
            offset -= skipped;
            count -= taken;
            if (count == 0)
                input = nullptr;
            if (taken > 0)
                return batch->Slice(skipped, taken);
        }
        return Batch();
    };
}

Status forEachBatch(const BatchStream& stream, const std::function<Status(const Batch&)>& use)
{
    while (true) {
        ARROW_ASSIGN_OR_RAISE(const Batch batch, stream());
        if (!batch)
            return Status::OK();
        ARROW_RETURN_NOT_OK(use(batch));
    }
}

void initializeArrow()
{
    static const Status status = arrow::compute::Initialize();
    if (!status.ok())
        status.Abort();
}

} // namespace bucketscope

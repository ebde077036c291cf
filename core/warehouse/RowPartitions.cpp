#include "core/warehouse/RowPartitions.h"

#include "core/base/Columns.h"
#include "core/base/KeyTable.h"
#include "core/formats/ValueText.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

namespace bucketscope {

Result<RowPartitions> partitionsOf(const Batch& values, const Schema& columns,
                                   const PartitionValues& fixed)
{
    if (columns.size() == fixed.size())
        return RowPartitions{{Partition{partitionPath(columns, fixed), fixed}},
                             std::vector<uint32_t>(values->num_rows())};
    std::vector<int32_t> firstRows;
    RowPartitions result{.ofRow = KeyTable().insert(values, firstRows)};
    result.partitions.assign(firstRows.size(), Partition{.values = fixed});
    ARROW_ASSIGN_OR_RAISE(const Batch firsts, takeRows(values, toArray(std::move(firstRows))));
    for (int i = 0; i < firsts->num_columns(); ++i) {
        const Column& column = columns[fixed.size() + i];
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, formatValues(firsts->column(i), column.type));
        auto partition = result.partitions.begin();
        for (const auto text : static_cast<const arrow::StringArray&>(*texts)) {
            const bool isAltered = text == "" || text == defaultPartitionName;
            if (isAltered && result.alteredColumn.empty()) {
                result.alteredColumn = column.name;
                result.alteredText = *text;
            }
            (partition++)->values.emplace_back(isAltered ? std::nullopt : text);
        }
    }
    for (Partition& partition : result.partitions)
        partition.path = partitionPath(columns, partition.values);
    return result;
}

} // namespace bucketscope

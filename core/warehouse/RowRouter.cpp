#include "core/warehouse/RowRouter.h"

#include "core/base/Columns.h"
#include "core/base/RowBins.h"
#include "core/base/Text.h"
#include "core/hash/BucketHash.h"
#include "core/warehouse/RowPartitions.h"

#include <arrow/record_batch.h>

#include <unordered_map>

namespace bucketscope {

RowRouter::RowRouter(std::shared_ptr<const TableDefinition> table, WriteOptions options)
    : m_table(std::move(table)), m_options(std::move(options))
{
    if (m_options.staticPartition.size() == m_table->partitionColumns.size())
        m_partitions[partitionPath(m_table->partitionColumns, m_options.staticPartition)] = 0;
}

bool RowRouter::hasLines(const Batch& rows) const
{
    return std::cmp_greater(rows->num_columns() + m_options.staticPartition.size(),
                            m_table->columns.size() + m_table->partitionColumns.size());
}

Result<Batch> RowRouter::route(const Batch& rows)
{
    const auto dataColumns = static_cast<int>(m_table->columns.size());
    std::vector<int32_t> order = rowNumbers(rows->num_rows());
    std::vector<int64_t> labels(order.size());

    if (m_table->isBucketed()) {
        std::vector<ArrayPtr> keys;
        for (const int index : m_table->bucketIndices())
            keys.push_back(rows->column(index));
        ARROW_ASSIGN_OR_RAISE(const auto buckets, bucketIds(m_table->hash, m_table->bucketCount,
                                                            keys, m_table->bucketTypes()));
        orderByDigit(order, buckets, m_table->bucketCount);
        labels.assign(buckets.begin(), buckets.end());
    }
    const int valueColumns = rows->num_columns() - (hasLines(rows) ? 1 : 0);
    if (valueColumns > dataColumns) {
        ARROW_ASSIGN_OR_RAISE(const RowPartitions found,
                              partitionsOf(columnsOf(rows, dataColumns, valueColumns),
                                           m_table->partitionColumns, m_options.staticPartition));
        ARROW_ASSIGN_OR_RAISE(const std::vector<int> numbers, numberPartitions(found));
        // NULL and '' are two values but one partition, whose rows must keep their order.
        std::unordered_map<int, int32_t> digitOfNumber;
        std::vector<int32_t> digitOfValue;
        digitOfValue.reserve(numbers.size());
        for (const int number : numbers)
            digitOfValue.push_back(
                digitOfNumber.emplace(number, digitOfNumber.size()).first->second);
        std::vector<int32_t> digits(order.size());
        for (size_t row = 0; row < digits.size(); ++row) {
            digits[row] = digitOfValue[found.ofRow[row]];
            labels[row] += label(numbers[found.ofRow[row]], 0);
        }
        orderByDigit(order, digits, digitOfNumber.size());
    }
    const Batch stored = hasLines(rows) ? columnsOf(rows, valueColumns, valueColumns + 1)
                                        : columnsOf(rows, 0, dataColumns);
    return labelRows(stored, std::move(order), std::move(labels));
}

Result<std::vector<int>> RowRouter::numberPartitions(const RowPartitions& found)
{
    if (!m_options.emptyTextToDefaultPartition && !found.alteredColumn.empty()) {
        return fail("Column {} holds the text '{}', which a partition folder would turn "
                    "into NULL. Partition by another column, or accept that change.",
                    found.alteredColumn, found.alteredText);
    }
    std::vector<int> numbers;
    numbers.reserve(found.partitions.size());
    const std::scoped_lock lock(m_mutex);
    for (const Partition& partition : found.partitions)
        numbers.push_back(m_partitions.emplace(partition.path, m_partitions.size()).first->second);
    if (std::ssize(m_partitions) > m_options.maxPartitions) {
        return fail("The rows fall into more than {}, the limit for one write "
                    "(hive.exec.max.dynamic.partitions). Partition by a column with fewer values, "
                    "and bucket by this one.",
                    counted(m_options.maxPartitions, "partition"));
    }
    if (std::ssize(m_partitions) * filesPerPartition() > mostFiles) {
        return fail("The write would make more than {}. Use fewer partitions or buckets.",
                    counted(mostFiles, "file"));
    }
    return numbers;
}

} // namespace bucketscope

#include "core/query/execute/JoinTable.h"

#include "core/base/Columns.h"
#include "core/base/RowBins.h"

#include <arrow/array/array_primitive.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace bucketscope {
namespace {

Result<Batch> nullRow(const std::vector<Type>& types)
{
    std::vector<ArrayPtr> columns;
    for (const Type& type : types) {
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), arrow::MakeArrayOfNull(type.toArrow(), 1));
    }
    return makeBatch(std::move(columns), 1);
}

Result<Batch> takeColumns(const Batch& batch, const std::vector<JoinRules::Pick>& picks,
                          bool isHeld, std::vector<int32_t> rows)
{
    std::vector<ArrayPtr> columns;
    for (const auto& [fromHeld, column] : picks) {
        if (fromHeld == isHeld)
            columns.push_back(batch->column(column));
    }
    Batch picked = makeBatch(std::move(columns), batch->num_rows());
    if (picked->num_columns() == 0 ||
        std::ranges::equal(rows, std::views::iota(0, static_cast<int32_t>(batch->num_rows()))))
        return picked;
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr indices, toIndices(std::move(rows)));
    return takeRows(picked, indices);
}

} // namespace

/// Joins one streamed batch, a bounded number of pairs at a time.
class JoinTable::Probe {
public:
    /// `position` is that of the stream's next pair.
    Probe(JoinTable& table, Batch batch, RowPosition& position)
        : m_table(table), m_rules(*table.m_rules), m_position(position), m_batch(std::move(batch)),
          m_keys(table.m_keys.find(m_rules.keysOf(m_batch))), m_matched(m_keys.size())
    {
        for (int key = 0; key < std::ssize(m_rules.nullsMatch); ++key) {
            const arrow::Array& values = *m_batch->columns()[key];
            if (m_rules.nullsMatch[key] || values.null_count() == 0)
                continue;
            for (int64_t row = 0; row < values.length(); ++row) {
                if (values.IsNull(row))
                    m_keys[row] = KeyTable::absent;
            }
        }
    }

    /// Null after the last.
    Result<Batch> next()
    {
        while (m_row < std::ssize(m_keys)) {
            ARROW_RETURN_NOT_OK(m_rules.job.check());
            Pairs pairs = nextPairs();
            if (m_rules.condition)
                ARROW_RETURN_NOT_OK(keepPassing(pairs));
            noteMatches(pairs);
            if (!m_rules.isSemi && !pairs.held.empty())
                return output(std::move(pairs));
        }
        Pairs alone;
        const std::vector<uint8_t> matched = std::exchange(m_matched, {});
        for (int32_t row = 0;
             (m_rules.isSemi || m_rules.keepsStreamed) && row < std::ssize(matched); ++row) {
            if ((matched[row] != 0) == m_rules.isSemi)
                alone.streamed.push_back(row);
        }
        alone.held.assign(alone.streamed.size(), -1);
        return alone.held.empty() ? Batch() : output(std::move(alone));
    }

private:
    struct Pairs {
        std::vector<int32_t> streamed;
        std::vector<int32_t> held;
    };

    /// When no key is held twice, a key's number is that of its row.
    Pairs uniquePairs()
    {
        m_row = static_cast<int32_t>(m_keys.size());
        Pairs pairs{rowNumbers(m_row), {m_keys.begin(), m_keys.end()}};
        std::erase(pairs.held, static_cast<int32_t>(KeyTable::absent));
        if (pairs.held.size() < m_keys.size())
            std::erase_if(pairs.streamed, [&](int row) { return m_keys[row] == KeyTable::absent; });
        return pairs;
    }

    Pairs nextPairs()
    {
        if (m_table.m_keys.size() == m_table.m_rowsByKey.size())
            return uniquePairs();
        const bool firstWillDo = m_rules.isSemi && !m_rules.condition;
        const size_t capacity = std::clamp<size_t>(2 * m_keys.size(), 4096, batchRows);
        Pairs pairs{std::vector<int32_t>(capacity), std::vector<int32_t>(capacity)};
        size_t count = 0;
        for (; m_row < std::ssize(m_keys); ++m_row) {
            const uint32_t key = m_keys[m_row];
            if (key == KeyTable::absent)
                continue;
            const int32_t first = m_table.m_starts[key];
            const int32_t end = firstWillDo ? first + 1 : m_table.m_starts[key + 1];
            int32_t at = first + m_pairsOfRow;
            for (; at < end && count < capacity; ++at, ++count) {
                pairs.streamed[count] = m_row;
                pairs.held[count] = m_table.m_rowsByKey[at];
            }
            m_pairsOfRow = at < end ? at - first : 0;
            if (at < end)
                break;
        }
        pairs.streamed.resize(count);
        pairs.held.resize(count);
        return pairs;
    }

    Status keepPassing(Pairs& pairs) const
    {
        ARROW_ASSIGN_OR_RAISE(const Batch tested,
                              m_table.gather(m_rules.tested, m_batch, pairs.streamed, pairs.held));
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr passes,
                              evaluate(*m_rules.condition, tested, *m_rules.job.tally, m_position));
        m_position.firstRow += passes->length();
        Pairs kept;
        for (int64_t i = 0; i < passes->length(); ++i) {
            if (static_cast<const arrow::BooleanArray&>(*passes)[i] == true) {
                kept.streamed.push_back(pairs.streamed[i]);
                kept.held.push_back(pairs.held[i]);
            }
        }
        pairs = std::move(kept);
        return Status::OK();
    }

    void noteMatches(const Pairs& pairs)
    {
        for (size_t i = 0; (m_rules.isSemi || m_rules.keepsStreamed) && i < pairs.streamed.size();
             ++i)
            m_matched[pairs.streamed[i]] = 1;
        for (size_t i = 0; m_rules.keepsHeld && i < pairs.held.size(); ++i)
            m_table.m_matched[pairs.held[i]].store(true, std::memory_order_relaxed);
    }

    Result<Batch> output(Pairs pairs) const
    {
        return m_table.gather(m_rules.outputs, m_batch, std::move(pairs.streamed),
                              std::move(pairs.held));
    }

    JoinTable& m_table;
    const JoinRules& m_rules;
    RowPosition& m_position;
    Batch m_batch;
    std::vector<uint32_t> m_keys;
    std::vector<uint8_t> m_matched;
    int32_t m_row = 0;
    int32_t m_pairsOfRow = 0; ///< Those of m_row that were given already.
};

Batch JoinRules::keysOf(const Batch& batch) const
{
    return columnsOf(batch, 0, static_cast<int>(nullsMatch.size()));
}

int64_t JoinTable::bytesToHold(const Batch& rows)
{
    constexpr int64_t indexBytesPerRow = 64;
    return 2 * bytesOf(rows) + indexBytesPerRow * rows->num_rows();
}

Result<JoinTable::Ptr> JoinTable::build(std::shared_ptr<const JoinRules> rules,
                                        std::vector<Batch> rows,
                                        std::shared_ptr<Reservation> memory)
{
    auto table = std::make_shared<JoinTable>();
    table->m_rules = std::move(rules);
    table->m_memory = std::move(memory);
    if (rows.empty()) {
        // The row is in no key's list. It only lends its types to the NULLs of an outer join.
        ARROW_ASSIGN_OR_RAISE(table->m_rows, nullRow(table->m_rules->heldTypes));
        return table;
    }
    ARROW_ASSIGN_OR_RAISE(table->m_rows, concatenate(std::exchange(rows, {})));
    std::vector<int32_t> keyOfRow;
    for (const Batch& slice : slicesOf(table->m_rules->keysOf(table->m_rows), batchRows)) {
        std::vector<int32_t> newRows;
        const std::vector<uint32_t> numbers = table->m_keys.insert(slice, newRows);
        keyOfRow.insert(keyOfRow.end(), numbers.begin(), numbers.end());
    }
    table->m_starts.resize(table->m_keys.size() + 1);
    for (const int32_t key : keyOfRow)
        ++table->m_starts[key + 1];
    std::partial_sum(table->m_starts.begin(), table->m_starts.end(), table->m_starts.begin());
    table->m_rowsByKey = rowNumbers(std::ssize(keyOfRow));
    orderByDigit(table->m_rowsByKey, keyOfRow, table->m_keys.size());
    if (table->m_rules->keepsHeld)
        table->m_matched = std::vector<std::atomic<bool>>(keyOfRow.size());
    return table;
}

BatchStream JoinTable::join(BatchStream streamed)
{
    const auto position =
        std::make_shared<RowPosition>(RowPosition{m_rules->streams->fetch_add(1)});
    return expanded(std::move(streamed),
                    [table = shared_from_this(), position](const Batch& batch) {
                        return BatchStream([probe = Probe(*table, batch, *position)]() mutable {
                            return probe.next();
                        });
                    });
}

BatchStream JoinTable::unmatched()
{
    return [table = shared_from_this(), next = int32_t{0}]() mutable -> Result<Batch> {
        std::vector<int32_t> rows;
        for (; next < std::ssize(table->m_matched) && std::ssize(rows) < batchRows; ++next) {
            if (!table->m_matched[next])
                rows.push_back(next);
        }
        if (rows.empty())
            return Batch();
        ARROW_ASSIGN_OR_RAISE(const Batch nulls, nullRow(table->m_rules->streamedTypes));
        return table->gather(table->m_rules->outputs, nulls, std::vector<int32_t>(rows.size()),
                             rows);
    };
}

Result<Batch> JoinTable::gather(const std::vector<JoinRules::Pick>& picks, const Batch& streamed,
                                std::vector<int32_t> streamedRows,
                                std::vector<int32_t> heldRows) const
{
    const auto count = std::ssize(heldRows);
    ARROW_ASSIGN_OR_RAISE(const Batch ofStreamed,
                          takeColumns(streamed, picks, false, std::move(streamedRows)));
    ARROW_ASSIGN_OR_RAISE(const Batch ofHeld,
                          takeColumns(m_rows, picks, true, std::move(heldRows)));
    std::vector<ArrayPtr> columns;
    columns.reserve(picks.size());
    int nextStreamed = 0;
    int nextHeld = 0;
    for (const JoinRules::Pick& pick : picks)
        columns.push_back(pick.fromHeld ? ofHeld->column(nextHeld++)
                                        : ofStreamed->column(nextStreamed++));
    return makeBatch(std::move(columns), count);
}

} // namespace bucketscope

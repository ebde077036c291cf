#include "core/base/Parallel.h"
#include "core/base/Sorting.h"
#include "core/query/execute/Executor.h"
#include "core/query/execute/JoinTable.h"
#include "core/query/plan/Rewriting.h"

#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

using RulesPtr = std::shared_ptr<const JoinRules>;

std::shared_ptr<Reservation> reserve(const JoinRules& rules)
{
    return std::make_shared<Reservation>(rules.job.memory, "The smaller side of a join");
}

Result<BatchStream> joinToRows(const RulesPtr& rules, std::vector<Batch> held,
                               std::shared_ptr<Reservation> memory, BatchStream streamed)
{
    ARROW_ASSIGN_OR_RAISE(const auto table,
                          JoinTable::build(rules, std::move(held), std::move(memory)));
    return chained({table->join(std::move(streamed)), table->unmatched()});
}

BatchStream hashPair(const RulesPtr& rules, BatchStream held, BatchStream streamed)
{
    return deferred([rules, held = std::move(held),
                     streamed = std::move(streamed)]() mutable -> Result<BatchStream> {
        const auto memory = reserve(*rules);
        std::vector<Batch> rows;
        ARROW_RETURN_NOT_OK(forEachBatch(held, [&](const Batch& batch) {
            rows.push_back(batch);
            return memory->resize(memory->bytes() + JoinTable::bytesToHold(batch));
        }));
        return joinToRows(rules, std::move(rows), memory, std::move(streamed));
    });
}

/// Walks two streams that are sorted by their first key. Each stretch of whole keys on the held
/// side meets just the streamed rows up to its last key, so memory follows a batch.
class MergeJoin {
public:
    MergeJoin(RulesPtr rules, BatchStream held, BatchStream streamed, bool descending)
        : m_rules(std::move(rules)), m_order{{0, descending, !descending}},
          m_held(wholeKeys(std::move(held), m_order, reserve(*m_rules))),
          m_streamed(std::move(streamed))
    {
    }

    Result<Batch> next()
    {
        while (true) {
            ARROW_ASSIGN_OR_RAISE(Batch batch, m_stretch ? m_stretch() : Batch());
            if (batch || m_heldEnded)
                return batch;
            ARROW_RETURN_NOT_OK(startStretch());
        }
    }

private:
    Status startStretch()
    {
        ARROW_ASSIGN_OR_RAISE(const Batch held, m_held());
        m_heldEnded = !held;
        std::vector<Batch> rows;
        m_lastKey.reset();
        if (held) {
            rows.push_back(held);
            m_lastKey.emplace(held->Slice(held->num_rows() - 1), m_order);
        } else if (!m_rules->keepsStreamed) {
            m_stretch = nullptr;
            return Status::OK();
        }
        return joinToRows(m_rules, std::move(rows), nullptr, [this] { return nextStreamed(); })
            .Value(&m_stretch);
    }

    /// Null at the end of the stretch.
    Result<Batch> nextStreamed()
    {
        while (m_streamed && (!m_waiting || m_taken == m_waiting->rows())) {
            ARROW_ASSIGN_OR_RAISE(Batch batch, m_streamed());
            if (!batch) {
                m_streamed = nullptr;
                break;
            }
            m_waiting.emplace(std::move(batch), m_order);
            m_taken = 0;
        }
        if (!m_streamed)
            return Batch();
        const int64_t first = m_taken;
        m_taken =
            m_lastKey ? m_waiting->firstAfter(first, *m_lastKey, 0, false) : m_waiting->rows();
        return m_taken > first ? m_waiting->batch()->Slice(first, m_taken - first) : Batch();
    }

    RulesPtr m_rules;
    SortKeys m_order;
    BatchStream m_held;
    BatchStream m_streamed;
    bool m_heldEnded = false;
    std::optional<RowOrder> m_lastKey;
    std::optional<RowOrder> m_waiting;
    int64_t m_taken = 0;
    BatchStream m_stretch;
};

Pieces joinPairs(const RulesPtr& rules, Pieces held, Pieces streamed, const JoinStep& join)
{
    for (size_t i = 0; i < held.size(); ++i) {
        if (join.plan.method != JoinPlan::Method::BucketMerge) {
            held[i] = hashPair(rules, std::move(held[i]), std::move(streamed[i]));
            continue;
        }
        held[i] = [merge = std::make_shared<MergeJoin>(rules, std::move(held[i]),
                                                       std::move(streamed[i]), join.descending)] {
            return merge->next();
        };
    }
    return held;
}

Result<Pieces> hashJoin(const RulesPtr& rules, Pieces heldPieces, Pieces streamed,
                        const JoinStep& join, const QueryContext& context)
{
    const Job& job = context.job;
    BatchStream held = inOrder(std::move(heldPieces), job);
    auto memory = reserve(*rules);
    std::vector<Batch> rows;
    bool fits = true;
    const Status read = forEachBatch(held, [&](const Batch& batch) {
        rows.push_back(batch);
        const int64_t bytes = memory->bytes() + JoinTable::bytesToHold(batch);
        // The steps above the join need memory too.
        const bool isGreedy = !join.keys.empty() && bytes > job.memory->limit() / 3 * 2;
        Status reserved = memory->resize(isGreedy ? job.memory->limit() + 1 : bytes);
        fits = reserved.ok();
        return reserved;
    });
    if (!fits && !join.keys.empty()) {
        memory.reset();
        const KeyOf keyOf = [&](const Batch& batch) { return rules->keysOf(batch); };
        Pieces all;
        all.push_back(streamOf(std::move(rows)));
        all.push_back(std::move(held));
        ARROW_ASSIGN_OR_RAISE(heldPieces, spreadByKey(std::move(all), keyOf, context));
        ARROW_ASSIGN_OR_RAISE(streamed, spreadByKey(std::move(streamed), keyOf, context));
        return joinPairs(rules, std::move(heldPieces), std::move(streamed), join);
    }
    ARROW_RETURN_NOT_OK(read);
    ARROW_ASSIGN_OR_RAISE(const auto table, JoinTable::build(rules, std::move(rows), memory));
    for (BatchStream& piece : streamed)
        piece = table->join(std::move(piece));
    if (!rules->keepsHeld)
        return streamed;
    return Pieces{chained({inOrder(std::move(streamed), job), table->unmatched()})};
}

/// One side's keys, then those of its columns that the output or the condition needs.
Expressions valuesOfSide(const JoinStep& join, bool isLeft, const Node& side,
                         const ColumnIds& needed)
{
    Expressions values;
    for (const JoinStep::Key& key : join.keys)
        values.push_back(isLeft ? key.left : key.right);
    for (const ExpressionPtr& column : side.columns) {
        if (needed.contains(column->column) && !positionOf(column, values))
            values.push_back(column);
    }
    return values;
}

Result<RulesPtr> makeRules(const Node& node, const JoinStep& join, const Expressions& held,
                           const Expressions& streamed, const Job& job)
{
    JoinRules rules{.keepsHeld = join.holdsLeft ? join.keepsLeft() : join.keepsRight(),
                    .keepsStreamed = join.holdsLeft ? join.keepsRight() : join.keepsLeft(),
                    .isSemi = join.kind == sql::JoinKind::Semi,
                    .job = job};
    for (const JoinStep::Key& key : join.keys)
        rules.nullsMatch.push_back(key.nullsMatch);
    for (const ExpressionPtr& value : held)
        rules.heldTypes.push_back(value->type);
    for (const ExpressionPtr& value : streamed)
        rules.streamedTypes.push_back(value->type);
    const auto pick = [&](const ExpressionPtr& column) {
        const auto inHeld = positionOf(column, held);
        return JoinRules::Pick{inHeld.has_value(),
                               static_cast<int>(inHeld ? *inHeld : *positionOf(column, streamed))};
    };
    std::ranges::transform(node.columns, std::back_inserter(rules.outputs), pick);
    if (!join.conditions.empty()) {
        Expressions tested;
        for (const int id : columnsOf(join.conditions))
            tested.push_back(makeColumn(id, {}));
        std::ranges::transform(tested, std::back_inserter(rules.tested), pick);
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr condition, connect("and", join.conditions));
        rules.condition = positioned(condition, tested);
    }
    return std::make_shared<const JoinRules>(std::move(rules));
}

} // namespace

Result<Pieces> execute(const Node& node, const JoinStep& join, const QueryContext& context)
{
    ColumnIds needed = columnsOf(node.columns);
    needed.merge(columnsOf(join.conditions));
    const Node& heldSide = node.inputs[join.holdsLeft ? 0 : 1];
    const Node& streamedSide = node.inputs[join.holdsLeft ? 1 : 0];
    const Expressions heldValues = valuesOfSide(join, join.holdsLeft, heldSide, needed);
    const Expressions streamedValues = valuesOfSide(join, !join.holdsLeft, streamedSide, needed);
    ARROW_ASSIGN_OR_RAISE(const RulesPtr rules,
                          makeRules(node, join, heldValues, streamedValues, context.job));
    ARROW_ASSIGN_OR_RAISE(Pieces held, compute(heldValues, heldSide, context));
    ARROW_ASSIGN_OR_RAISE(Pieces streamed, compute(streamedValues, streamedSide, context));
    if (join.plan.leftBuckets > 0)
        return joinPairs(rules, std::move(held), std::move(streamed), join);
    return hashJoin(rules, std::move(held), std::move(streamed), join, context);
}

} // namespace bucketscope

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
        ARROW_ASSIGN_OR_RAISE(const auto table,
                              JoinTable::build(m_rules, std::move(rows), nullptr));
        m_stretch = chained({table->join([this] { return nextStreamed(); }), table->unmatched()});
        return Status::OK();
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

Result<Pieces> hashJoin(const RulesPtr& rules, BatchStream held, Pieces streamed,
                        std::optional<int64_t> spreadAbove);

/// Joins each piece of one side to the same piece of the other.
Pieces hashPairs(const RulesPtr& rules, Pieces held, Pieces streamed,
                 std::optional<int64_t> spreadAbove)
{
    for (size_t i = 0; i < held.size(); ++i) {
        held[i] = deferred([rules, one = std::move(held[i]), other = std::move(streamed[i]),
                            spreadAbove]() mutable {
            return hashJoin(rules, std::move(one), {std::move(other)}, spreadAbove).Map(chained);
        });
    }
    return held;
}

/// If holding the one side takes more than `spreadAbove`, or than is free, both are spread by key
/// and joined part by part. Without it, the join must fit.
Result<Pieces> hashJoin(const RulesPtr& rules, BatchStream held, Pieces streamed,
                        std::optional<int64_t> spreadAbove)
{
    const Job& job = rules->job;
    auto memory = reserve(*rules);
    std::vector<Batch> rows;
    while (true) {
        ARROW_ASSIGN_OR_RAISE(const Batch batch, held());
        if (!batch)
            break;
        rows.push_back(batch);
        const Status reserved = memory->resize(memory->bytes() + JoinTable::bytesToHold(batch));
        if (!spreadAbove) {
            ARROW_RETURN_NOT_OK(reserved);
        } else if (!reserved.ok() || memory->bytes() > *spreadAbove) {
            memory.reset();
            const KeyOf keyOf = [&](const Batch& some) { return rules->keysOf(some); };
            Pieces parts;
            parts.push_back(streamOf(std::move(rows)));
            parts.push_back(std::move(held));
            ARROW_ASSIGN_OR_RAISE(parts, spreadByKey(std::move(parts), keyOf, rules->storage, job));
            ARROW_ASSIGN_OR_RAISE(streamed,
                                  spreadByKey(std::move(streamed), keyOf, rules->storage, job));
            return hashPairs(rules, std::move(parts), std::move(streamed), std::nullopt);
        }
    }
    ARROW_ASSIGN_OR_RAISE(const auto table, JoinTable::build(rules, std::move(rows), memory));
    for (BatchStream& piece : streamed)
        piece = table->join(std::move(piece));
    if (!rules->keepsHeld)
        return streamed;
    return Pieces{chained({inOrder(std::move(streamed), job), table->unmatched()})};
}

Pieces mergePairs(const RulesPtr& rules, Pieces held, Pieces streamed, bool descending)
{
    for (size_t i = 0; i < held.size(); ++i) {
        held[i] = [merge = std::make_shared<MergeJoin>(rules, std::move(held[i]),
                                                       std::move(streamed[i]), descending)] {
            return merge->next();
        };
    }
    return held;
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
                           const Expressions& streamed, const QueryContext& context)
{
    JoinRules rules{.keepsHeld = join.holdsLeft ? join.keepsLeft() : join.keepsRight(),
                    .keepsStreamed = join.holdsLeft ? join.keepsRight() : join.keepsLeft(),
                    .isSemi = join.kind == sql::JoinKind::Semi,
                    .storage = context.storage,
                    .job = context.job};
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
                          makeRules(node, join, heldValues, streamedValues, context));
    ARROW_ASSIGN_OR_RAISE(Pieces held, compute(heldValues, heldSide, context));
    ARROW_ASSIGN_OR_RAISE(Pieces streamed, compute(streamedValues, streamedSide, context));
    // Other pairs, and the steps above the join, need memory too.
    const int64_t budget = context.job.memory->limit();
    if (join.plan.method == JoinPlan::Method::BucketMerge)
        return mergePairs(rules, std::move(held), std::move(streamed), join.descending);
    if (join.plan.method == JoinPlan::Method::BucketHash)
        return hashPairs(rules, std::move(held), std::move(streamed), budget / 3);
    return hashJoin(rules, inOrder(std::move(held), context.job), std::move(streamed),
                    join.keys.empty() ? std::nullopt : std::optional(budget / 3 * 2));
}

} // namespace bucketscope

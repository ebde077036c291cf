#pragma once

#include "core/base/KeyTable.h"
#include "core/base/Storage.h"
#include "core/query/expression/Expression.h"

namespace bucketscope {

/// A join, in terms of the side that is held in memory and the side that streams past it. The
/// batches of both start with their keys.
struct JoinRules {
    struct Pick {
        bool fromHeld;
        int column;
    };

    std::vector<bool> nullsMatch; ///< One for each key.
    std::vector<Type> heldTypes;
    std::vector<Type> streamedTypes;
    std::vector<Pick> outputs;
    /// What a pair with equal keys must also meet, if anything. It is evaluated on `tested`.
    ExpressionPtr condition;
    std::vector<Pick> tested;
    bool keepsHeld = false;
    bool keepsStreamed = false;
    /// Gives each streamed row that has a match, once.
    bool isSemi = false;
    StoragePtr storage;
    Job job;
    /// Numbers the streams of pairs, so that rand() in the condition starts afresh in each.
    std::shared_ptr<std::atomic<uint64_t>> streams = std::make_shared<std::atomic<uint64_t>>();

    Batch keysOf(const Batch& batch) const;
};

/// The held side of a join, indexed by key. Any number of threads may stream rows past it.
class JoinTable : public std::enable_shared_from_this<JoinTable> {
public:
    using Ptr = std::shared_ptr<JoinTable>;
    /// `memory` covers the rows, for as long as the table lives.
    static Result<Ptr> build(std::shared_ptr<const JoinRules> rules, std::vector<Batch> rows,
                             std::shared_ptr<Reservation> memory);
    /// About what it takes to hold and index these rows.
    static int64_t bytesToHold(const Batch& rows);

    BatchStream join(BatchStream streamed);
    /// The held rows that an outer join keeps although nothing matched them. Read it last.
    BatchStream unmatched();

private:
    class Probe;

    Result<Batch> gather(const std::vector<JoinRules::Pick>& picks, const Batch& streamed,
                         std::vector<int32_t> streamedRows, std::vector<int32_t> heldRows) const;

    std::shared_ptr<const JoinRules> m_rules;
    std::shared_ptr<Reservation> m_memory;
    Batch m_rows;
    KeyTable m_keys;
    /// Key k's rows are those of m_rowsByKey from m_starts[k] up to m_starts[k + 1].
    std::vector<int32_t> m_starts;
    std::vector<int32_t> m_rowsByKey;
    std::vector<std::atomic<bool>> m_matched;
};

} // namespace bucketscope

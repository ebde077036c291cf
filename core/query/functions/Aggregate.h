#pragma once

#include "core/query/expression/Expression.h"

namespace bucketscope {

/// The running state of one aggregate, for groups numbered from 0. One thread at a time may call
/// it. Rows come in their order, and so do merges.
class Accumulator {
public:
    virtual ~Accumulator() = default;

    /// Called before any group below `groupCount` is used. The count never falls.
    virtual void grow(size_t groupCount) = 0;
    /// Row i of `arguments` belongs to groups[i].
    virtual Status add(const std::vector<ArrayPtr>& arguments,
                       std::span<const uint32_t> groups) = 0;
    /// Takes in a later state of the same aggregate, whose group i is our groups[i].
    virtual Status merge(Accumulator& later, std::span<const uint32_t> groups) = 0;
    /// One value for each group. Called once.
    virtual Result<ArrayPtr> finish() = 0;
    /// About how much memory it holds. Cheap.
    virtual int64_t bytes() const = 0;
};

struct AggregateCall {
    std::string name;
    std::vector<ExpressionPtr> arguments; ///< Cast to what the accumulator takes.
    bool distinct = false;
    Type type;
    std::function<std::unique_ptr<Accumulator>()> makeAccumulator;
};

} // namespace bucketscope

#pragma once

#include "core/query/functions/Aggregate.h"
#include "core/query/functions/Call.h"

namespace bucketscope::functions {

/// An accumulator with a small State for each group. State::add takes the values of a row in which
/// none is NULL, State::merge takes a later State, and `finish` turns a State into the result.
template <typename State, typename Finish>
class Folding final : public Accumulator {
public:
    Folding(Type type, Finish finish) : m_type(std::move(type)), m_finish(std::move(finish)) {}

    void grow(size_t groupCount) override { m_states.resize(groupCount); }

    Status add(const std::vector<ArrayPtr>& arguments, std::span<const uint32_t> groups) override
    {
        ARROW_ASSIGN_OR_RAISE(const Rows rows,
                              Rows::of({arguments.begin(), arguments.end()}, std::ssize(groups)));
        if (m_states.size() == 1) {
            // A local can stay in registers.
            State only = std::move(m_states[0]);
            addRows(rows, [&](int64_t) -> State& { return only; });
            m_states[0] = std::move(only);
        } else {
            addRows(rows, [states = m_states.data(), groups](int64_t row) -> State& {
                return states[groups[row]];
            });
        }
        return Status::OK();
    }

    Status merge(Accumulator& later, std::span<const uint32_t> groups) override
    {
        const auto& other = static_cast<const Folding&>(later);
        for (size_t i = 0; i < other.m_states.size(); ++i)
            change(m_states[groups[i]], [&](State& state) { state.merge(other.m_states[i]); });
        return Status::OK();
    }

    Result<ArrayPtr> finish() override
    {
        ARROW_ASSIGN_OR_RAISE(const Rows groups, Rows::of({}, std::ssize(m_states)));
        ARROW_ASSIGN_OR_RAISE(const Datum results,
                              mapRows(groups, m_type.toArrow(),
                                      [&](int64_t group) { return m_finish(m_states[group]); }));
        return results.make_array();
    }

    int64_t bytes() const override
    {
        return static_cast<int64_t>(m_states.capacity() * sizeof(State)) + m_heapBytes;
    }

private:
    template <typename Change>
    void change(State& state, Change apply)
    {
        if constexpr (std::is_trivially_copyable_v<State>) {
            apply(state);
        } else {
            m_heapBytes -= state.heapBytes();
            apply(state);
            m_heapBytes += state.heapBytes();
        }
    }

    template <typename StateOf>
    void addRows(const Rows& rows, StateOf stateOf)
    {
        const typename Signature<decltype(&State::add)>::Readers readers(rows);
        for (const auto [begin, end] : rows.runs) {
            for (int64_t row = begin; row < end; ++row) {
                change(stateOf(row), [&](State& state) {
                    readers.apply([&](auto... values) { state.add(values...); }, row);
                });
            }
        }
    }

    Type m_type;
    Finish m_finish;
    std::vector<State> m_states;
    int64_t m_heapBytes = 0;
};

template <typename State, typename Finish>
AggregateCall folding(const Call& call, const Type& type, Finish finish)
{
    return {.name = call.name,
            .arguments = call.arguments,
            .type = type,
            .makeAccumulator = [type, finish = std::move(finish)] {
                return std::make_unique<Folding<State, Finish>>(type, finish);
            }};
}

} // namespace bucketscope::functions

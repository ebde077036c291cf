#include "core/query/functions/Gathering.h"

#include "core/query/functions/Lists.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/concatenate.h>
#include <arrow/buffer.h>
#include <arrow/util/byte_size.h>

#include <numeric>

namespace bucketscope::functions {
namespace {

class Gathering final : public Accumulator {
public:
    Gathering(ArrowType itemType, Summarize summarize)
        : m_itemType(std::move(itemType)), m_summarize(std::move(summarize))
    {
    }

    void grow(size_t groupCount) override { m_groupCount = groupCount; }

    Status add(const std::vector<ArrayPtr>& arguments, std::span<const uint32_t> groups) override
    {
        const ArrayPtr& values = arguments[0];
        ARROW_ASSIGN_OR_RAISE(const Datum kept, callArrow("drop_null", {values}));
        m_chunks.push_back(kept.make_array());
        m_chunkBytes += arrow::util::ReferencedBufferSize(*m_chunks.back()).ValueOr(0);
        for (int64_t row = 0; row < values->length(); ++row) {
            if (values->IsValid(row))
                m_groups.push_back(groups[row]);
        }
        return Status::OK();
    }

    Status merge(Accumulator& later, std::span<const uint32_t> groups) override
    {
        const auto& other = static_cast<const Gathering&>(later);
        m_chunks.insert(m_chunks.end(), other.m_chunks.begin(), other.m_chunks.end());
        m_chunkBytes += other.m_chunkBytes;
        for (const uint32_t group : other.m_groups)
            m_groups.push_back(groups[group]);
        return Status::OK();
    }

    Result<ArrayPtr> finish() override
    {
        if (!std::in_range<int32_t>(m_groups.size()))
            return fail("An aggregate cannot keep more than two billion values. Use a sample");
        std::vector<int32_t> offsets(m_groupCount + 1);
        for (const uint32_t group : m_groups)
            ++offsets[group + 1];
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
        std::vector<int32_t> next = offsets;
        std::vector<int32_t> order(m_groups.size());
        for (int32_t i = 0; i < std::ssize(m_groups); ++i)
            order[next[m_groups[i]]++] = i;
        ARROW_ASSIGN_OR_RAISE(ArrayPtr items, m_chunks.empty() ? arrow::MakeEmptyArray(m_itemType)
                                                               : arrow::Concatenate(m_chunks));
        m_chunks.clear();
        ARROW_ASSIGN_OR_RAISE(items, takeItems(items, std::move(order)));
        const arrow::ListArray lists(arrow::list(m_itemType), static_cast<int64_t>(m_groupCount),
                                     arrow::Buffer::FromVector(std::move(offsets)), items);
        ARROW_ASSIGN_OR_RAISE(const Datum results, m_summarize(lists));
        return results.make_array();
    }

    /// Twice what it holds, since finishing makes a copy.
    int64_t bytes() const override
    {
        return 2 * (m_chunkBytes + std::ssize(m_groups) * int64_t{sizeof(uint32_t)});
    }

private:
    ArrowType m_itemType;
    Summarize m_summarize;
    size_t m_groupCount = 0;
    std::vector<ArrayPtr> m_chunks;
    std::vector<uint32_t> m_groups;
    int64_t m_chunkBytes = 0;
};

} // namespace

AggregateCall gathering(const Call& call, const Type& type, Summarize summarize)
{
    return {
        .name = call.name,
        .arguments = call.arguments,
        .type = type,
        .makeAccumulator = [itemType = call.type(0).toArrow(), summarize = std::move(summarize)] {
            return std::make_unique<Gathering>(itemType, summarize);
        }};
}

} // namespace bucketscope::functions

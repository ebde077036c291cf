#include "core/query/execute/Cutoff.h"

#include "core/base/RowOrder.h"
#include "core/query/plan/Rewriting.h"

#include <arrow/array/array_primitive.h>
#include <arrow/datum.h>
#include <arrow/util/bit_util.h>

#include <algorithm>

namespace bucketscope {
namespace {

class Cutoff {
public:
    explicit Cutoff(const Ordering& key) : m_order{{0, key.descending, key.nullsFirst}} {}

    void lowerTo(ArrayPtr key)
    {
        const std::scoped_lock lock(m_mutex);
        m_worst = std::move(key);
    }

    Result<arrow::Datum> admits(const ArrayPtr& keys) const
    {
        std::unique_lock lock(m_mutex);
        const ArrayPtr worst = m_worst;
        lock.unlock();
        if (!worst)
            return arrow::Datum(true);
        const int64_t rows = keys->length();
        ARROW_ASSIGN_OR_RAISE(const auto bits, arrow::AllocateEmptyBitmap(rows));
        const RowOrder bar(makeBatch({worst}, 1), m_order);
        for (const int32_t row : RowOrder(makeBatch({keys}, rows), m_order).notAfter(bar))
            arrow::bit_util::SetBit(bits->mutable_data(), row);
        return arrow::Datum(std::make_shared<arrow::BooleanArray>(rows, bits));
    }

private:
    SortKeys m_order;
    mutable std::mutex m_mutex;
    ArrayPtr m_worst;
};

/// Which rows are dropped depends on timing, so nothing may notice them.
bool isQuiet(const ExpressionPtr& value)
{
    return value->deterministic && !value->mayComplain;
}

} // namespace

std::function<void(ArrayPtr)> addCutoff(Node& input, const Ordering& firstKey)
{
    ExpressionPtr key = firstKey.value;
    Node* node = &input;
    for (; node->as<ProjectStep>(); node = &node->inputs[0]) {
        const Expressions& values = node->as<ProjectStep>()->values;
        if (!std::ranges::all_of(values, isQuiet))
            return nullptr;
        key = substituted(key, node->columns, values);
    }
    const Node& table = node->as<FilterStep>() ? node->inputs[0] : *node;
    if (!table.as<ScanStep>() || columnsOf(Expressions{key}).empty())
        return nullptr;
    if (!node->as<FilterStep>())
        node->add(FilterStep());
    Expressions& conditions = node->as<FilterStep>()->conditions;
    if (!std::ranges::all_of(conditions, isQuiet))
        return nullptr;
    const auto cutoff = std::make_shared<Cutoff>(firstKey);
    const auto test = [cutoff](const std::vector<arrow::Datum>& values,
                               const CallContext& context) -> Result<arrow::Datum> {
        return values[0].is_array() && context.rows > 0 ? cutoff->admits(values[0].make_array())
                                                        : arrow::Datum(true);
    };
    conditions.push_back(
        std::make_shared<const Expression>(Expression{.kind = Expression::Kind::Call,
                                                      .type = {TypeKind::Boolean},
                                                      .name = "cutoff",
                                                      .arguments = {key},
                                                      .kernel = test}));
    return [cutoff](ArrayPtr worst) { cutoff->lowerTo(std::move(worst)); };
}

} // namespace bucketscope

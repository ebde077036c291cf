#include "core/query/functions/Percentiles.h"

#include "core/query/functions/Gathering.h"
#include "core/query/functions/Lists.h"

#include <arrow/array/array_nested.h>

#include <algorithm>
#include <cmath>

namespace bucketscope::functions {
namespace {

/// Each may reorder the values, of which there is at least one.
using Quantile = double (*)(std::span<double> values, double share);

double nth(std::span<double> values, double position)
{
    const auto at = values.begin() + static_cast<int64_t>(position);
    std::nth_element(values.begin(), at, values.end(),
                     [](double a, double b) { return a < b || (std::isnan(b) && !std::isnan(a)); });
    return *at;
}

double exactQuantile(std::span<double> values, double share)
{
    const double position = share * static_cast<double>(values.size() - 1);
    const double low = nth(values, std::floor(position));
    const double high = nth(values, std::ceil(position));
    if (low == high)
        return low;
    return (std::ceil(position) - position) * low + (position - std::floor(position)) * high;
}

/// What Hive reads from its histogram when each distinct value has a bin of its own.
double histogramQuantile(std::span<double> values, double share)
{
    const double rank = share * static_cast<double>(values.size());
    const double value = nth(values, std::max(std::ceil(rank) - 1, 0.0));
    double below = 0;
    double previous = -INFINITY;
    for (const double other : values) {
        if (other < value) {
            ++below;
            previous = std::max(previous, other);
        }
    }
    const auto equal = static_cast<double>(std::ranges::count(values, value));
    return below == 0 ? value : previous + (rank - below) * (value - previous) / equal;
}

Result<std::vector<double>> constantShares(Call& call, const Type& type)
{
    ARROW_RETURN_NOT_OK(call.convert(1, type));
    const Status refusal =
        fail("{} needs a constant from 0 to 1, or an array of them, after its value", call.name);
    if (!call.arguments[1]->isConstant() || !call.arguments[1]->value->is_valid)
        return refusal;
    ARROW_ASSIGN_OR_RAISE(ArrayPtr given, toArray(call.arguments[1]->value, 1));
    if (type.isNested())
        given = static_cast<const arrow::ListArray&>(*given).value_slice(0);
    const double* first = given->data()->GetValues<double>(1);
    std::vector<double> shares(first, first + given->length());
    const auto isShare = [](double share) { return share >= 0 && share <= 1; };
    if (given->null_count() > 0 || !std::ranges::all_of(shares, isShare))
        return refusal;
    return shares;
}

Result<AggregateCall> percentileBy(Quantile quantile, Call& call)
{
    const Type type = call.type(1).is(TypeKind::Array) ? Type::array(doubleType) : doubleType;
    ARROW_RETURN_NOT_OK(call.convert(0, doubleType));
    ARROW_ASSIGN_OR_RAISE(const std::vector<double> shares, constantShares(call, type));
    return gathering(call, type, [=](const arrow::ListArray& groups) -> Result<Datum> {
        const double* all = groups.values()->data()->GetValues<double>(1);
        std::vector<std::optional<double>> answers;
        std::vector<std::optional<int32_t>> lengths(groups.length());
        for (int64_t group = 0; group < groups.length(); ++group) {
            std::vector values(all + groups.value_offset(group),
                               all + groups.value_offset(group + 1));
            if (values.empty()) {
                answers.resize(answers.size() + (type.isNested() ? 0 : 1));
                continue;
            }
            lengths[group] = shares.size();
            for (const double share : shares)
                answers.emplace_back(quantile(values, share));
        }
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr items, arrayOf(answers));
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr counts, arrayOf(lengths));
        return type.isNested() ? assembleLists(type, counts, {items}) : Datum(items);
    });
}

} // namespace

Result<AggregateCall> bindPercentile(Call& call)
{
    return percentileBy(exactQuantile, call);
}

Result<AggregateCall> bindApproximatePercentile(Call& call)
{
    return percentileBy(histogramQuantile, call);
}

} // namespace bucketscope::functions

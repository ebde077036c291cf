#include "core/query/functions/Definitions.h"
#include "core/query/functions/Distinct.h"
#include "core/query/functions/Folding.h"
#include "core/query/functions/Gathering.h"
#include "core/query/functions/Lists.h"

#include <arrow/array/array_nested.h>

#include <algorithm>
#include <cmath>

namespace bucketscope::functions {
namespace {

/// Its steps come in the order of Hive's, so that the last digits agree too.
struct Spread {
    double count = 0;
    double sum = 0;
    double squares = 0; ///< Of the distances from the mean.

    void add(double value)
    {
        sum += value;
        const double gap = ++count * value - sum;
        if (count > 1)
            squares += gap * gap / (count * (count - 1));
    }
    void merge(const Spread& later)
    {
        double between = 0;
        if (count > 0 && later.count > 0) {
            const double gap = later.count / count * sum - later.sum;
            between = count / later.count / (count + later.count) * gap * gap;
        }
        squares += later.squares + between;
        count += later.count;
        sum += later.sum;
    }
};

struct JointSpread {
    double count = 0;
    double xMean = 0;
    double yMean = 0;
    double xSquares = 0;
    double ySquares = 0;
    double products = 0;

    void add(double y, double x)
    {
        const double xGap = x - xMean;
        const double yGap = y - yMean;
        ++count;
        xMean += xGap / count;
        yMean += yGap / count;
        products += xGap * (y - yMean);
        xSquares += xGap * (x - xMean);
        ySquares += yGap * (y - yMean);
    }
    void merge(const JointSpread& later)
    {
        if (count == 0 || later.count == 0) {
            *this = count == 0 ? later : *this;
            return;
        }
        const double total = count + later.count;
        const double weight = count * later.count / total;
        const double xGap = xMean - later.xMean;
        const double yGap = yMean - later.yMean;
        products += later.products + xGap * yGap * weight;
        xSquares += later.xSquares + xGap * xGap * weight;
        ySquares += later.ySquares + yGap * yGap * weight;
        xMean = (xMean * count + later.xMean * later.count) / total;
        yMean = (yMean * count + later.yMean * later.count) / total;
        count = total;
    }
};

template <typename State>
auto measuring(std::function<std::optional<double>(const State&)> measure)
{
    return [measure = std::move(measure)](Call& call) -> Result<AggregateCall> {
        ARROW_RETURN_NOT_OK(call.convertAll(doubleType));
        return folding<State>(call, doubleType, measure);
    };
}

enum class Of { Population, Sample };

double freedom(double count, Of of)
{
    return of == Of::Sample ? count - 1 : count;
}

auto variance(Of of, bool root)
{
    return measuring<Spread>([=](const Spread& spread) -> std::optional<double> {
        if (spread.count == 0)
            return std::nullopt;
        const double mean = spread.count == 1 ? 0 : spread.squares / freedom(spread.count, of);
        return root ? std::sqrt(mean) : mean;
    });
}

auto covariance(Of of)
{
    return measuring<JointSpread>([=](const JointSpread& spread) {
        const double divisor = freedom(spread.count, of);
        return divisor > 0 ? std::optional(spread.products / divisor) : std::nullopt;
    });
}

std::optional<double> correlation(const JointSpread& spread)
{
    if (spread.xSquares == 0 || spread.ySquares == 0)
        return std::nullopt;
    return spread.products / std::sqrt(spread.ySquares) / std::sqrt(spread.xSquares);
}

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

auto percentile(Quantile quantile)
{
    return [quantile](Call& call) -> Result<AggregateCall> {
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
    };
}

Result<AggregateCall> bindCollect(Call& call)
{
    if (call.type(0).is(TypeKind::Void))
        ARROW_RETURN_NOT_OK(call.convert(0, stringType));
    AggregateCall collect = gathering(call, Type::array(call.type(0)),
                                      [](const arrow::ListArray& groups) { return Datum(groups); });
    if (call.name == "collect_set")
        collect.makeAccumulator = overDistinctRows(std::move(collect.makeAccumulator));
    return collect;
}

} // namespace

AggregateDefinitions statistics()
{
    using enum Of;
    return {
        {"variance var_pop", "number", "The variance of a population.",
         variance(Population, false)},
        {"var_samp", "number", "The variance of a sample.", variance(Sample, false)},
        {"stddev std stddev_pop", "number", "The standard deviation of a population.",
         variance(Population, true)},
        {"stddev_samp", "number", "The standard deviation of a sample.", variance(Sample, true)},
        {"covar_pop", "a, b", "The covariance of a population.", covariance(Population)},
        {"covar_samp", "a, b", "The covariance of a sample.", covariance(Sample)},
        {"corr", "a, b", "Pearson's correlation.", measuring<JointSpread>(correlation)},
        {"percentile", "number, share",
         "The value below which that share lies, or an array for an array of shares.",
         percentile(exactQuantile)},
        {"percentile_approx", "number, share[, bins]",
         "Hive's estimate of a percentile, always with a bin for each distinct value.",
         percentile(histogramQuantile)},
        {"collect_list", "value", "The values, as an array.", bindCollect},
        {"collect_set", "value", "The distinct values, as an array.", bindCollect},
    };
}

} // namespace bucketscope::functions

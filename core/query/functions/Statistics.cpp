#include "core/query/functions/Definitions.h"
#include "core/query/functions/Distinct.h"
#include "core/query/functions/Folding.h"
#include "core/query/functions/Gathering.h"
#include "core/query/functions/Percentiles.h"

#include <arrow/array/array_nested.h>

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
         bindPercentile},
        {"percentile_approx", "number, share[, bins]",
         "Hive's estimate of a percentile, always with a bin for each distinct value.",
         bindApproximatePercentile},
        {"collect_list", "value", "The values, as an array.", bindCollect},
        {"collect_set", "value", "The distinct values, as an array.", bindCollect},
    };
}

} // namespace bucketscope::functions

#include "core/query/expression/Decimals.h"
#include "core/query/expression/SortKeys.h"
#include "core/query/functions/Definitions.h"
#include "core/query/functions/Folding.h"
#include "core/query/functions/Gathering.h"
#include "core/query/functions/Lists.h"

#include <arrow/array/array_nested.h>

#include <cmath>

namespace bucketscope::functions {
namespace {

struct Count {
    int64_t rows = 0;

    void add() { ++rows; }
    void merge(const Count& later) { rows += later.rows; }
};

/// Integers are summed as unsigned, so that they wrap.
template <typename T>
struct Sum {
    T total = 0;
    int64_t count = 0;

    void add(T value) { merge({value, 1}); }
    void merge(const Sum& later)
    {
        total += later.total;
        count += later.count;
    }
    std::optional<T> result() const { return count > 0 ? std::optional(total) : std::nullopt; }
};

/// Counting the times that it wrapped makes the result the same in any order of rows.
struct DecimalSum {
    Int128 total = 0;
    int64_t count = 0;
    int64_t wraps = 0;

    void add(Int128 value) { merge({value, 1}); }
    void merge(const DecimalSum& later)
    {
        if (__builtin_add_overflow(total, later.total, &total)) [[unlikely]]
            wraps += later.total < 0 ? -1 : 1;
        count += later.count;
        wraps += later.wraps;
    }
    std::optional<Int128> result(int precision) const
    {
        return count > 0 && wraps == 0 ? decimals::fitted(total, precision) : std::nullopt;
    }
};

template <typename T>
bool sortsBefore(T a, T b)
{
    if constexpr (std::is_floating_point_v<T>)
        return a < b || (std::isnan(b) && !std::isnan(a));
    else
        return a < b;
}

template <typename T, bool Largest>
struct Extreme {
    std::optional<std::conditional_t<std::is_same_v<T, Text>, std::string, T>> best;

    void add(T value)
    {
        if (!best || (Largest ? sortsBefore<T>(*best, value) : sortsBefore<T>(value, *best)))
            best = value;
    }
    void merge(const Extreme& later)
    {
        if (later.best)
            add(*later.best);
    }
    int64_t heapBytes() const { return best ? std::ssize(*best) : 0; }
};

Result<AggregateCall> bindCount(Call& call)
{
    return folding<Count>(call, bigintType, [](const Count& count) { return count.rows; });
}

/// The type in which the argument is summed.
Result<Type> summedType(const Call& call)
{
    return call.type(0).is(TypeKind::Timestamp) ? doubleType : numberType(call, 0);
}

Result<AggregateCall> bindSum(Call& call)
{
    ARROW_ASSIGN_OR_RAISE(const Type type, summedType(call));
    if (type.is(TypeKind::Decimal)) {
        const int precision = std::min(type.precision + 10, Type::maxPrecision);
        return folding<DecimalSum>(call, Type::decimal(precision, type.scale),
                                   [=](const DecimalSum& sum) { return sum.result(precision); });
    }
    const auto result = [](const auto& sum) { return sum.result(); };
    ARROW_RETURN_NOT_OK(call.convert(0, type.isInteger() ? bigintType : doubleType));
    return type.isInteger() ? folding<Sum<uint64_t>>(call, bigintType, result)
                            : folding<Sum<double>>(call, doubleType, result);
}

Result<AggregateCall> bindAverage(Call& call)
{
    ARROW_ASSIGN_OR_RAISE(const Type type, summedType(call));
    if (type.is(TypeKind::Decimal)) {
        const int added = std::min(4, Type::maxPrecision - type.precision);
        const Type mean = Type::decimal(type.precision + added, type.scale + added);
        return folding<DecimalSum>(call, mean, [mean, scale = type.scale](const DecimalSum& sum) {
            const auto total = sum.result(Type::maxPrecision);
            return total ? decimals::calculate(decimals::Operation::Divide, *total, scale,
                                               sum.count, 0, mean)
                         : std::nullopt;
        });
    }
    ARROW_RETURN_NOT_OK(call.convert(0, doubleType));
    return folding<Sum<double>>(call, doubleType, [](const Sum<double>& sum) {
        return sum.count > 0 ? std::optional(sum.total / static_cast<double>(sum.count))
                             : std::nullopt;
    });
}

template <typename T, bool Largest>
AggregateCall extremeOf(const Call& call)
{
    return folding<Extreme<T, Largest>>(call, call.type(0),
                                        [](const auto& extreme) { return extreme.best; });
}

template <bool Largest>
Result<Datum> extremeBySortKey(const arrow::ListArray& groups)
{
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr keys, sortKeys(groups.values()));
    const Reader<Text> key(*keys->data());
    std::vector<int32_t> best(groups.length(), -1);
    for (int64_t group = 0; group < groups.length(); ++group) {
        int32_t& at = best[group];
        for (int32_t i = groups.value_offset(group); i < groups.value_offset(group + 1); ++i) {
            if (at < 0 || (Largest ? key[at] < key[i] : key[i] < key[at]))
                at = i;
        }
    }
    return takeItems(groups.values(), std::move(best));
}

template <bool Largest>
Result<AggregateCall> bindExtreme(Call& call)
{
    const Type& type = call.type(0);
    if (type.isNested() || type.is(TypeKind::Void))
        return gathering(call, type, extremeBySortKey<Largest>);
    switch (type.kind) {
    case TypeKind::Boolean:
        return extremeOf<bool, Largest>(call);
    case TypeKind::TinyInt:
        return extremeOf<int8_t, Largest>(call);
    case TypeKind::SmallInt:
        return extremeOf<int16_t, Largest>(call);
    case TypeKind::Int:
    case TypeKind::Date:
        return extremeOf<int32_t, Largest>(call);
    case TypeKind::BigInt:
    case TypeKind::Timestamp:
        return extremeOf<int64_t, Largest>(call);
    case TypeKind::Decimal:
        return extremeOf<Int128, Largest>(call);
    case TypeKind::Float:
        return extremeOf<float, Largest>(call);
    case TypeKind::Double:
        return extremeOf<double, Largest>(call);
    default:
        return extremeOf<Text, Largest>(call);
    }
}

} // namespace

AggregateDefinitions totals()
{
    return {
        {"count", "[value, ...]",
         "How many values are not NULL; count(*) counts rows, and count(DISTINCT a, b) pairs.",
         bindCount},
        {"sum", "number", "The total.", bindSum},
        {"avg", "number", "The mean.", bindAverage},
        {"min", "value", "The smallest value.", bindExtreme<false>},
        {"max", "value", "The largest value.", bindExtreme<true>},
    };
}

} // namespace bucketscope::functions

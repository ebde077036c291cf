#pragma once

#include "core/query/functions/Aggregate.h"
#include "core/query/functions/Call.h"

/// The parts of the function table. Each is in the file of its name.
namespace bucketscope::functions {

using AggregateDefinitions = std::vector<Entry<std::function<Result<AggregateCall>(Call&)>>>;

Definitions arithmetic();
Definitions collections();
Definitions comparisons();
Definitions conditionals();
Definitions dates();
Definitions documents();
Definitions encodings();
Definitions formatting();
Definitions intervals();
Definitions mathematics();
Definitions patterns();
Definitions roundings();
Definitions sampling();
Definitions searches();
Definitions strings();
Definitions timeFormats();

AggregateDefinitions statistics();
AggregateDefinitions totals();

/// Hive's `=` on values of one type.
Result<Datum> equalValues(const Datum& a, const Datum& b);
/// Casts `operands` to the one type in which they are compared. IN and CASE are `matching`: they
/// compare text and numbers as text.
Status castForComparison(Expressions& operands, bool matching = false);

/// The present, as a constant.
ExpressionPtr now();
/// A day that the month lacks becomes its last.
std::optional<Date> addMonths(Date date, int64_t months);

/// Whether it is an INTERVAL, which has no value of its own.
bool isInterval(const Expression& expression);
Status misplacedInterval();
/// A call that has an INTERVAL among its arguments, which only `+` and `-` may have.
Result<ExpressionPtr> bindShiftedMoment(Call& call);

} // namespace bucketscope::functions

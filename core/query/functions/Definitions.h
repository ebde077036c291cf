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
Definitions patterns();
Definitions sampling();
Definitions strings();

AggregateDefinitions totals();

/// Hive's `=` on values of one type.
Result<Datum> equalValues(const Datum& a, const Datum& b);
/// Casts `operands` to the one type in which they are compared. IN and CASE are `matching`: they
/// compare text and numbers as text.
Status castForComparison(Expressions& operands, bool matching = false);

/// Whether it is an INTERVAL, which has no value of its own.
bool isInterval(const Expression& expression);
/// `+` or `-` of which one side is an INTERVAL.
Result<ExpressionPtr> bindShiftedMoment(Call& call);

} // namespace bucketscope::functions

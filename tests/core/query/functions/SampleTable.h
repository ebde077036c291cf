#pragma once

#include "core/query/functions/FunctionTable.h"
#include "core/sql/Expr.h"

#include <QStringList>

namespace bucketscope::testing {

/// Rows, and just enough of a binder to run one expression over them.
struct SampleTable {
    Schema schema;
    Batch rows;

    /// From lines of fields parted by `|`, of which the first gives names and types. \N is NULL.
    static SampleTable parse(const QStringList& lines);
    /// Of one int column, `id`, that counts from 0.
    static SampleTable counting(int rowCount);

    /// With a `constantRow`, each name stands for that row's value rather than for the column.
    Result<ExpressionPtr> bind(const sql::Expr& expr, std::optional<int> constantRow = {}) const;
    Result<ExpressionPtr> bind(std::string_view text) const;
    Result<AggregateCall> bindAggregate(std::string_view text) const;

    /// Each row's value, as it prints.
    Result<QStringList> answers(std::string_view text) const;
    /// Adds `count` rows from `first` to an accumulator, in the given groups.
    void feed(Accumulator& accumulator, const AggregateCall& call, int first,
              const std::vector<uint32_t>& groups) const;
};

/// Also checks that the array is sound and of its declared type.
QStringList printed(const ArrayPtr& values, const Type& type);

} // namespace bucketscope::testing

#pragma once

#include "core/formats/FileReader.h"
#include "core/query/plan/Rewriting.h"

namespace bucketscope {

/// Conditions on rows as one on statistics, which is false only if none of the rows can match.
class RangeTest {
public:
    /// A file or a row group.
    struct Rows {
        std::optional<int64_t> count;
        /// One for each of columns().
        std::vector<ColumnStatistics> columns;
        /// Where a largest number is stated, there is no NaN. Most statistics just leave it out.
        bool boundsNaN = false;
    };

    /// None when statistics say nothing about the conditions. An IN with more than `mostValues` is
    /// not tested.
    static Result<std::optional<RangeTest>> of(const Expressions& conditions,
                                               const Expressions& dataColumns, size_t mostValues);

    /// The positions of the data columns that it looks at.
    const std::vector<int>& columns() const { return m_used; }
    Result<std::vector<bool>> mayMatch(const std::vector<Rows>& candidates) const;

private:
    /// The test is evaluated on a column of each of these, for each of columns().
    enum Statistic { Smallest, Largest, LargestWithNaN, HasNulls, HasValues, StatisticCount };

    // Each gives null when the statistics say nothing.
    Result<ExpressionPtr> translate(const ExpressionPtr& condition);
    Result<ExpressionPtr> translateComparison(const Expression& condition);
    ExpressionPtr statistic(const ExpressionPtr& value, Statistic which);
    Result<ExpressionPtr> compare(const ExpressionPtr& value, Statistic which,
                                  const std::string& comparison, const ExpressionPtr& constant);
    Result<ExpressionPtr> within(const ExpressionPtr& value, const ExpressionPtr& low,
                                 const ExpressionPtr& high);

    Expressions m_dataColumns;
    size_t m_mostValues = 0;
    std::vector<int> m_used;
    ExpressionPtr m_test;
};

} // namespace bucketscope

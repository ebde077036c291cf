#pragma once

#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// A sample as a form describes it. A joined table's columns are called "table.column".
struct SampleForm {
    enum class Method {
        Bucket,            ///< `bucket` out of `outOf`, on `key`
        Percent,           ///< The first `percent` of the bytes
        Bytes,             ///< The first `amount` bytes
        FirstRows,         ///< The first `amount` rows
        RandomRows,        ///< Exactly `amount` rows
        RandomPercent,     ///< Each row with a chance of `percent`
        StratifiedRows,    ///< `amount` rows of each value of `key`
        StratifiedPercent, ///< `percent` of each value of `key`, rounded up
    };

    struct Condition {
        enum class Test {
            Equal,
            NotEqual,
            Less,
            AtMost,
            Greater,
            AtLeast,
            Contains,
            IsNull,
            IsNotNull,
        };
        std::string column;
        Test test = Test::Equal;
        std::string value; ///< As typed, with no quotes.
        /// OR stands before it, rather than AND, which binds more tightly.
        bool alternative = false;

        bool takesValue() const { return test < Test::IsNull; }
        bool operator==(const Condition&) const = default;
    };

    /// A second table, whose `column` equals the key of a bucket sample.
    struct Join {
        TableName table;
        std::string column;

        bool operator==(const Join&) const = default;
    };

    struct Summary {
        enum class Function { Count, Sum, Average, Minimum, Maximum, DistinctCount };
        Function function = Function::Count;
        std::string column; ///< Count counts rows, and needs none.
        std::vector<std::string> groups;

        /// "avg(amount)", which is also its name in `order`.
        std::string caption() const;
        bool accepts(const Type& type) const;
        bool scalesUp() const { return function <= Function::Average; }
        bool operator==(const Summary&) const = default;
    };

    Method method = Method::Bucket;
    int64_t bucket = 1;
    int64_t outOf = 1;
    std::vector<std::string> key;
    double percent = 10;
    int64_t amount = 0;
    /// A block sample ends with a whole block, rather than at a row.
    bool wholeBlocks = false;
    int64_t seed = 0;

    std::optional<Join> join;
    std::vector<std::string> columns; ///< Empty for all.
    std::vector<Condition> conditions;
    std::optional<Summary> summary;
    std::optional<SortColumn> order;
    std::optional<int64_t> limit;

    bool isBlockSample() const { return method >= Method::Percent && method <= Method::FirstRows; }
    bool isRandom() const { return method >= Method::RandomRows; }
    bool isStratified() const { return method >= Method::StratifiedRows; }
    /// Whether its summary can be scaled up to the whole table.
    bool isEstimable() const;
    bool operator==(const SampleForm&) const = default;
};

/// A form with the tables that it is about.
struct SampleRequest {
    SampleForm form;
    SnapshotPtr table;
    SnapshotPtr joined; ///< Set when the form has a join.

    /// The table's, and then the joined table's.
    Schema columns() const;
    /// Whether equal keys fall in the same bucket of both tables, so that both can be sampled.
    bool hashesAlike() const;
    /// The conditions that pick whole partitions, and so apply before any sample is drawn.
    std::vector<SampleForm::Condition> partitionConditions() const;
    /// Whether other conditions, or a join, change the rows that were drawn.
    bool isFiltered() const;
};

/// What kind of sample this is, and how conditions bear on it, in plain words.
std::string explainSample(const SampleRequest& request);

} // namespace bucketscope

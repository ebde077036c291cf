#pragma once

#include "core/sql/Statement.h"

namespace bucketscope {

/// A sample as a form describes it.
struct SampleForm {
    enum class Method {
        Bucket,      ///< `bucket` out of `outOf`, on `key`
        Percent,     ///< The first `percent` of the bytes
        Bytes,       ///< The first `amount` bytes
        FirstRows,   ///< The first `amount` rows
        RandomRows,  ///< Exactly `amount` rows
        RandomShare, ///< About 1 row in `outOf`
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

        bool takesValue() const { return test < Test::IsNull; }
    };

    Method method = Method::Bucket;
    int64_t bucket = 1;
    int64_t outOf = 1;
    std::vector<std::string> key;
    double percent = 10;
    int64_t amount = 0;
    /// A block sample ends with a whole block, rather than at a row.
    bool wholeBlocks = false;

    std::vector<std::string> columns; ///< Empty for all.
    std::vector<Condition> conditions;
    std::optional<SortColumn> order;
    std::optional<int64_t> limit;

    bool isBlockSample() const { return method >= Method::Percent && method <= Method::FirstRows; }
};

/// Any SET that the sample needs, and then its query. The order and the limit apply to the sample
/// once it is drawn. Fails on a value that its column cannot hold.
Result<std::vector<sql::Statement>> sampleStatements(const SampleForm& form, const TableName& name,
                                                     const TableDefinition& table);

/// What kind of sample this is, and how conditions bear on it, in plain words.
std::string explainSample(const SampleForm& form, const TableDefinition& table);

} // namespace bucketscope

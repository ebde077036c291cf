#pragma once

#include "core/analysis/sample/Estimator.h"
#include "core/analysis/sample/ResultRows.h"
#include "core/analysis/sample/SampleQueries.h"

namespace bucketscope {

/// A sample's summary, with what it says of the whole table.
struct SampleSummary {
    /// A summary with more rows is only listed.
    static constexpr int64_t mostGroups = 10'000;

    struct Row {
        Texts group;
        std::optional<std::string> inSample;
        std::optional<Estimate> estimate;
        std::optional<std::string> whole; ///< Once compared.
    };

    Schema schema; ///< The groups, and then the measure.
    std::vector<Row> rows;
    bool estimated = false;
    bool compared = false;
    /// Why an interval is missing, if any is.
    std::string caveat;
    /// How the comparison went.
    std::string comparison;

    /// The rows for an export: `schema`, then any estimates with their bounds, then any exact
    /// figures.
    Result<ResultSetPtr> toResult(const StoragePtr& storage, const Job& job) const;
};

/// `sample` is the result of queries.sample(), with at most `mostGroups` rows.
Result<SampleSummary> summarizeSample(Session& session, const SampleQueries& queries,
                                      const ResultSet& sample, const Job& job);

/// Runs the exact query, and adds its figures.
Result<SampleSummary> compareWithWhole(Session& session, const SampleQueries& queries,
                                       SampleSummary summary, const Job& job);

} // namespace bucketscope

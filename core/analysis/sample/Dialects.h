#pragma once

#include "core/analysis/sample/SampleQueries.h"
#include "core/sql/Engine.h"

namespace bucketscope {

struct Translation {
    std::string sql; ///< With the caveat as a comment on top.
    /// How that engine's rows will differ from ours. Empty when they are the same.
    std::string caveat;
};

/// The queries that a form builds differ from Trino's only word by word.
std::string inTrinoSpelling(std::string_view hiveql);

/// A query that means in `engine` what the sample means here. Fails when there is none.
Result<Translation> translateSample(const SampleQueries& queries, Engine engine);

} // namespace bucketscope

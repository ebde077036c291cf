#include "core/analysis/design/Advice.h"
#include "core/base/Text.h"

#include <nlohmann/json.hpp>

#include <array>

namespace bucketscope {

std::string adviceText(const Advice& advice)
{
    std::string text = advice.summary + "\n";
    int rank = 0;
    for (const KeyCandidate& candidate : advice.candidates) {
        text += fmt::format("\n{}. CLUSTERED BY ({}) INTO {} BUCKETS, {} hash\n   {}\n", ++rank,
                            joined(candidate.key, ", "), candidate.buckets, schemeName(advice.hash),
                            candidate.reason);
    }
    return text;
}

std::string adviceJson(const Advice& advice)
{
    using Json = nlohmann::ordered_json;
    constexpr std::array verdicts = {"bucket", "do-not-bucket", "add-second-column"};
    Json json = {{"verdict", verdicts[static_cast<size_t>(advice.verdict)]},
                 {"summary", advice.summary},
                 {"rows", advice.rows},
                 {"candidates", Json::array()}};
    for (const KeyCandidate& candidate : advice.candidates) {
        json["candidates"].push_back(
            {{"bucket_columns", candidate.key},
             {"bucket_count", candidate.buckets},
             {"hash", schemeName(advice.hash)},
             {"rows_per_bucket", candidate.rowsPerBucket},
             {"skew", candidate.skew},
             {"distinct_values", candidate.distinct},
             {"null_rows", candidate.key.size() == 1 ? Json(candidate.nulls) : Json()},
             {"reason", candidate.reason}});
    }
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace bucketscope

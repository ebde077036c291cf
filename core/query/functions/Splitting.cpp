#include "core/query/functions/Splitting.h"

#include "core/query/functions/Lists.h"
#include "core/query/functions/Regex.h"

#include <array>

namespace bucketscope::functions {
namespace {

Result<Datum> split(const Datums& values, const CallContext& context)
{
    Regex regex;
    std::vector<Text> all;
    const auto cut = [&](Text text, Text pattern) -> Result<int32_t> {
        ARROW_ASSIGN_OR_RAISE(const std::vector<Text> parts, regex.split(pattern, text));
        all.insert(all.end(), parts.begin(), parts.end());
        return static_cast<int32_t>(parts.size());
    };
    // The parts point into the text, so a scalar must become an array that outlives the loop.
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, toArray(values[0], 1));
    ARROW_ASSIGN_OR_RAISE(const Datum lengths, mapValues({texts, values[1]}, context.rows, cut));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr items, arrayOf(all));
    return assembleLists(Type::array(stringType), lengths, {items});
}

Result<Datum> textToMap(const Datums& values, const CallContext& context)
{
    ARROW_ASSIGN_OR_RAISE(const Rows rows, Rows::of(values, context.rows));
    std::array<Regex, 2> regexes;
    std::vector<Text> keyTexts;
    std::vector<std::optional<Text>> valueTexts;
    const auto cut = [&](Text text, Text betweenEntries, Text afterKey) -> Result<int32_t> {
        ARROW_ASSIGN_OR_RAISE(auto entries, regexes[0].split(betweenEntries, text));
        while (!text.empty() && !entries.empty() && entries.back().empty())
            entries.pop_back();
        for (const Text entry : entries) {
            ARROW_ASSIGN_OR_RAISE(const auto parts, regexes[1].split(afterKey, entry, 2));
            keyTexts.push_back(parts[0]);
            valueTexts.push_back(parts.size() > 1 ? std::optional(parts[1]) : std::nullopt);
        }
        return static_cast<int32_t>(entries.size());
    };
    ARROW_ASSIGN_OR_RAISE(Datum lengths,
                          mapValues({rows.columns.begin(), rows.columns.end()}, rows.count, cut));
    ARROW_ASSIGN_OR_RAISE(lengths, callArrow("coalesce", {lengths, Datum(0)}));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr keys, arrayOf(keyTexts));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr items, arrayOf(valueTexts));
    return assembleMaps(Type::map(stringType, stringType), lengths, keys, items);
}

} // namespace

Result<ExpressionPtr> bindSplit(Call& call)
{
    ARROW_RETURN_NOT_OK(call.convertAll(stringType));
    return call.finish(Type::array(stringType), split);
}

Result<ExpressionPtr> bindTextToMap(Call& call)
{
    ARROW_RETURN_NOT_OK(call.setDefault(1, stringType, ","));
    ARROW_RETURN_NOT_OK(call.setDefault(2, stringType, ":"));
    ARROW_RETURN_NOT_OK(call.convertAll(stringType));
    return call.finish(Type::map(stringType, stringType), textToMap);
}

} // namespace bucketscope::functions

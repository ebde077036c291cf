#include "core/query/Settings.h"

#include "core/base/Text.h"

#include <algorithm>
#include <functional>

namespace bucketscope {
namespace {

// Hadoop's two names for one setting.
constexpr const char* splitKey = "mapreduce.input.fileinputformat.split.maxsize";
constexpr const char* oldSplitKey = "mapred.max.split.size";

struct Setter {
    /// Takes a value in lower case. The error ends the sentence "key takes ...".
    std::function<Status(Settings&, std::string_view)> set;
    std::string initial;
};

template <typename Choice>
Setter choice(Choice Settings::* member, const std::vector<std::string>& names = {"false", "true"})
{
    const auto set = [=](Settings& settings, std::string_view value) {
        const auto found = std::ranges::find(names, value);
        if (found == names.end())
            return fail("{}", joined(names, " or "));
        settings.*member = static_cast<Choice>(found - names.begin());
        return Status::OK();
    };
    return {set, names[static_cast<size_t>(Settings().*member)]};
}

/// A whole number, which may end in k, m or g.
Setter number(int64_t Settings::* member, int64_t least, int64_t most = int64_t{1} << 50)
{
    const auto set = [=](Settings& settings, std::string_view value) {
        if (value.ends_with('b'))
            value.remove_suffix(1);
        const size_t unit = value.empty() ? 0 : std::string_view("kmg").find(value.back()) + 1;
        const int shift = 10 * static_cast<int>(unit);
        const auto digits = toNumber<int64_t>(value.substr(0, value.size() - (unit > 0 ? 1 : 0)));
        if (!digits || *digits < 0 || *digits > most >> shift || *digits << shift < least)
            return fail("a whole number from {} to {}", formatCount(least), formatCount(most));
        settings.*member = *digits << shift;
        return Status::OK();
    };
    return {set, std::to_string(Settings().*member)};
}

const std::map<std::string, Setter>& setters()
{
    static const std::map<std::string, Setter> table = {
        {std::string(Settings::sampleUnitKey),
         choice(&Settings::sampleUnit, {"auto", "block", "row"})},
        {"bucketscope.memory.budget", number(&Settings::memoryBudget, 1 << 20)},
        {"bucketscope.shortcuts", choice(&Settings::shortcuts)},
        {"bucketscope.threads", number(&Settings::threads, 1, 256)},
        {"hive.cli.print.header", choice(&Settings::printHeader)},
        {"hive.exec.dynamic.partition", choice(&Settings::dynamicPartitions)},
        {"hive.exec.dynamic.partition.mode",
         choice(&Settings::strictPartitions, {"nonstrict", "strict"})},
        {"hive.exec.max.dynamic.partitions", number(&Settings::maxPartitions, 1)},
        {"hive.sample.seednumber", number(&Settings::sampleSeed, 0)},
        {oldSplitKey, number(&Settings::blockBytes, 1)},
        {splitKey, number(&Settings::blockBytes, 1)},
        {"spark.databricks.delta.retentiondurationcheck.enabled",
         choice(&Settings::checksRetention)},
    };
    return table;
}

} // namespace

Result<std::string> Settings::set(const std::string& key, const std::string& value)
{
    if (const auto found = setters().find(lowerCase(key)); found != setters().end()) {
        if (const Status status = found->second.set(*this, lowerCase(value)); !status.ok())
            return fail("{} takes {}, not '{}'", key, status.message(), value);
        values[found->first] = value;
        if (found->first == splitKey || found->first == oldSplitKey)
            values[splitKey] = values[oldSplitKey] = value;
        return "";
    }
    std::vector<std::string> known;
    for (const auto& [name, setter] : setters())
        known.push_back(name);
    if (key.starts_with("bucketscope."))
        return fail("There is no setting named {}.{}", key, didYouMean(key, known));
    if (key == "hive.exec.default.partition.name")
        return fail("{} is not supported: the default partition always has Hive's usual name", key);
    values[key] = value;
    if (key.starts_with("hive.enforce."))
        return fmt::format("{} is not needed: every write is bucketed and sorted as declared.",
                           key);
    if (key.find("join") != std::string::npos && key.starts_with("hive."))
        return fmt::format("{} is not needed: a bucket join runs wherever the tables allow it.",
                           key);
    const bool isVariable = key.find('.') == std::string::npos;
    return isVariable
               ? ""
               : fmt::format("{} has no effect in Bucketscope.{}", key, didYouMean(key, known));
}

Properties Settings::current() const
{
    Properties all = values;
    for (const auto& [key, setter] : setters())
        all.emplace(key, setter.initial);
    return all;
}

std::string Settings::withVariables(std::string_view text) const
{
    std::string result;
    while (true) {
        const size_t start = text.find("${");
        const size_t end = text.find('}', start);
        if (end == std::string_view::npos)
            return result.append(text);
        std::string name(text.substr(start + 2, end - start - 2));
        const bool isQualified = name.starts_with("hiveconf:") || name.starts_with("hivevar:");
        const auto found =
            values.find(name.starts_with("hiveconf:") ? name.substr(name.find(':') + 1)
                        : isQualified                 ? name
                                                      : "hivevar:" + name);
        result.append(text.substr(0, start));
        result.append(found == values.end() ? text.substr(start, end + 1 - start) : found->second);
        text.remove_prefix(end + 1);
    }
}

} // namespace bucketscope

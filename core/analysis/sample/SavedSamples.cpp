#include "core/analysis/sample/SavedSamples.h"

#include <nlohmann/json.hpp>

namespace bucketscope {

// The macros find these by the names of the types, so they cannot be in a namespace of their own.
NLOHMANN_JSON_SERIALIZE_ENUM(SampleForm::Method,
                             {{SampleForm::Method::Bucket, "bucket"},
                              {SampleForm::Method::Percent, "percent"},
                              {SampleForm::Method::Bytes, "bytes"},
                              {SampleForm::Method::FirstRows, "first rows"},
                              {SampleForm::Method::RandomRows, "random rows"},
                              {SampleForm::Method::RandomPercent, "random percent"},
                              {SampleForm::Method::StratifiedRows, "stratified rows"},
                              {SampleForm::Method::StratifiedPercent, "stratified percent"}})
NLOHMANN_JSON_SERIALIZE_ENUM(SampleForm::Condition::Test,
                             {{SampleForm::Condition::Test::Equal, "="},
                              {SampleForm::Condition::Test::NotEqual, "<>"},
                              {SampleForm::Condition::Test::Less, "<"},
                              {SampleForm::Condition::Test::AtMost, "<="},
                              {SampleForm::Condition::Test::Greater, ">"},
                              {SampleForm::Condition::Test::AtLeast, ">="},
                              {SampleForm::Condition::Test::Contains, "contains"},
                              {SampleForm::Condition::Test::IsNull, "null"},
                              {SampleForm::Condition::Test::IsNotNull, "not null"}})
NLOHMANN_JSON_SERIALIZE_ENUM(SampleForm::Summary::Function,
                             {{SampleForm::Summary::Function::Count, "count"},
                              {SampleForm::Summary::Function::Sum, "sum"},
                              {SampleForm::Summary::Function::Average, "avg"},
                              {SampleForm::Summary::Function::Minimum, "min"},
                              {SampleForm::Summary::Function::Maximum, "max"},
                              {SampleForm::Summary::Function::DistinctCount, "distinct"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableName, database, table)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SortColumn, name, descending)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SampleForm::Condition, column, test, value, alternative)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SampleForm::Join, table, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SampleForm::Summary, function, column, groups)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SampleForm, method, bucket, outOf, key, percent, amount,
                                   wholeBlocks, seed, columns, conditions)

namespace {

template <typename T>
void put(nlohmann::json& object, const char* key, const std::optional<T>& value)
{
    if (value)
        object[key] = *value;
}

template <typename T>
void take(const nlohmann::json& object, const char* key, std::optional<T>& value)
{
    if (object.contains(key))
        value = object[key].get<T>();
}

} // namespace

std::string encodeSamples(const SavedSamples& samples)
{
    nlohmann::json all = nlohmann::json::object();
    for (const auto& [name, form] : samples) {
        nlohmann::json& object = all[name] = form;
        put(object, "join", form.join);
        put(object, "summary", form.summary);
        put(object, "order", form.order);
        put(object, "limit", form.limit);
    }
    return all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Result<SavedSamples> decodeSamples(std::string_view text)
{
    SavedSamples samples;
    try {
        const nlohmann::json all = nlohmann::json::parse(text.empty() ? "{}" : text);
        for (const auto& [name, object] : all.items()) {
            SampleForm& form = samples[name] = object.get<SampleForm>();
            take(object, "join", form.join);
            take(object, "summary", form.summary);
            take(object, "order", form.order);
            take(object, "limit", form.limit);
        }
    } catch (const nlohmann::json::exception& error) {
        return fail("The saved samples are damaged: {}", error.what());
    }
    return samples;
}

} // namespace bucketscope

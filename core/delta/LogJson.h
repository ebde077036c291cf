#pragma once

#include <nlohmann/json.hpp>

#include <stdexcept>

/// What the readers of the log's JSON share. Both may throw.
namespace bucketscope::logjson {

using nlohmann::json;

/// Refuses nesting so deep that walking it could overflow the stack.
inline json parse(std::string_view text)
{
    return json::parse(text, [](int depth, json::parse_event_t, const json&) {
        if (constexpr int deepest = 400; depth > deepest)
            throw std::length_error("it is nested more than " + std::to_string(deepest) + " deep");
        return true;
    });
}

/// Writers leave an optional field out, or make it null.
template <typename T>
T field(const json& object, const std::string& key, const T& otherwise = {})
{
    const auto found = object.find(key);
    if (found == object.end() || found->is_null())
        return otherwise;
    if (std::is_integral_v<T> && found->is_number_float())
        throw std::range_error(key + " is not a whole number of 64 bits");
    return found->template get<T>();
}

} // namespace bucketscope::logjson

#include "core/base/Text.h"
#include "core/formats/PrintValue.h"
#include "core/query/functions/Definitions.h"
#include "core/query/functions/Regex.h"

#include <nlohmann/json.hpp>

namespace bucketscope::functions {
namespace {

using Json = nlohmann::ordered_json;
using Nodes = std::vector<const Json*>;

/// A field of an array is that field of each of its items.
Nodes fieldsNamed(const Nodes& nodes, Text name)
{
    Nodes found;
    const auto look = [&](const Json& node) {
        if (const auto field = node.find(name); field != node.end())
            found.push_back(&*field);
    };
    for (const Json* node : nodes) {
        if (node->is_array())
            std::ranges::for_each(*node, look);
        else
            look(*node);
    }
    return found;
}

Nodes itemsAt(const Nodes& nodes, Text index)
{
    Nodes found;
    const std::optional<size_t> wanted = toNumber<size_t>(index);
    for (const Json* node : nodes) {
        for (size_t i = 0; node->is_array() && i < node->size(); ++i) {
            if (index == "*" || wanted == i)
                found.push_back(&(*node)[i]);
        }
    }
    return found;
}

/// `path` starts after the `$`.
Nodes follow(const Json& root, Text path)
{
    Nodes nodes = {&root};
    while (!path.empty()) {
        const Text step = path.substr(0, path.find_first_of(".[", 1));
        if (step.starts_with('.'))
            nodes = fieldsNamed(nodes, step.substr(1));
        else if (step.starts_with('[') && step.ends_with(']'))
            nodes = itemsAt(nodes, step.substr(1, step.size() - 2));
        else
            return {};
        path.remove_prefix(step.size());
    }
    return nodes;
}

Result<std::optional<std::string>> jsonPart(Text text, Text path)
{
    constexpr int maxDepth = 500;
    bool tooDeep = false;
    const auto watchDepth = [&](int depth, Json::parse_event_t, Json&) {
        tooDeep |= depth > maxDepth;
        return !tooDeep;
    };
    const Json root =
        Json::parse(text, text.size() > maxDepth ? watchDepth : Json::parser_callback_t(), false);
    if (tooDeep)
        return fail("get_json_object takes JSON that is nested at most {} deep", maxDepth);
    const Nodes nodes =
        path.starts_with('$') && !root.is_discarded() ? follow(root, path.substr(1)) : Nodes();
    if (nodes.size() > 1) {
        std::vector<std::string> parts;
        for (const Json* node : nodes)
            parts.push_back(node->dump());
        return "[" + joined(parts, ",") + "]";
    }
    if (nodes.empty() || nodes[0]->is_null())
        return std::nullopt;
    if (nodes[0]->is_number_float())
        return print::text(print::float64, nodes[0]->get<double>());
    return nodes[0]->is_string() ? nodes[0]->get<std::string>() : nodes[0]->dump();
}

Result<std::optional<Text>> urlPart(Regex& regex, Text url, Text part)
{
    constexpr Text pattern = R"(^([a-zA-Z][a-zA-Z0-9+.\-]*):(?://((?:([^/?#@]*)@)?)"
                             R"((\[[^\]]*\]|[^/?#:]*)[^/?#]*))?(([^?#]*)(?:\?([^#]*))?)(?:#(.*))?)";
    constexpr std::array<Text, 8> groups = {"PROTOCOL", "AUTHORITY", "USERINFO", "HOST",
                                            "FILE",     "PATH",      "QUERY",    "REF"};
    const auto* named = std::ranges::find(groups, part);
    ARROW_RETURN_NOT_OK(regex.start(pattern, url));
    ARROW_ASSIGN_OR_RAISE(const bool found, regex.next());
    if (!found || named == groups.end())
        return std::nullopt;
    return regex.group(static_cast<int>(named - groups.begin()) + 1);
}

Result<std::optional<Text>> queryValue(Regex& regex, Text url, Text part, Text key)
{
    ARROW_ASSIGN_OR_RAISE(const std::optional<Text> query, urlPart(regex, url, part));
    if (!query || part != "QUERY")
        return std::nullopt;
    ARROW_ASSIGN_OR_RAISE(const std::vector<Text> pairs, regex.split("&", *query));
    for (const Text pair : pairs) {
        if (pair.starts_with(key) && pair.substr(key.size()).starts_with('='))
            return pair.substr(key.size() + 1);
    }
    return std::nullopt;
}

Result<ExpressionPtr> bindParseUrl(Call& call)
{
    if (call.size() == 2)
        return byRow([regex = Regex()](Text url, Text part) mutable {
            return urlPart(regex, url, part);
        })(call);
    return byRow([regex = Regex()](Text url, Text part, Text key) mutable {
        return queryValue(regex, url, part, key);
    })(call);
}

} // namespace

Definitions documents()
{
    return {
        {"get_json_object", "json, path", "The part of a JSON text at a path such as $.a[0].b.",
         byRow(jsonPart)},
        {"parse_url", "url, part[, key]",
         "The HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO, or one key of the "
         "QUERY.",
         bindParseUrl},
    };
}

} // namespace bucketscope::functions

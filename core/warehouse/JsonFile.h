#pragma once

#include "core/base/Storage.h"

#include <nlohmann/json.hpp>

namespace bucketscope {

/// Reads one of our own files with `decode`, which may throw when a part is missing.
template <typename T>
Result<T> readJson(Storage& storage, const std::string& path,
                   Result<T> (*decode)(const nlohmann::json&))
{
    ARROW_ASSIGN_OR_RAISE(const std::string text, storage.readText(path));
    try {
        return about(path, decode(nlohmann::json::parse(text)));
    } catch (const nlohmann::json::exception& error) {
        return fail("{} is damaged: {}", path, error.what());
    }
}

inline Status writeJson(Storage& storage, const std::string& path, const nlohmann::json& content)
{
    try {
        return storage.writeText(path, content.dump() + "\n");
    } catch (const nlohmann::json::type_error&) {
        return fail("A name, comment or partition value is not UTF-8 text, so it cannot be stored");
    }
}

} // namespace bucketscope

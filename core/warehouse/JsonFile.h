#pragma once

#include "core/base/Storage.h"
#include "core/table/TableDefinition.h"

#include <nlohmann/json.hpp>

namespace bucketscope {

/// Our files hold only whole numbers of 64 bits, and no other can safely be read as one.
Status checkNumbersAreWhole(const nlohmann::json& content);

/// Reads one of our own files with `decode`, which may throw when a part is missing.
template <typename T>
Result<T> readJson(Storage& storage, const std::string& path,
                   Result<T> (*decode)(const nlohmann::json&))
{
    ARROW_ASSIGN_OR_RAISE(const std::string text, storage.readText(path));
    try {
        const nlohmann::json content = nlohmann::json::parse(text);
        ARROW_RETURN_NOT_OK(about(path + " is damaged", checkNumbersAreWhole(content)));
        return about(path, decode(content));
    } catch (const nlohmann::json::exception& error) {
        return fail("{} is damaged: {}", path, error.what());
    }
}

/// Writes and syncs.
Status writeJson(Storage& storage, const std::string& path, const nlohmann::json& content);

nlohmann::json encodeDefinition(const TableDefinition& table);
/// For use inside readJson(), as it may throw.
Result<TableDefinition> decodeDefinition(const nlohmann::json& content);

} // namespace bucketscope

#pragma once

#include "core/base/Storage.h"

/// The names of our own files in a warehouse. All are hidden from Hive and Spark.
/// docs/storage.md says what each is for.
namespace bucketscope::folders {

constexpr std::string_view tableFile = "_bucketscope.json";
constexpr std::string_view writerLock = ".bucketscope-lock";
constexpr std::string_view staging = ".bucketscope-staging";
/// In a database's folder: the definitions of tables whose data is not theirs to hold.
constexpr std::string_view external = "_external";
/// In a folder that we created for such a table.
constexpr std::string_view ownedMarker = ".bucketscope-owned";
constexpr std::string_view databaseSuffix = ".db";
constexpr std::string_view databaseFile = "_bucketscope-database.json";
/// At the top of the warehouse.
constexpr std::string_view trash = ".bucketscope-trash";
/// Starts the name of a table that is being built or deleted, at the top of the warehouse.
constexpr std::string_view transientPrefix = ".bucketscope-transient-";

inline bool isInside(const std::string& path, const std::string& folder)
{
    return path.size() > folder.size() && path.starts_with(folder) &&
           (path[folder.size()] == '/' || folder.ends_with('/'));
}

/// Whether a path from a file on disk stays below the folder that it is relative to.
inline bool staysInside(const std::string& relative)
{
    const std::string levels = "/" + relative + "/";
    return !relative.starts_with('/') && levels.find("/../") == std::string::npos &&
           levels.find("/./") == std::string::npos && levels.find('\0') == std::string::npos;
}

} // namespace bucketscope::folders

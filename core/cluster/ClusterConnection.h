#pragma once

#include "core/base/Errors.h"

namespace bucketscope {

/// How to reach HiveServer2 or Spark's Thrift server.
struct ClusterConnection {
    std::string url; ///< `jdbc:hive2://host:10000/database`, and any `;setting=value`.
    std::string user;
    std::string password;
    std::string beeline = "beeline"; ///< A path, or a name to look for in PATH.

    Status validate() const;
    /// `host:10000`
    std::string server() const;
    /// The URL without the settings that are passwords or tokens.
    std::string publicUrl() const;
    /// `text` with the password, and those in the URL, blanked.
    std::string withoutSecrets(std::string text) const;

    bool operator==(const ClusterConnection&) const = default;
};

} // namespace bucketscope

#pragma once

#include "core/base/Storage.h"

#include <optional>

namespace bucketscope {

/// `storage`, but refusing to create, change, move or delete anything that does not really lie
/// inside `root`, whatever links or `..` its path has. `root` has none. Reading is free.
StoragePtr confinedTo(std::string root, StoragePtr storage);

/// The deepest symbolic link on the way down from `root` to `path`, if there is one.
std::optional<std::string> lastLink(const std::string& root, std::string path);

} // namespace bucketscope

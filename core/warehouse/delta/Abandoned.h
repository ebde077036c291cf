#pragma once

#include "core/base/Storage.h"

namespace bucketscope {

/// In the staging folder. It leaves that folder by becoming a version of the table.
constexpr std::string_view deltaDraftName = "commit.json";

/// Deletes the staging folder of the table in `home`. If it holds a Delta commit that was never
/// made, the data files that were put in place for that go first. The caller is the only writer.
Status clearStaging(Storage& storage, const std::string& home);

} // namespace bucketscope

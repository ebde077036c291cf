#pragma once

#include "core/base/Storage.h"

#include <functional>

namespace bucketscope {

using TextSink = std::function<Status(std::string_view)>;

/// Makes `path` hold what `produce` gives to its sink. The file appears whole or not at all, and
/// an older one stays as it is until then. A device or pipe is written to directly.
Status writeWholeFile(Storage& storage, const std::string& path,
                      const std::function<Status(const TextSink&)>& produce);

/// Fails if `output` is, or lies in, a file or folder that must not change. The message says
/// that it is `what`.
Status checkIsOutside(const std::string& output, const std::string& guardedPath,
                      std::string_view what = "open read-only");

} // namespace bucketscope

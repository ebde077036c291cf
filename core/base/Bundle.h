#pragma once

namespace bucketscope {

/// In a self-contained package, points the libraries at the time zones, fonts and keyboard layouts
/// that come with it. Elsewhere it does nothing. Call it before any thread starts.
void useBundledFiles();

} // namespace bucketscope

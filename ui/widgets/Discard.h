#pragma once

#include <QThreadPool>

namespace bucketscope::ui {

/// Destroys `value` on another thread. Freeing a large result, or closing its scratch file, takes
/// long enough to be seen.
template <typename T>
void discard(T value)
{
    QThreadPool::globalInstance()->start([held = std::move(value)] {});
}

} // namespace bucketscope::ui

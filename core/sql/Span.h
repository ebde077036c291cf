#pragma once

#include "core/base/Errors.h"

#include <optional>

namespace bucketscope::sql {

/// A range of bytes in a script. Trees that a form built have empty spans.
struct Span {
    size_t offset = 0;
    size_t length = 0;

    /// Where something was written is no part of what it means, so trees compare without it.
    bool operator==(const Span&) const { return true; }
};

/// `status` marked with the place that it is about, unless it has one or the span is empty.
Status at(Span span, const Status& status);

template <typename T>
Result<T> at(Span span, Result<T> result)
{
    if (result.ok())
        return result;
    return at(span, result.status());
}

template <typename... Args>
Status failAt(Span span, fmt::format_string<Args...> format, Args&&... args)
{
    return at(span, fail(format, std::forward<Args>(args)...));
}

std::optional<Span> spanOf(const Status& status);

/// The message, after "Line 3, column 8: " when the status has a place in `script`.
std::string describeError(const Status& status, std::string_view script);

} // namespace bucketscope::sql
